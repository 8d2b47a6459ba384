#include "machine/sections/sections.hpp"

namespace tryst {

void declare_nic(ParameterTable& table, NicConfig& nic, NicFamily& family, std::int64_t& per_node,
                 Time& gap) {
  table.begin_section("nic");
  table.add("per_node", per_node, "The number of network cards (NICs) in a node.").at_least(1);
  table.add("numa", nic.numa,
            "The NUMA domain of each NIC, from 0. Unless set, they are spread evenly.");
  table.add("policy", nic.policy, {"round_robin", "block", "nearest", "gpu"},
            "Which NIC a rank uses: a node's ranks take them in turn, or in even blocks, or each "
            "takes the nearest to its core, or to its GPU.");
  table.add("in_use", nic.in_use, "The NICs among which `policy` chooses, from 0. All unless set.");
  table.add("assignment", nic.assignment,
            "The NIC of each of a node's ranks in turn, in place of `policy`.");
  table.add("stripe_threshold", nic.stripe_threshold,
            "A long message of this size or more is read through all the node's NICs at once.");
  table.add("gap", gap, "The least time between the starts of two messages from one NIC.");
  table.add("inline_limit", nic.inline_limit,
            "The largest payload that is handed to the NIC with its command.");
  table.add(
      "fetch_latency", nic.fetch_latency,
      "Extra latency for a payload above `inline_limit`, which the NIC must fetch from memory.");

  table.add("family", family, {"unspecified", "connectx", "cassini", "other"},
            "The kind of NIC. It decides which variables have an effect in `--env`.");
  table.add("matching", nic.matching, {"software", "expected", "full"},
            "Which messages the NIC matches with their receives. `software`: none. `expected`: "
            "those whose receive was posted before they arrived, as on a ConnectX. `full`: all, as "
            "on a Cassini.");
  table.add("list_size", nic.list_size,
            "How many entries the NIC's match list holds: for each rank if `matching` is "
            "`expected`, and for each NIC if it is `full`.");
  table.add("match_cost", nic.match_cost,
            "The time for each entry that the NIC passes over in its match list.");
  table.add("rma", nic.rma, {"nic", "software"},
            "Whether the target's NIC or its MPI library serves one-sided accesses.");

  table.add("offload_threshold", nic.offload_threshold,
            "With `expected` matching: a receive with a smaller buffer is matched in software.");
  table.add("force_threshold", nic.force_threshold,
            "With `expected` matching: a receive this large also moves earlier receives, which "
            "would keep it in software, to the NIC.");
  table.add("starts_active", nic.starts_active,
            "With `expected` matching: whether the NIC matches from the start, or only after the "
            "first unexpected message.");

  table.add(
      "match_mode", nic.match_mode, {"hardware", "hybrid", "software"},
      "With `full` matching, what happens when the NIC runs out of room. `hardware`: messages are "
      "dropped and sent again. `hybrid`: software takes over. `software`: the NIC never matches.");
  table.add("rendezvous_eager_size", nic.rendezvous_eager_size,
            "How much of a long message is sent along with its announcement (RTS).");
  table.add("overflow_buffer", nic.overflow_buffer,
            "With `full` matching: a node's room for messages that arrive before their receive.");
}

}  // namespace tryst
