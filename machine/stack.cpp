#include "machine/stack.hpp"

#include <array>

#include "collectives/selection/table.hpp"

namespace tryst {

NicFamily family_of(const Machine& machine) {
  if (machine.nic_family != NicFamily::unspecified) return machine.nic_family;
  constexpr std::array by_matching{NicFamily::unspecified, NicFamily::connectx, NicFamily::cassini};
  return by_matching[static_cast<std::size_t>(machine.protocols.nic.matching)];
}

MpiStack stack_of(const Machine& machine) {
  if (machine.mpi_stack != MpiStack::unspecified) return machine.mpi_stack;
  const NicFamily family = family_of(machine);
  if (family == NicFamily::cassini) return MpiStack::cray_mpich;
  if (family == NicFamily::connectx) return MpiStack::openmpi_ucx;
  if (machine.protocols.mpi.control_channel == ControlChannel::shared) return MpiStack::openmpi_tcp;
  if (family == NicFamily::other) return MpiStack::other;
  const std::string& selection = machine.collectives.selection;
  const bool has_open_mpi_table = selection.starts_with("openmpi")
                                      ? coll::built_in_table(selection).has_value()
                                      : selection.find("\nextends openmpi") != std::string::npos;
  return has_open_mpi_table ? MpiStack::openmpi_ucx : MpiStack::mpich_ucx;
}

std::string_view label_of(MpiStack stack) {
  constexpr auto labels = std::to_array<std::string_view>(
      {"an unknown MPI", "Open MPI on UCX", "Open MPI on TCP", "MPICH on UCX", "MPICH on libfabric",
       "Cray MPICH", "Intel MPI", "a vendor's MPI"});
  return labels[static_cast<std::size_t>(stack)];
}

std::optional<coll::Library> library_that_takes_orders(MpiStack stack) {
  if (is_open_mpi(stack)) return coll::Library::openmpi;
  if (stack == MpiStack::mpich_ucx || stack == MpiStack::mpich_ofi) return coll::Library::mpich;
  return std::nullopt;
}

void select_by_library(Machine& machine) {
  if (machine.provenance_of("collectives.selection").origin != Origin::by_default) return;
  machine.collectives.selection = is_open_mpi(machine.mpi_stack) ? "openmpi" : "mpich";
}

}  // namespace tryst
