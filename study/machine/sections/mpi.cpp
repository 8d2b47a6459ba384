#include "study/machine/sections/sections.hpp"

namespace tryst {

void declare_mpi(ParameterTable& table, MpiConfig& mpi) {
  table.begin_section("mpi");
  table.add("send_overhead", mpi.send_overhead, "The sender's CPU time for each message.");
  table.add("recv_overhead", mpi.recv_overhead, "The receiver's CPU time for each message.");
  table.add("match_cost", mpi.match_cost, "For each queue entry passed over in software.");
  table.add("poll_cost", mpi.poll_cost, "For each poll of the library.");
  table.add("wakeup_jitter", mpi.wakeup_jitter, "Seeded variation in a rank's wake-up.");
  table.add("copy_bandwidth", mpi.copy_bandwidth, "Copying an unexpected message.");
  table.add("pack_bandwidth", mpi.pack_bandwidth, "Packing or unpacking a derived type.");
  table.add("reduce_bandwidth", mpi.reduce_bandwidth, "Combining two vectors.");

  table.add("eager_limit", mpi.eager_limit, "The largest eager payload.");
  table.add("eager_buffer", mpi.eager_buffer, "Room for eager payloads.");
  table.add("header_size", mpi.header_size, "Added to each message on the network.");
  table.add("socket_buffer", mpi.socket_buffer, "A put is complete once its rest fits in this.");
  table.add("long_protocol", mpi.long_protocol, {"put", "get", "eager", "pipelined"},
            "For payloads above the eager limit.");
  table.add("control_channel", mpi.control_channel, {"separate", "shared"},
            "Whether control messages pass queued data, or wait behind it.");
  table.add("fragment_size", mpi.fragment_size, "Of the pipelined protocol.").at_least(1);
  table.add("pipeline_depth", mpi.pipeline_depth, "Fragments under way at once.").at_least(1);

  table.add("registration_cost", mpi.registration_cost, "For each buffer registered.");
  table.add("registration_bandwidth", mpi.registration_bandwidth, "Registering a buffer.");
  table.add("registration_cache", mpi.registration_cache, "Memory that stays registered.");

  table.add("progress", mpi.progress, {"polling", "thread"},
            "Who takes a protocol's next step in software.");
  table.add("thread_placement", mpi.thread_placement,
            {"unspecified", "spare_core", "smt_sibling", "same_core"},
            "Where the progress thread runs.");
  table
      .add("thread_slowdown", mpi.thread_slowdown,
           "A progress thread multiplies compute time by this.")
      .at_least(1);
  table.add("thread_wakeup", mpi.thread_wakeup, "Until the progress thread notices an arrival.");
  table.add("lock_cost", mpi.lock_cost, "Taking the library's lock.");
  table.add("lock_handover", mpi.lock_handover, "Passing the lock to another thread.");
  table.add("domains", mpi.domains, "Communication domains of a rank.").at_least(1);

  table.add("waitall", mpi.waitall, {"countdown", "rescan", "in_order"}, "How Waitall is done.");
  table.add("request_check_cost", mpi.request_check_cost, "Looking at one request.");
  table.add("request_attach_cost", mpi.request_attach_cost, "Attaching a request to a countdown.");
}

}  // namespace tryst
