#pragma once

#include "protocols/gpu/gpu_links.hpp"
#include "protocols/host/cpus.hpp"
#include "protocols/host/node_tree.hpp"
#include "protocols/state/message.hpp"
#include "sim/kernel/scheduler.hpp"
#include "workload/collective_call.hpp"

namespace tryst {

/// What the MPI library pays to reach the memory of its rank's GPU.
class GpuMemory {
 public:
  enum class Direction : std::uint8_t { to_host, from_host };

  GpuMemory(const ProtocolConfig& config, const Directory& directory, const NodeTree& tree,
            GpuLinks& links, const Cpus& cpus, const Scheduler& scheduler)
      : gpu_(config.gpu),
        mpi_(config.gpu_mpi),
        directory_(directory),
        tree_(tree),
        links_(links),
        cpus_(cpus),
        scheduler_(scheduler) {}

  GpuLinks& links() const { return links_; }

  /// Whether the collective's buffers are copied to the host, and it runs there.
  bool stages(const CollectiveCall& call, Bytes input) const {
    return !mpi_.is_aware || (is_reduction(call.kind) && input < mpi_.kernel_threshold);
  }
  /// Before such a collective. A library also fetches the buffer for the result, as Open MPI does.
  void stage_in(Processor& processor, Bytes input, Bytes output) {
    stage(processor, input, Direction::to_host);
    if (mpi_.is_aware) stage(processor, output, Direction::to_host);
  }

  /// The CPU copies a small payload itself, through a mapping of the GPU's memory.
  void read(Processor& processor, const Packet& packet) const;
  void write(Processor& processor, Bytes bytes) const;

  /// A copy from or to pageable memory, for which the CPU waits.
  void stage(Processor& processor, Bytes bytes, Direction direction);

  /// These start one of the GPU's copy engines, and return how much later the CPU can see its end.
  Time start_copy(Processor& processor, Bytes bytes, Direction direction);
  Time start_peer_copy(Processor& processor, Rank from, Rank to, Bytes bytes);

  /// The CPU launches a kernel that goes through so many bytes, and waits for it.
  void run_kernel(Processor& processor, Bytes traffic, Reason reason) const;
  void copy(Processor& processor, Bytes bytes) const {
    run_kernel(processor, bytes * 2, Reason::copying);
  }
  void reduce(Processor& processor, Bytes bytes) const {
    run_kernel(processor, bytes * 3, Reason::compute);
  }

 private:
  /// Of the links between the rank's core and its GPU.
  Time distance(const Processor& processor) const;
  GpuLinks::Booking book(const Processor& processor, Bytes bytes, Direction direction, Time ready);

  const GpuConfig& gpu_;
  const GpuMpiConfig& mpi_;
  const Directory& directory_;
  const NodeTree& tree_;
  GpuLinks& links_;
  const Cpus& cpus_;
  const Scheduler& scheduler_;
};

}  // namespace tryst
