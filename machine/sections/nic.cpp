#include "machine/sections/sections.hpp"

namespace tryst {

void declare_nic(ParameterTable& table, NicConfig& nic, NicFamily& family, std::int64_t& per_node,
                 Time& gap) {
  table.begin_section("nic");
  table.add("per_node", per_node, "NICs in a node.").at_least(1);
  table.add("numa", nic.numa,
            "The NUMA domain of each, from 0. Unless set, they are spread evenly.");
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
  table.add("fetch_latency", nic.fetch_latency,
            "More latency for a larger one, which the NIC must fetch from memory.");

  table.add("family", family, {"unspecified", "connectx", "cassini", "other"},
            "Which NIC's variables have an effect in `--env`.");
  table.add("matching", nic.matching, {"software", "expected", "full"},
            "What the NIC matches: nothing; receives posted in time, as a ConnectX; or everything, "
            "as a Cassini.");
  table.add("list_size", nic.list_size,
            "Entries in the match list: each rank's for `expected`, each NIC's for `full`.");
  table.add("match_cost", nic.match_cost, "For each entry that the NIC passes over.");
  table.add("rma", nic.rma, {"nic", "software"}, "Who serves one-sided accesses at the target.");

  table.add("offload_threshold", nic.offload_threshold,
            "For `expected`: smaller receive buffers stay in software.");
  table.add("force_threshold", nic.force_threshold,
            "For `expected`: a receive this large takes earlier ones to the NIC with it.");
  table.add("starts_active", nic.starts_active,
            "For `expected`: whether offload begins before the first unexpected message.");

  table.add("match_mode", nic.match_mode, {"hardware", "hybrid", "software"},
            "For `full`: match on the NIC, with flow control when it is full; on the NIC until it "
            "is full; or on the host.");
  table.add("rendezvous_eager_size", nic.rendezvous_eager_size,
            "The part of a long payload that goes with its RTS.");
  table.add("overflow_buffer", nic.overflow_buffer,
            "For `full`: a node's room for unexpected payloads.");
}

}  // namespace tryst
