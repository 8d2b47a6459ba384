#include "machine/sections/sections.hpp"

namespace tryst {

void declare_mpi(ParameterTable& table, MpiConfig& mpi, MpiStack& library) {
  table.begin_section("mpi");
  table.add("library", library, {mpi_stack_names.begin(), mpi_stack_names.end()},
            "Whose variables `--env` reads and `tryst advise` suggests. It gives "
            "`collectives.selection` its default.");
  table.add("send_overhead", mpi.send_overhead,
            "CPU time for each packet that software sends, RTS, CTS and FIN included.");
  table.add(
      "recv_overhead", mpi.recv_overhead,
      "CPU time for each packet that software reads, or each receive that the NIC completes.");
  table.add("match_cost", mpi.match_cost, "For each queue entry passed over in software.");
  table.add("match_queues", mpi.match_queues, {"per_peer", "single"},
            "Software searches the entries of one communicator and peer, as Open MPI and UCX do, "
            "or all of a rank's, as MPICH's CH3 does.");
  table.add("poll_cost", mpi.poll_cost, "CPU time of a test or an iprobe.");
  table.add("wakeup_jitter", mpi.wakeup_jitter,
            "A waiting rank notices an arrival after a seeded delay, uniform up to this.");
  table.add("copy_bandwidth", mpi.copy_bandwidth,
            "Copying an unexpected payload, a buffered send, or a block in a collective.");
  table.add("copy_setup", mpi.copy_setup, "For each block that a collective copies.");
  table.add("eager_copy_bandwidth", mpi.eager_copy_bandwidth,
            "Between nodes, each side's copy of an eager payload or a fragment through a "
            "registered buffer.");
  table.add("pack_bandwidth", mpi.pack_bandwidth, "Packing or unpacking a derived type.");
  table.add("reduce_bandwidth", mpi.reduce_bandwidth, "Combining two vectors, in bytes of one.");
  table.add("reduce_setup", mpi.reduce_setup, "For each such combination.");
  table.add("collective_setup", mpi.collective_setup, "CPU time to enter a collective.");
  table.add("collective_latency", mpi.collective_latency,
            "More latency between nodes for a collective's message, whose path is not as warm as "
            "that of a ping-pong.");
  table.add("cache_size", mpi.cache_size,
            "A core's own cache, which the two buffers of a copy or a reduction share.");
  table.add("cache_miss_bandwidth", mpi.cache_miss_bandwidth,
            "The bytes that do not fit in it also take their time at this rate.");

  table.add("eager_limit", mpi.eager_limit, "The largest eager payload.");
  table.add("eager_buffer", mpi.eager_buffer,
            "A rank's room for eager payloads that have not matched. Without room, a payload "
            "waits at its sender for the match.");
  table.add("header_size", mpi.header_size, "Added to each packet on the network.");
  table.add("socket_buffer", mpi.socket_buffer, "A put is complete once its rest fits in this.");
  table.add("long_protocol", mpi.long_protocol, {"put", "get", "eager", "pipelined"},
            "Above the eager limit: RTS, CTS and data; RTS, read and FIN; all at once, and read "
            "again if unexpected; or acknowledged fragments.");
  table.add("control_channel", mpi.control_channel, {"separate", "shared"},
            "Whether control messages pass queued data, or wait behind it.");
  table.add("fragment_size", mpi.fragment_size, "Of the pipelined protocol.").at_least(1);
  table.add("pipeline_depth", mpi.pipeline_depth, "Fragments under way at once.").at_least(1);

  table.add("registration_cost", mpi.registration_cost,
            "CPU time to register a buffer for a long message, unless it is cached.");
  table.add("registration_bandwidth", mpi.registration_bandwidth,
            "The part of that time that grows with size.");
  table.add("registration_cache", mpi.registration_cache,
            "How much of a rank's memory stays registered.");

  table.add(
      "progress", mpi.progress, {"polling", "thread"},
      "Whether software takes a protocol's next step only inside MPI calls, or also in a thread.");
  table.add("thread_placement", mpi.thread_placement,
            {"unspecified", "spare_core", "smt_sibling", "same_core"},
            "Where the progress thread runs. The first two take a free core if each rank has one, "
            "and else "
            "a second hardware thread or the rank's own. For these three, `thread_slowdown` "
            "defaults to 1, 1.43 and 2.");
  table
      .add("thread_slowdown", mpi.thread_slowdown,
           "A progress thread multiplies compute time by this.")
      .at_least(1);
  table.add("thread_wakeup", mpi.thread_wakeup, "Until the progress thread notices an arrival.");
  table.add("lock_cost", mpi.lock_cost, "For each MPI call in a rank that has several threads.");
  table.add("lock_handover", mpi.lock_handover, "More, if another thread held the lock last.");
  table
      .add("domains", mpi.domains,
           "Communication domains of a rank, each with its own lock. Threads take them in turn.")
      .at_least(1);

  table.add("waitall", mpi.waitall, {"countdown", "rescan", "in_order"},
            "Today's Open MPI; Open MPI before 2.0, which looks at all requests again whenever it "
            "wakes; or one Wait after another.");
  table.add("request_check_cost", mpi.request_check_cost,
            "For a wait or a test to look at one request.");
  table.add("request_attach_cost", mpi.request_attach_cost,
            "For a countdown to attach itself to one pending request.");
}

}  // namespace tryst
