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
           "How many cores share a last-level cache. No cache spans more than one NUMA domain.")
      .at_least(1);
  table
      .add("bind", node.bind,
           "The core of each rank of a node: the next one, one in the next NUMA domain or socket, "
           "or as a file lists them. `--bind` sets it.")
      .as_path({binding_names.begin(), binding_names.end()});

  table.add("shared_cache_size", costs.shared_cache_size,
            "The size of one last-level cache. Buffers that fit in their rank's share of it use no "
            "memory bandwidth.");
  table.add(
      "memory_bandwidth", costs.memory_bandwidth,
      "The memory bandwidth of one NUMA domain, in bytes copied or reduced. Its cores share it.");
  table.add("coherence_bandwidth", costs.coherence_bandwidth,
            "The total rate at which the caches of one NUMA domain can hand data to other "
            "last-level caches.");
  table.add(
      "fetch_bandwidth", costs.fetch_bandwidth,
      "Bytes that a core takes from another core or from memory take extra time, at this rate.");
  table.add("cache_link_latency", costs.cache_link.latency,
            "Extra latency between cores of different last-level caches.");
  table.add("cache_link_bandwidth", costs.cache_link.bandwidth,
            "The rate that all copies into one last-level cache share. Copies out of it share the "
            "same rate separately.");
  table.add("numa_link_latency", costs.numa_link.latency,
            "Extra latency between NUMA domains, on top of `cache_link_latency`. Reaching a NIC in "
            "another domain takes a quarter of it.");
  table.add("numa_link_bandwidth", costs.numa_link.bandwidth,
            "The rate that all copies into one NUMA domain share. Copies out of it share the same "
            "rate separately.");
  table.add("socket_link_latency", costs.socket_link.latency,
            "Extra latency between sockets, on top of `numa_link_latency`. Reaching a NIC on "
            "another socket takes a quarter of it.");
  table.add("socket_link_bandwidth", costs.socket_link.bandwidth,
            "The rate that all copies into one socket share. Copies out of it share the same rate "
            "separately.");
}

}  // namespace tryst
