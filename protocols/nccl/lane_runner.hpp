#pragma once

#include <functional>

#include "collectives/nccl/kernel.hpp"
#include "protocols/gpu/gpu_links.hpp"
#include "protocols/nccl/connections.hpp"
#include "protocols/transport/transport.hpp"
#include "sim/containers/pool.hpp"

namespace tryst {

/// Some of a GPU's threads, which run one schedule of a kernel.
struct GpuLane {
  Processor gpu;
  Schedule schedule;
  nccl::Carriage carriage;
  Context context;
  /// Of the whole kernel.
  RequestId request = no_id;
  /// What its starter calls that kernel.
  std::uint32_t kernel = 0;
  /// Those of the longest chain of slices that has led here.
  Delays delays;
  /// The pass that it is waiting to take.
  const Stage* pass = nullptr;
};

/// Runs the lanes of NCCL's kernels. They need no CPU of the application: a lane takes a pass as
/// soon as its slices have come and its peers have room. Between nodes, a proxy thread with a core
/// of its own posts what the lanes have written. All of a lane's work counts as transfer, as it
/// does for the rank that waits for it.
class LaneRunner {
 public:
  struct Means {
    const SourceMap& source;
    const ProtocolConfig& config;
    const Directory& directory;
    const Communicators& communicators;
    Nodes& nodes;
    Scheduler& scheduler;
    const Cpus& cpus;
    GpuLinks& links;
    const Nics& nics;
    Transport& transport;
    Tally& tally;
    Observers& observers;
  };

  LaneRunner(const Means& means, std::function<void(GpuLane&)> on_end);

  /// It begins at its own clock.
  void start(GpuLane lane);

  /// The events: a lane's clock has come, a slice has, or a credit.
  void resume(std::uint32_t lane) { advance(lane); }
  [[gnu::noinline]] void arrive(const Slice& slice);
  void accept(const SlotCredit& credit);

  static const Protocol& descriptor_of(nccl::Protocol protocol);

 private:
  void advance(std::uint32_t id);
  void sleep_until_clock(std::uint32_t id);
  /// If not, the lane is left waiting at the connection that holds it up.
  bool can_take_pass(std::uint32_t id);
  void take_pass(GpuLane& lane);
  /// These return when the last of the slice's bytes has been read, or written.
  Time read_slice(GpuLane& lane, const Step& step);
  Time write_to_peer(GpuLane& lane, const Step& step, Time start, Time end);
  void hand_to_proxy(GpuLane& lane, const Step& step);
  void return_credit(const GpuLane& lane, const Step& step);

  ConnectionKey connection_of(const GpuLane& lane, const Step& step) const;
  Message slice_of(const GpuLane& lane, const Step& step);
  bool leaves_node(const ConnectionKey& key) const {
    return !means_.directory.share_node(key.source, key.destination);
  }
  /// LL's buffers for the network are always on the host, where the proxy can see their flags.
  bool passes_host(nccl::Protocol protocol) const {
    return protocol == nccl::Protocol::ll || !means_.config.nccl.has_rdma;
  }

  Means means_;
  std::function<void(GpuLane&)> on_end_;
  Pool<GpuLane, 64> lanes_;
  ConnectionEnds<SendingEnd> sending_;
  ConnectionEnds<ReceivingEnd> receiving_;
  PerProcess<SerialResource> proxies_;
};

}  // namespace tryst
