#include "machine/sections/sections.hpp"

namespace tryst {

void declare_mpi(ParameterTable& table, MpiConfig& mpi, MpiStack& library) {
  table.begin_section("mpi");
  table.add("library", library, {mpi_stack_names.begin(), mpi_stack_names.end()},
            "The MPI library. It decides which variables `--env` reads and `tryst advise` "
            "suggests, and the default of `collectives.selection`.");
  table.add("send_overhead", mpi.send_overhead,
            "CPU time for each packet that the library sends, including those of a handshake (RTS, "
            "CTS and FIN).");
  table.add(
      "recv_overhead", mpi.recv_overhead,
      "CPU time for each packet that the library reads, or each receive that the NIC completes.");
  table.add("match_cost", mpi.match_cost,
            "CPU time for each queue entry that the library passes over when it matches messages "
            "with receives.");
  table.add(
      "match_queues", mpi.match_queues, {"per_peer", "single"},
      "Which entries the library searches for a match. `per_peer`: those of one communicator and "
      "peer, as in Open MPI and UCX. `single`: all those of the rank, as in MPICH's CH3.");
  table.add("poll_cost", mpi.poll_cost, "CPU time of a test or an iprobe.");
  table.add(
      "wakeup_jitter", mpi.wakeup_jitter,
      "A waiting rank notices a packet after a random delay, drawn uniformly from zero to this.");
  table.add(
      "copy_bandwidth", mpi.copy_bandwidth,
      "The rate of copying an unexpected message, a buffered send, or a block in a collective.");
  table.add("copy_setup", mpi.copy_setup, "A fixed time for each block that a collective copies.");
  table.add("eager_copy_bandwidth", mpi.eager_copy_bandwidth,
            "The rate at which the sender and the receiver each copy an eager message or a "
            "fragment between nodes, through a registered buffer.");
  table.add("pack_bandwidth", mpi.pack_bandwidth,
            "The rate of packing or unpacking a derived type.");
  table.add("reduce_bandwidth", mpi.reduce_bandwidth,
            "The rate at which a reduction combines two vectors, counting the bytes of one.");
  table.add("reduce_setup", mpi.reduce_setup, "A fixed time for each combination of two vectors.");
  table.add("collective_setup", mpi.collective_setup, "CPU time to enter a collective.");
  table.add("collective_latency", mpi.collective_latency,
            "Extra latency for a collective's message between nodes, which finds colder caches "
            "than a repeated ping-pong does.");
  table.add(
      "cache_size", mpi.cache_size,
      "The size of a core's own cache, which the two buffers of a copy or a reduction share.");
  table.add("cache_miss_bandwidth", mpi.cache_miss_bandwidth,
            "The bytes of a copy or a reduction that do not fit in `cache_size` take extra time, "
            "at this rate.");

  table.add("eager_limit", mpi.eager_limit,
            "The largest message that is sent eagerly: at once, without waiting for its receive.");
  table.add("eager_buffer", mpi.eager_buffer,
            "A rank's room for eager messages that have no receive yet. If it is full, a message "
            "waits at its sender until the receive is posted.");
  table.add("header_size", mpi.header_size,
            "The bytes that the library adds to each packet on the network.");
  table.add("socket_buffer", mpi.socket_buffer,
            "Under the `put` protocol, a send is complete once its unsent data fits in a buffer of "
            "this size.");
  table.add(
      "long_protocol", mpi.long_protocol, {"put", "get", "eager", "pipelined"},
      "How a message above the eager limit is sent. `put`: the sender announces it (RTS), and "
      "writes the data when the receiver answers (CTS). `get`: after the RTS, the receiver reads "
      "the data and confirms (FIN). `eager`: it is sent at once, and read again if it came before "
      "its receive. `pipelined`: as `put`, but in acknowledged fragments.");
  table.add("control_channel", mpi.control_channel, {"separate", "shared"},
            "Whether the packets of a handshake overtake queued data (`separate`), or wait behind "
            "it (`shared`).");
  table
      .add("fragment_size", mpi.fragment_size,
           "The size of a fragment in the `pipelined` protocol.")
      .at_least(1);
  table
      .add("pipeline_depth", mpi.pipeline_depth,
           "How many fragments of a message can be under way at once.")
      .at_least(1);

  table.add(
      "registration_cost", mpi.registration_cost,
      "CPU time to register a long message's buffer with the NIC, unless it is still registered.");
  table.add("registration_bandwidth", mpi.registration_bandwidth,
            "Registering a buffer also takes its size divided by this rate.");
  table.add("registration_cache", mpi.registration_cache,
            "How much of a rank's memory stays registered.");

  table.add("progress", mpi.progress, {"polling", "thread"},
            "Whether the library advances transfers only inside MPI calls (`polling`), or also in "
            "a progress thread (`thread`).");
  table.add("thread_placement", mpi.thread_placement,
            {"unspecified", "spare_core", "smt_sibling", "same_core"},
            "Where the progress thread runs: on a spare core, on the second hardware thread of the "
            "rank's core, or on the rank's own. `thread_slowdown` then defaults to 1, 1.43 or 2. "
            "`unspecified` and `spare_core` take the first of these places that the node has for "
            "every rank.");
  table
      .add("thread_slowdown", mpi.thread_slowdown,
           "A progress thread multiplies compute time by this.")
      .at_least(1);
  table.add("thread_wakeup", mpi.thread_wakeup,
            "The time until the progress thread notices a packet.");
  table.add(
      "lock_cost", mpi.lock_cost,
      "CPU time to take the library's lock, in each MPI call of a rank that has several threads.");
  table.add("lock_handover", mpi.lock_handover, "Extra time if another thread held the lock last.");
  table
      .add("domains", mpi.domains,
           "How many communication domains a rank has, each with its own lock. They are dealt to "
           "the threads in turn.")
      .at_least(1);

  table.add("waitall", mpi.waitall, {"countdown", "rescan", "in_order"},
            "How `MPI_Waitall` works. `countdown`: it counts the pending requests down, as in "
            "today's Open MPI. `rescan`: it looks at all requests again whenever it wakes, as "
            "before Open MPI 2.0. `in_order`: one wait after another.");
  table.add("request_check_cost", mpi.request_check_cost,
            "CPU time for a wait or a test to look at one request.");
  table.add("request_attach_cost", mpi.request_attach_cost,
            "CPU time for a `countdown` to attach its counter to one pending request.");
}

}  // namespace tryst
