! Tryst's module for "use mpi". tryst-fort compiles it.
module mpi
  implicit none
  include 'mpif.h'
end module mpi
