#include "machine/sections/sections.hpp"

namespace tryst {

void declare_shared_memory(ParameterTable& table, SharedMemoryConfig& memory) {
  table.begin_section("shared_memory");
  table.add("latency", memory.latency, "Of a packet between two ranks of a node.");
  table.add("send_overhead", memory.send_overhead, "As in [mpi] unless set.");
  table.add("recv_overhead", memory.recv_overhead, "As in [mpi] unless set.");
  table.add("eager_limit", memory.eager_limit, "As in [mpi] unless set.");
  table.add("send_tail", memory.send_tail,
            "CPU time that a sender still spends once its packet can be read.");
  table.add("inline_limit", memory.inline_limit,
            "The largest payload that shares a cache line with its header.");
  table.add("fetch_cost", memory.fetch_cost,
            "The receiver's wait for the first further line of a larger eager payload.");
  table.add("copy", memory.copy, {"single_copy", "double_copy"},
            "Above the eager limit: the receiver copies from the sender's memory, or both copy "
            "fragments through a shared buffer.");
  table.add("copy_bandwidth", memory.copy_bandwidth,
            "One core's copy into or out of a shared buffer, for eager and double-copy payloads.");
  table.add("single_copy_bandwidth", memory.single_copy_bandwidth,
            "One core's copy from another process, as with CMA or XPMEM.");
  table.add("single_copy_setup", memory.single_copy_setup, "For each such copy.");
  table.add("pinning_bandwidth", memory.pinning_bandwidth,
            "Shared by all such copies in a node, if the kernel pins their pages under one lock.");
  table.add("fragment_size", memory.fragment_size, "Of a double copy.").at_least(1);
  table.add("memory_bandwidth", memory.memory_bandwidth, "Shared by all the copies in a node.");
}

}  // namespace tryst
