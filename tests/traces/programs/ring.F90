! A ring with a wildcard receive, through the interface that is defined: F08, MODULE, or else mpif.h.
program ring
#if defined(F08)
  use mpi_f08
  implicit none
  type(MPI_Request) :: requests(2)
  type(MPI_Comm) :: copy
#elif defined(MODULE)
  use mpi
  implicit none
  integer :: requests(2), copy
#else
  implicit none
  include 'mpif.h'
  integer :: requests(2), copy
#endif
  integer :: rank, ranks, error
  double precision :: out(25), in(25)

  call MPI_Init(error)
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, error)
  call MPI_Comm_rank(copy, rank, error)
  call MPI_Comm_size(copy, ranks, error)
  out = rank + 1
  call MPI_Irecv(in, 25, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, 3, copy, requests(1), error)
  call MPI_Isend(out, 25, MPI_DOUBLE_PRECISION, mod(rank + 1, ranks), 3, copy, requests(2), error)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  call MPI_Allreduce(MPI_IN_PLACE, in, 25, MPI_DOUBLE_PRECISION, MPI_SUM, copy, error)
  call MPI_Barrier(copy, error)
  if (rank == 0) print '(i0)', int(in(1))
  call MPI_Finalize(error)
end program
