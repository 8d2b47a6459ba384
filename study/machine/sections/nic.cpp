#include "study/machine/sections/sections.hpp"

namespace tryst {

void declare_nic(ParameterTable& table, Machine& machine) {
  NicConfig& nic = machine.protocols.nic;
  table.begin_section("nic");
  table
      .add("per_node", machine.topology.nics_per_node,
           "NICs in a node. Its ranks take them in turn.")
      .at_least(1);
  table.add("gap", machine.network.gap,
            "The least time between the starts of two messages from one NIC.");

  table.add("matching", nic.matching, {"software", "expected", "full"}, "What the NIC can match.");
  table.add("list_size", nic.list_size, "Entries in the NIC's match list.");
  table.add("match_cost", nic.match_cost, "For each entry that the NIC passes over.");
  table.add("rma", nic.rma, {"nic", "software"}, "Who serves one-sided accesses at the target.");

  table.add("offload_threshold", nic.offload_threshold, "Smaller receives stay in software.");
  table.add("force_threshold", nic.force_threshold,
            "A receive this large takes earlier ones to the NIC with it.");
  table.add("starts_active", nic.starts_active,
            "Whether offload begins before the first unexpected message.");

  table.add("match_mode", nic.match_mode, {"hardware", "hybrid", "software"},
            "Where a `full` NIC keeps its queues.");
  table.add("rendezvous_eager_size", nic.rendezvous_eager_size,
            "The part of a long payload that goes with its header.");
  table.add("overflow_buffer", nic.overflow_buffer, "The NIC's room for unexpected payloads.");
}

}  // namespace tryst
