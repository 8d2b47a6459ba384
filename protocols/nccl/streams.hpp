#pragma once

#include <list>
#include <map>
#include <utility>

#include "collectives/nccl/kernel_planner.hpp"
#include "protocols/host/requests.hpp"
#include "protocols/nccl/lane_runner.hpp"
#include "workload/operation.hpp"

namespace tryst {

/// NCCL's calls. A rank has a stream for each communicator, whose kernels run in the order of their
/// launch. Sends and receives that follow each other are a group: they run side by side, but for
/// those to one peer, or from one.
class Streams {
 public:
  Streams(const LaneRunner::Means& means, Requests& requests);

  /// The request completes when the GPU has done the rank's part.
  [[gnu::noinline]] Request& launch(Thread& thread, const CollectiveCall& call, Context context);
  [[gnu::noinline]] Request& launch(Thread& thread, const op::PointToPoint& call,
                                    Step::Kind direction);

  LaneRunner& lanes() { return lanes_; }
  const nccl::KernelPlanner& planner() const { return planner_; }

 private:
  /// A peer and a direction.
  using Turn = std::pair<Rank, Step::Kind>;

  struct Launch {
    nccl::Kernel kernel;
    Context context;
    RequestId request = no_id;
    /// Set in a send or a receive.
    std::optional<Turn> turn;
    Time launched;
    std::size_t lanes_left = 0;
    Delays delays;
  };

  struct Stream {
    /// Stands for the stream before the observers.
    Processor gpu;
    std::list<std::uint32_t> waiting;
    std::int64_t running = 0;
    /// Of the group that is running. The first of each has started.
    std::map<Turn, std::list<std::uint32_t>> turns;
    /// If the last call was of a group: the rank's time then, without its overheads.
    std::optional<Time> group_open_at;
  };

  Request& enqueue(Thread& thread, Request::Kind kind, Launch launch);
  void admit(Stream& stream);
  void start(Stream& stream, std::uint32_t id, Time overhead);
  void end_lane(GpuLane& lane);

  const LaneRunner::Means means_;
  Requests& requests_;
  nccl::KernelPlanner planner_;
  LaneRunner lanes_;
  Pool<Launch, 64> launches_;
  std::map<std::pair<ProcessIndex, CommId>, Stream> streams_;
};

}  // namespace tryst
