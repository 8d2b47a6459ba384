! With BINDING 1 for mpif.h and 2 for the module.
program ring
#if BINDING == 2
  use mpi
  implicit none
#else
  implicit none
  include 'mpif.h'
#endif
  external :: keep_larger
  integer :: rank, ranks, ierror, got, which, op, length, key, copy
  integer :: requests(2), status(MPI_STATUS_SIZE)
  integer(MPI_ADDRESS_KIND) :: value, seven = 7
  double precision :: total
  character(len=MPI_MAX_OBJECT_NAME) :: name
  logical :: found

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  requests(1) = MPI_REQUEST_NULL
  call MPI_Irecv(got, 1, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, requests(2), ierror)
  call MPI_Send(rank, 1, MPI_INTEGER, mod(rank + 1, ranks), 3, MPI_COMM_WORLD, ierror)
  call MPI_Waitany(2, requests, which, status, ierror)
  if (which /= 2 .or. status(MPI_SOURCE) /= got .or. status(MPI_TAG) /= 3) error stop 1

  total = rank + 0.5d0
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
  call MPI_Op_create(keep_larger, .true., op, ierror)
  call MPI_Allreduce(rank, got, 1, MPI_INTEGER, op, MPI_COMM_WORLD, ierror)

  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, value, found, ierror)
  if (.not. found .or. value < 32767 .or. MPI_Wtime() <= 0) error stop 2
  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, seven, ierror)
  call MPI_Comm_set_attr(MPI_COMM_WORLD, key, seven, ierror)
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, ierror)
  call MPI_Comm_get_attr(copy, key, value, found, ierror)
  call MPI_Comm_set_name(copy, 'twin  ', ierror)
  call MPI_Comm_get_name(copy, name, length, ierror)
  if (rank == 0) print '(f4.1, 3i3, 1x, a)', total, got, value, length, trim(name)
  call MPI_Finalize(ierror)
end program

subroutine keep_larger(left, right, count, datatype)
  integer :: count, datatype, left(count), right(count)
  right = max(left, right)
end subroutine
