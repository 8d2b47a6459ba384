#pragma once

namespace tryst::mpi {

/// Makes MPI's named datatypes and operations.
void predefine_datatypes();

}  // namespace tryst::mpi
