#pragma once

#include <mpi.h>

// Comes before every source of the runner. Without smpirun, all ranks share one stand-in for
// MPI_COMM_WORLD, on which SMPI crashes when it matches a wildcard. So each rank uses a duplicate.
namespace tryst {

inline MPI_Comm shared_world() { return MPI_COMM_WORLD; }

/// That of the rank that is running.
MPI_Comm& own_world();

}  // namespace tryst

#define MPI_COMM_WORLD ::tryst::own_world()
