#pragma once

#include <string>

#include "programs/mpi/abi/constants.hpp"

// Such as "MPI_INT" and "MPI_ERR_RANK". Each is empty for a value that is not predefined.
namespace tryst::mpi {

std::string name_of_handle(HandleClass kind, int id);
std::string name_of_error(int code);

}  // namespace tryst::mpi
