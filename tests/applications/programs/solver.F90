program solver
  use mpi_f08
  call MPI_Init()
  call settle()
  call MPI_Finalize()
contains
  subroutine settle()
    call MPI_Barrier(MPI_COMM_WORLD)  ! barrier
  end subroutine
end program
