#pragma once

#include <string_view>

#include "study/machine/machine.hpp"

namespace tryst {

/// The machine's `mpi.library`, or if it names none, the one that is usual with its other values.
MpiStack stack_of(const Machine& machine);

/// "Open MPI on UCX"
std::string_view label_of(MpiStack stack);

constexpr bool is_open_mpi(MpiStack stack) {
  return stack == MpiStack::openmpi_ucx || stack == MpiStack::openmpi_tcp;
}

}  // namespace tryst
