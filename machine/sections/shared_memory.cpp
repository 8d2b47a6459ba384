#include "machine/sections/sections.hpp"

namespace tryst {

void declare_shared_memory(ParameterTable& table, SharedMemoryConfig& memory) {
  table.begin_section("shared_memory");
  table.add("latency", memory.latency, "The time that a packet takes between two ranks of a node.");
  table.add("send_overhead", memory.send_overhead,
            "The same as the key in `[mpi]`, but within a node. The default is that key's value.");
  table.add("recv_overhead", memory.recv_overhead,
            "The same as the key in `[mpi]`, but within a node. The default is that key's value.");
  table.add("eager_limit", memory.eager_limit,
            "The same as the key in `[mpi]`, but within a node. The default is that key's value.");
  table.add("send_tail", memory.send_tail,
            "CPU time that a sender still spends once its packet can be read.");
  table.add("inline_limit", memory.inline_limit,
            "The largest payload that shares a cache line with its header.");
  table.add(
      "fetch_cost", memory.fetch_cost,
      "The receiver's wait for the next cache line, if an eager payload is above `inline_limit`.");
  table.add(
      "copy", memory.copy, {"single_copy", "double_copy"},
      "How a message above the eager limit is copied. `single_copy`: the receiver copies from the "
      "sender's memory. `double_copy`: both copy fragments through a shared buffer.");
  table.add("copy_bandwidth", memory.copy_bandwidth,
            "The rate of one core's copy into or out of a shared buffer, for eager and double-copy "
            "payloads.");
  table.add("single_copy_bandwidth", memory.single_copy_bandwidth,
            "The rate of one core's copy from another process, as with CMA or XPMEM.");
  table.add("single_copy_setup", memory.single_copy_setup,
            "A fixed time for each copy from another process.");
  table.add("pinning_bandwidth", memory.pinning_bandwidth,
            "The rate that all of a node's copies from other processes share, if the kernel pins "
            "their pages under one lock.");
  table.add("fragment_size", memory.fragment_size, "The size of a fragment in a double copy.")
      .at_least(1);
  table.add("memory_bandwidth", memory.memory_bandwidth,
            "The rate that all the copies in a node share.");
}

}  // namespace tryst
