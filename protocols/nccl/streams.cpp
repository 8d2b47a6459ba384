#include "protocols/nccl/streams.hpp"

#include <algorithm>

#include "protocols/wire/endpoint.hpp"
#include "sim/error.hpp"

namespace tryst {
namespace {

const PacketType kernel_done{.name = "kernel done",
                             .to = Side::sender,
                             .reader = PacketType::Reader::flag,
                             .on_read = [](Endpoint& here) { here.complete_send(); }};

}  // namespace

Streams::Streams(const LaneRunner::Means& means, Requests& requests)
    : means_(means),
      requests_(requests),
      planner_(means.config.gpu.node, means.config.nccl.settings, means.directory.localities()),
      lanes_(means, [this](GpuLane& lane) { end_lane(lane); }) {}

Request& Streams::launch(Thread& thread, const CollectiveCall& call, Context context) {
  const Communicator& comm = means_.communicators[context.comm];
  means_.links.require_gpus(thread);
  nccl::Kernel kernel = located(means_.source.where(thread.line), [&] {
    return planner_.plan(call, comm, comm.from_world(thread.rank));
  });
  return enqueue(thread, Request::Kind::kernel, {std::move(kernel), context});
}

Request& Streams::launch(Thread& thread, const op::PointToPoint& call, Step::Kind direction) {
  const Communicator& comm = means_.communicators[call.comm];
  means_.links.require_gpus(thread);
  nccl::Kernel kernel = located(means_.source.where(thread.line), [&] {
    return planner_.plan(direction, call.peer, call.bytes, comm, comm.from_world(thread.rank));
  });
  Request& request = enqueue(
      thread, direction == Step::Kind::send ? Request::Kind::send : Request::Kind::receive,
      {.kernel = std::move(kernel), .context = {call.comm}, .turn = Turn(call.peer, direction)});
  request.envelope = envelope_for(comm, 0, call.peer, call.tag);
  request.bytes = call.bytes;
  return request;
}

Request& Streams::enqueue(Thread& thread, Request::Kind kind, Launch launch) {
  Stream& stream = streams_[{thread.process, launch.context.comm}];
  const Time outside_library = thread.clock - thread.spent[Reason::overhead];
  if (!launch.turn || stream.group_open_at != outside_library)
    means_.cpus.spend(thread, means_.config.gpu.launch_cost, Reason::overhead);
  stream.group_open_at = launch.turn ? std::optional(outside_library) : std::nullopt;
  means_.nodes.process_of(thread).main.is_only_sender = false;

  Request& request = requests_.create(thread, kind);
  request.envelope.context = launch.context;
  request.protocol_id =
      LaneRunner::descriptor_of(launch.kernel.carriage.protocol.value_or(nccl::Protocol::simple))
          .id;
  request.is_nccl = true;
  launch.request = request.id;
  launch.launched = launch.delays.both_called = thread.clock;
  if (launch.kernel.lanes.empty()) launch.kernel.lanes.emplace_back();
  if (stream.running == 0) {
    stream.gpu = {.clock = thread.clock,
                  .rank = thread.rank,
                  .process = thread.process,
                  .kind = Processor::Kind::gpu};
    means_.observers.notify<&Observer::follows>(stream.gpu, thread);
  }
  const std::uint32_t id = launches_.acquire();
  launches_[id] = std::move(launch);
  stream.waiting.push_back(id);
  admit(stream);
  return request;
}

void Streams::admit(Stream& stream) {
  for (; !stream.waiting.empty(); stream.waiting.pop_front()) {
    const std::uint32_t id = stream.waiting.front();
    const std::optional<Turn>& turn = launches_[id].turn;
    if (stream.running > 0 && (!turn || stream.turns.empty())) return;
    ++stream.running;
    if (turn) stream.turns[*turn].push_back(id);
    const NcclConfig& config = means_.config.nccl;
    if (!turn || stream.turns[*turn].size() == 1)
      start(stream, id, config.kernel_overhead + (turn ? config.group_overhead : Time()));
  }
}

void Streams::start(Stream& stream, std::uint32_t id, Time overhead) {
  constexpr std::size_t most_numbers = 1 << 15;
  Launch& launch = launches_[id];
  launch.lanes_left = launch.kernel.lanes.size();
  // The calls of a group run at once, and the observers must tell their lanes apart.
  std::size_t number = launch.turn ? stream.turns.size() * nccl::most_channels : 0;
  for (Schedule& schedule : launch.kernel.lanes) {
    GpuLane lane{stream.gpu,     std::move(schedule), launch.kernel.carriage,
                 launch.context, launch.request,      id,
                 launch.delays};
    lane.gpu.clock = std::max(launch.launched, means_.scheduler.now());
    lane.gpu.line = requests_[launch.request].line;
    lane.gpu.thread = static_cast<std::uint16_t>(number++ % most_numbers + 1);
    means_.observers.notify<&Observer::follows>(lane.gpu, stream.gpu);
    means_.cpus.spend(lane.gpu, overhead, Reason::transfer);
    lanes_.start(std::move(lane));
  }
  launch.kernel.lanes = std::vector<Schedule>();
}

void Streams::end_lane(GpuLane& lane) {
  Launch& launch = launches_[lane.kernel];
  launch.delays.both_called = std::max(launch.delays.both_called, lane.delays.both_called);
  launch.delays.contention = std::max(launch.delays.contention, lane.delays.contention);
  if (--launch.lanes_left > 0) return;

  Message notice;
  notice.envelope.source = lane.gpu.rank;
  notice.line = lane.gpu.line;
  notice.send = launch.request;
  notice.delays = launch.delays;
  means_.transport.leave_notice(lane.gpu, notice, kernel_done);

  Stream& stream = streams_[{lane.gpu.process, launch.context.comm}];
  stream.gpu.clock = lane.gpu.clock;
  means_.observers.notify<&Observer::follows>(stream.gpu, lane.gpu);
  --stream.running;
  if (launch.turn) {
    std::list<std::uint32_t>& queue = stream.turns[*launch.turn];
    queue.pop_front();
    if (queue.empty()) {
      stream.turns.erase(*launch.turn);
    } else {
      start(stream, queue.front(), {});
    }
  }
  launches_.release(lane.kernel);
  admit(stream);
}

}  // namespace tryst
