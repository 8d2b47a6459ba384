#include "study/advice/stack.hpp"

#include <array>

#include "study/machine/environment.hpp"

namespace tryst {

MpiStack stack_of(const Machine& machine) {
  if (machine.mpi_stack != MpiStack::unspecified) return machine.mpi_stack;
  const NicFamily family = family_of(machine);
  if (family == NicFamily::cassini) return MpiStack::cray_mpich;
  if (family == NicFamily::connectx) return MpiStack::openmpi_ucx;
  if (machine.protocols.mpi.control_channel == ControlChannel::shared) return MpiStack::openmpi_tcp;
  if (family == NicFamily::other) return MpiStack::other;
  return machine.collectives.selection == "openmpi" ? MpiStack::openmpi_ucx : MpiStack::mpich_ucx;
}

std::string_view label_of(MpiStack stack) {
  constexpr auto labels = std::to_array<std::string_view>(
      {"an unknown MPI", "Open MPI on UCX", "Open MPI on TCP", "MPICH on UCX", "MPICH on libfabric",
       "Cray MPICH", "a vendor's MPI"});
  return labels[static_cast<std::size_t>(stack)];
}

}  // namespace tryst
