#include "machine/sections/sections.hpp"

namespace tryst {

void declare_node(ParameterTable& table, NodeConfig& node, NodeCosts& costs) {
  table.begin_section("node");
  table.add("cores", node.cores, "Cores in a node, and so the most ranks that it can hold.")
      .at_least(1);
  table
      .add("threads_per_core", node.threads_per_core,
           "Hardware threads of a core that a job may use. A progress thread can take the second.")
      .at_least(1);
  table.add("sockets", node.sockets, "Sockets in a node. They share the cores evenly, in order.")
      .between(1, 128);
  table.add("numa_per_socket", node.numa_per_socket, "NUMA domains in a socket.").between(1, 128);
  table
      .add("cores_per_cache", node.cores_per_cache,
           "Cores that share a last-level cache. At most those of a NUMA domain do.")
      .at_least(1);
  table
      .add("bind", node.bind,
           "The core of each rank of a node: the next one, one in the next NUMA domain or socket, "
           "or as a file lists them. `--bind` sets it.")
      .as_path({binding_names.begin(), binding_names.end()});

  table.add("shared_cache_size", costs.shared_cache_size,
            "Of one last-level cache. Buffers that fit their rank's share of it spare the memory.");
  table.add("memory_bandwidth", costs.memory_bandwidth,
            "Of one NUMA domain, in bytes copied or reduced. Its cores share it.");
  table.add("coherence_bandwidth", costs.coherence_bandwidth,
            "Of one NUMA domain, in bytes that its caches hand to other last-level caches.");
  table.add(
      "fetch_bandwidth", costs.fetch_bandwidth,
      "One core's further time for the bytes that it takes from another core or from memory.");
  table.add("cache_link_latency", costs.cache_link.latency,
            "More latency between cores of different last-level caches.");
  table.add("cache_link_bandwidth", costs.cache_link.bandwidth,
            "Shared by the copies into one such cache, and again by those out of it.");
  table.add("numa_link_latency", costs.numa_link.latency,
            "Still more between NUMA domains. A quarter of it is paid to reach a NIC in another.");
  table.add("numa_link_bandwidth", costs.numa_link.bandwidth,
            "Shared by the copies into one NUMA domain, and again by those out of it.");
  table.add("socket_link_latency", costs.socket_link.latency,
            "Still more between sockets, and a quarter of it to a NIC on another.");
  table.add("socket_link_bandwidth", costs.socket_link.bandwidth,
            "Shared by the copies into one socket, and again by those out of it.");
}

}  // namespace tryst
