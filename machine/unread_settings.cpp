#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "machine/settings.hpp"

namespace tryst {
namespace {

/// Keys that change nothing while another key is as it is.
struct IdleKeys {
  bool are_idle;
  std::vector<std::string_view> keys;
  std::string_view decided_by;
  /// What follows "has no effect".
  std::string_view cause;
};

using IdleRules = std::vector<IdleKeys>;

bool has_several_switches(const TopologyConfig& topology) {
  switch (topology.kind) {
    case TopologyKind::star:
      return false;
    case TopologyKind::torus:
      return std::ranges::count(topology.dims, 1) < std::ssize(topology.dims);
    case TopologyKind::dragonfly:
      return topology.groups > 1 || topology.routers_per_group > 1;
    case TopologyKind::aries:
      return topology.groups > 1 || topology.chassis_per_group > 1 ||
             topology.routers_per_chassis > 1;
    case TopologyKind::fat_tree:
      return topology.children.size() > 1;
    case TopologyKind::graph:
      return topology.graph.switches.size() > 1;
    case TopologyKind::dragonfly_plus:
      break;
  }
  return true;
}

/// Whether each of a graph's cables to hosts, or between switches, has its `own` rate or latency.
bool all_have_own(const TopologyConfig& topology, bool to_hosts, auto Cable::* own) {
  if (topology.kind != TopologyKind::graph) return false;
  const std::set<std::string_view> hosts(topology.graph.hosts.begin(), topology.graph.hosts.end());
  return std::ranges::all_of(topology.graph.cables, [&](const Cable& cable) {
    return (cable.*own).has_value() ||
           (hosts.contains(cable.from) || hosts.contains(cable.to)) != to_hosts;
  });
}

IdleRules idle_in_fabric(const TopologyConfig& topology, const NetworkConfig& network) {
  using enum TopologyKind;
  const bool is_dragonfly =
      topology.kind == dragonfly || topology.kind == dragonfly_plus || topology.kind == aries;
  return {
      {!has_several_switches(topology),
       {"network.link_bandwidth", "network.hop_latency", "network.routing"},
       "topology.kind",
       "on this kind of topology, which has no link between switches"},
      {!is_dragonfly,
       {"network.global_bandwidth"},
       "topology.kind",
       "on this kind of topology, which has no global links"},
      {is_dragonfly && topology.groups == 1,
       {"network.global_bandwidth", "topology.links_per_group_pair"},
       "topology.groups",
       "while topology.groups is 1"},
      {topology.kind == dragonfly && topology.routers_per_group == 1 && network.global_bandwidth,
       {"network.link_bandwidth"},
       "network.global_bandwidth",
       "here, since every link is a global one"},
      {topology.chassis_per_group == 1,
       {"topology.links_per_chassis_pair"},
       "topology.chassis_per_group",
       "while topology.chassis_per_group is 1"},
      {all_have_own(topology, false, &Cable::bandwidth),
       {"network.link_bandwidth"},
       "topology.links",
       "here, since each link between switches has its own rate"},
      {all_have_own(topology, false, &Cable::latency),
       {"network.hop_latency"},
       "topology.links",
       "here, since each link between switches has its own latency"},
      {all_have_own(topology, true, &Cable::bandwidth),
       {"network.injection_bandwidth"},
       "topology.links",
       "here, since each link to a host has its own rate"},
      {!topology.graph.hosts.empty(),
       {"topology.host_list"},
       "topology.hosts",
       "beside topology.hosts"},
  };
}

IdleRules idle_in_network(const NetworkConfig& network) {
  using enum NetworkModel;
  const bool is_max_min = network.model == flow && network.flow_tolerance == 0;
  return {
      {network.model != flow,
       {"network.flow_tolerance"},
       "network.model",
       R"(unless network.model is "flow")"},
      {network.model != packet,
       {"network.packet_header"},
       "network.model",
       R"(unless network.model is "packet")"},
      {!network.congestion_control,
       {"network.congestion_threshold"},
       "network.congestion_control",
       "unless network.congestion_control is true"},
      {network.model == latency,
       {"network.routing", "network.packet_size", "network.buffer_size",
        "network.congestion_control", "network.congestion_threshold"},
       "network.model",
       R"(while network.model is "latency")"},
      {is_max_min,
       {"network.buffer_size"},
       "network.flow_tolerance",
       "while network.flow_tolerance is 0"},
      {is_max_min && network.routing == RoutingKind::minimal,
       {"network.packet_size"},
       "network.flow_tolerance",
       R"(while network.flow_tolerance is 0 and network.routing is "minimal")"},
  };
}

IdleRules idle_in_node(const Machine& machine) {
  const NodeConfig& node = machine.node;
  const bool has_one_domain = node.sockets * node.numa_per_socket == 1;
  return {
      {node.sockets == 1,
       {"node.socket_link_latency", "node.socket_link_bandwidth"},
       "node.sockets",
       "while node.sockets is 1"},
      {has_one_domain,
       {"node.numa_link_latency", "node.numa_link_bandwidth", "nic.numa"},
       "node.numa_per_socket",
       "while a node has one NUMA domain"},
      {has_one_domain && node.cores_per_cache >= node.cores,
       {"node.cache_link_latency", "node.cache_link_bandwidth", "node.coherence_bandwidth",
        "node.bind"},
       "node.cores_per_cache",
       "while a node has one NUMA domain and one shared cache"},
      {!machine.protocols.node.has_bandwidths(),
       {"node.shared_cache_size"},
       "node.memory_bandwidth",
       "while the node's memory and links have unlimited bandwidth"},
      {machine.topology.nics_per_node == 1 && machine.topology.kind != TopologyKind::graph,
       {"nic.policy", "nic.in_use", "nic.assignment", "nic.stripe_threshold"},
       "nic.per_node",
       "while nic.per_node is 1"},
      {!machine.protocols.nic.assignment.empty(),
       {"nic.policy", "nic.in_use"},
       "nic.assignment",
       "beside nic.assignment"},
      {machine.protocols.mpi.long_protocol != LongProtocol::get,
       {"nic.stripe_threshold"},
       "mpi.long_protocol",
       R"(unless mpi.long_protocol is "get")"},
  };
}

IdleRules idle_in_nic(const NicConfig& nic) {
  using enum NicMatching;
  return {
      {nic.matching == software,
       {"nic.list_size", "nic.match_cost"},
       "nic.matching",
       R"(while nic.matching is "software")"},
      {nic.matching != expected,
       {"nic.offload_threshold", "nic.force_threshold", "nic.starts_active"},
       "nic.matching",
       R"(unless nic.matching is "expected")"},
      {nic.matching != full,
       {"nic.match_mode", "nic.overflow_buffer"},
       "nic.matching",
       R"(unless nic.matching is "full")"},
      {nic.matching == full && nic.match_mode == MatchMode::software,
       {"nic.list_size", "nic.overflow_buffer"},
       "nic.match_mode",
       R"(while nic.match_mode is "software")"},
      {nic.inline_limit == Bytes::max(),
       {"nic.fetch_latency"},
       "nic.inline_limit",
       "while nic.inline_limit is unlimited"},
      {nic.fetch_latency == Time(),
       {"nic.inline_limit"},
       "nic.fetch_latency",
       "while nic.fetch_latency is zero"},
  };
}

IdleRules idle_in_library(const MpiConfig& mpi, const SharedMemoryConfig& memory) {
  using enum LongProtocol;
  const bool copies_once = memory.copy == CopyMethod::single_copy;
  return {
      {mpi.eager_limit == Bytes::max() && mpi.eager_buffer == Bytes::max(),
       {"mpi.long_protocol", "mpi.fragment_size", "nic.rendezvous_eager_size"},
       "mpi.eager_limit",
       "while mpi.eager_limit is unlimited"},
      {mpi.long_protocol != pipelined,
       {"mpi.fragment_size"},
       "mpi.long_protocol",
       R"(unless mpi.long_protocol is "pipelined")"},
      {mpi.long_protocol != pipelined && copies_once,
       {"mpi.pipeline_depth"},
       "mpi.long_protocol",
       R"(unless mpi.long_protocol is "pipelined" or shared_memory.copy is "double_copy")"},
      {mpi.long_protocol != put && mpi.long_protocol != get,
       {"nic.rendezvous_eager_size"},
       "mpi.long_protocol",
       R"(unless mpi.long_protocol is "put" or "get")"},
      {mpi.cache_size == Bytes::max(),
       {"mpi.cache_miss_bandwidth"},
       "mpi.cache_size",
       "while mpi.cache_size is unlimited"},
      {mpi.cache_miss_bandwidth.is_unlimited(),
       {"mpi.cache_size"},
       "mpi.cache_miss_bandwidth",
       "while mpi.cache_miss_bandwidth is unlimited"},
      {mpi.registration_cost == Time() && mpi.registration_bandwidth.is_unlimited(),
       {"mpi.registration_cache"},
       "mpi.registration_cost",
       "while registration costs nothing"},
      {mpi.progress != Progress::thread,
       {"mpi.thread_placement", "mpi.thread_slowdown"},
       "mpi.progress",
       R"(unless mpi.progress is "thread")"},
      {mpi.thread_slowdown.has_value(),
       {"mpi.thread_placement"},
       "mpi.thread_slowdown",
       "while mpi.thread_slowdown is set"},
      {mpi.waitall != WaitallMethod::countdown,
       {"mpi.request_attach_cost"},
       "mpi.waitall",
       R"(unless mpi.waitall is "countdown")"},
      {copies_once,
       {"shared_memory.fragment_size"},
       "shared_memory.copy",
       R"(unless shared_memory.copy is "double_copy")"},
      {memory.inline_limit == Bytes::max(),
       {"shared_memory.fetch_cost"},
       "shared_memory.inline_limit",
       "while shared_memory.inline_limit is unlimited"},
      {memory.fetch_cost == Time(),
       {"shared_memory.inline_limit"},
       "shared_memory.fetch_cost",
       "while shared_memory.fetch_cost is zero"},
  };
}

IdleRules idle_in_switches(const SwitchReductionConfig& switches) {
  return {
      {!switches.is_on(),
       {"switch_reduction.payload", "switch_reduction.outstanding", "switch_reduction.latency",
        "switch_reduction.bandwidth"},
       "switch_reduction.limit",
       "while switch_reduction.limit is 0"},
      {switches.is_on() && switches.payload >= switches.limit,
       {"switch_reduction.outstanding"},
       "switch_reduction.payload",
       "while switch_reduction.payload holds the longest vector"},
  };
}

IdleRules idle_in_hazards(const NoiseConfig& noise, const FailureConfig& failures) {
  using enum NoiseKind;
  return {
      {noise.kind == none,
       {"noise.period", "noise.scope", "noise.aligned", "noise.clock_error"},
       "noise.kind",
       R"(while noise.kind is "none")"},
      {noise.kind == trace,
       {"noise.period", "noise.duration"},
       "noise.kind",
       R"(while noise.kind is "trace")"},
      {noise.kind != none && noise.kind != trace,
       {"noise.trace"},
       "noise.kind",
       R"(unless noise.kind is "trace")"},
      {noise.aligned, {"noise.scope"}, "noise.aligned", "while noise.aligned is true"},
      {!failures.mtbf,
       {"failures.victim", "failures.most"},
       "failures.mtbf",
       "unless failures.mtbf is set"},
  };
}

IdleRules idle_in_gpus(const ProtocolConfig& config) {
  const GpuNode& node = config.gpu.node;
  return {
      {node.count == 0,
       {"gpu.links", "gpu.link_bandwidth", "gpu.host_bandwidth"},
       "gpu.per_node",
       "while gpu.per_node is 0"},
      {node.wiring != GpuWiring::pairwise,
       {"gpu.link_counts"},
       "gpu.links",
       R"(unless gpu.links is "pairwise")"},
      {node.wiring == GpuWiring::through_host,
       {"gpu.link_bandwidth"},
       "gpu.links",
       R"(while gpu.links is "host")"},
      {!config.gpu_mpi.is_aware,
       {"gpu_mpi.eager_limit", "gpu_mpi.ipc", "gpu_mpi.ipc_threshold", "gpu_mpi.rdma",
        "gpu_mpi.fragment_size", "gpu_mpi.kernel_threshold"},
       "gpu_mpi.aware",
       "while gpu_mpi.aware is false"},
  };
}

IdleRules idle_keys_of(const Machine& machine) {
  const ProtocolConfig& protocols = machine.protocols;
  IdleRules all;
  for (const IdleRules& rules :
       {idle_in_node(machine), idle_in_fabric(machine.topology, machine.network),
        idle_in_network(machine.network), idle_in_nic(protocols.nic),
        idle_in_library(protocols.mpi, protocols.shared_memory),
        idle_in_switches(machine.collectives.switches), idle_in_gpus(protocols),
        idle_in_hazards(protocols.noise, protocols.failures)}) {
    std::ranges::copy_if(rules, std::back_inserter(all), &IdleKeys::are_idle);
  }
  return all;
}

/// A value is no mistake if a later file or option is what left it unread.
bool is_given_knowingly(const Machine& machine, const Provenance& value,
                        std::string_view decided_by) {
  const Provenance decision = machine.provenance_of(decided_by);
  const bool is_option = decision.origin == Origin::set || decision.origin == Origin::env;
  return value.origin == Origin::set || value.where.file == decision.where.file ||
         (value.where.file == machine.name && !is_option);
}

/// `machine show` writes out the defaults, and a value with a source is a fact about the machine,
/// kept for when it applies.
bool is_meant_to_act(const MachineParameter& parameter, Origin origin) {
  if (origin != Origin::file) return origin == Origin::set;
  Machine blank;
  return parameter.get() != parameters_of(blank).at(parameter.key).get();
}

std::string_view why_unread(const MachineParameter& parameter, const Machine& machine,
                            const IdleRules& rules) {
  const Provenance value = machine.provenance_of(parameter.key);
  if (value.origin == Origin::by_default) return "";
  if (!parameter.applies) {
    return is_given_knowingly(machine, value, "topology.kind") ? "on this kind of topology" : "";
  }
  for (const IdleKeys& rule : rules) {
    if (std::ranges::count(rule.keys, parameter.key) > 0 &&
        is_given_knowingly(machine, value, rule.decided_by) &&
        is_meant_to_act(parameter, value.origin)) {
      return rule.cause;
    }
  }
  return "";
}

}  // namespace

std::vector<std::string_view> idle_keys(const Machine& machine) {
  std::vector<std::string_view> keys;
  for (const IdleKeys& rule : idle_keys_of(machine))
    keys.insert(keys.end(), rule.keys.begin(), rule.keys.end());
  return keys;
}

std::vector<std::string> unread_settings(const Machine& machine) {
  if (machine.provenance.empty()) return {};
  const IdleRules rules = idle_keys_of(machine);
  Machine copy = machine;
  std::vector<std::string> warnings;
  for (const MachineParameter& parameter : parameters_of(copy)) {
    const std::string_view cause = why_unread(parameter, machine, rules);
    if (cause.empty()) continue;
    warnings.push_back(fmt::format("{}: {} has no effect {}.",
                                   to_string(machine.provenance_of(parameter.key).where),
                                   parameter.key, cause));
  }
  for (const VariableEffect& variable : machine.environment) {
    warnings.insert(warnings.end(), variable.warnings.begin(), variable.warnings.end());
  }
  return warnings;
}

}  // namespace tryst
