#include "traces/replay/rank_replay.hpp"

#include <algorithm>
#include <utility>

#include "traces/model/communicator_builder.hpp"
#include "traces/model/trace_builder.hpp"

namespace tryst::trace {
namespace {

constexpr std::size_t operations_per_batch = 64;

/// Where the trace names no buffers, each peer has one for each direction.
std::uint32_t buffer_of(const Event& event) {
  if (event.buffer != 0) return event.buffer;
  return 2 * static_cast<std::uint32_t>(event.peer - no_peer) +
         (event.kind == Event::Kind::send ? 1 : 2);
}

}  // namespace

Replay::Replay(Trace whole, ReplayOptions chosen)
    : trace(std::move(whole)),
      options(std::move(chosen)),
      has_threads(common_header(trace).has_threads) {
  if (!options.keeps_interruptions && has_real_clock(trace)) interruptions.emplace(trace);
}

RankReplay::RankReplay(const Replay& replay, Rank rank, const DeclaredComms& declared)
    : replay_(replay), rank_(rank), events_(replay.trace.ranks[rank]) {
  const RankSurvey& survey = replay.trace.ranks[rank];
  for (; !declared.empty() && splits_made_ < survey.opening_splits.size(); ++splits_made_) {
    const CommId id = survey.joined[splits_made_];
    if (id != CommId::none) comms_[survey.opening_splits[splits_made_].number] = declared.at(id);
  }
}

void RankReplay::next(Batch& batch) {
  if (being_created_) comms_[*std::exchange(being_created_, {})] = batch.created;
  batch.operations.clear();
  batch.requests.clear();
  batch.statuses.clear();
  batch.created = CommId::none;
  batch_ = &batch;

  const std::vector<Creation>& splits = replay_.trace.ranks[rank_].opening_splits;
  if (splits_made_ < splits.size()) add_creation({.creation = splits[splits_made_++]});
  while (!being_created_ && !batch.is_last && batch.operations.size() < operations_per_batch) {
    Event& event = *events_.next();
    if (replay_.interruptions) replay_.interruptions->remove(rank_, events_.position(), event);
    replay_.options.apply(event);
    line_ = replay_.trace.sites ? event.site
                                : static_cast<std::uint32_t>(events_.position() % outside_region);
    translate(event);
  }
}

void RankReplay::translate(const Event& event) {
  using enum Event::Kind;
  if (event.kind == polls) return fold(event);
  if (polls_) end_polls(event.is_poll);
  compute(event.compute);
  if (!event.continues) calls_ = 1;
  switch (event.kind) {
    case send:
      return emit(op::Send{message(event)});
    case receive:
      return add_receive(event);
    case probe:
      return add_probe(event);
    case complete:
      return add_wait(event);
    case collective:
      return add_collective(event);
    case create:
      return add_creation(event);
    case access:
      return emit(op::Access{event.bytes, event.peer, comms_.at(event.comm), stride_of(event),
                             event.access, event.path != DataPath::host});
    case synchronise:
      if (event.peer == no_peer) return;
      return emit(op::Synchronise{comms_.at(event.comm), event.peer, event.synchronisation});
    case unmodelled:
      return compute(event.duration);
    case region:
      return emit(op::Region{std::make_shared<const std::string>(event.region), event.opens});
    case device:
      return emit(op::DeviceCompute{event.device_work, slots_[event.request] = new_slot()});
    case end:
      batch_->is_last = true;
      return;
    case local:
    case declare:
    case polls:
      return;
  }
}

void RankReplay::compute(Time time, std::int64_t polls) {
  if (time == Time()) return;
  batch_->operations.push_back(
      {op::Compute{time, polls > 0 ? std::max(time / polls, 1_ns) : Time()}, line_});
}

void RankReplay::fold(const Event& polls) {
  if (polls_) {
    polls_->work += polls.compute;
    if (polls.compute > Time()) ++polls_->stretches;
  } else {
    compute(polls.compute);
    calls_ = static_cast<std::uint32_t>(std::min<std::int64_t>(polls.polls.count, UINT32_MAX));
    emit(op::Probe{.peer = any_source, .tag = unused_tag, .blocking = false});
    polls_ = {.count = 0};
  }
  polls_->count += std::min(polls.polls.count, (std::int64_t{1} << 56) - polls_->count);
  polls_->stretches = std::min(polls_->stretches + polls.polls.stretches, polls_->count);
  polls_->spin += polls.polls.spin;
  polls_->work += polls.polls.work;
}

/// A rank that polled until it succeeded was waiting, and how long for is the new machine's affair.
void RankReplay::end_polls(bool were_waiting) {
  const Polls polls = *std::exchange(polls_, {});
  if (were_waiting) {
    compute(polls.work, polls.stretches);
  } else {
    compute(polls.work + polls.spin, polls.count - 1);
  }
}

op::PointToPoint RankReplay::message(const Event& event) {
  op::PointToPoint call{.bytes = event.bytes,
                        .peer = event.peer,
                        .tag = event.tag,
                        .comm = comms_.at(event.comm),
                        .request = event.posts_request() ? slots_[event.request] = new_slot() : 0,
                        .buffer = buffer_of(event),
                        .stride = stride_of(event),
                        .form = event.posts_request() ? Form::nonblocking : Form::blocking};
  call.mode = event.mode;
  call.path = event.path;
  return call;
}

void RankReplay::add_receive(const Event& event) {
  op::Recv call{message(event)};
  if (call.bytes == unknown_size) call.bytes = replay_.trace.largest_message;
  // The program was told of a truncation, and went on.
  call.bytes = std::max(call.bytes, event.result.bytes);
  if (call.peer == no_peer) return emit(call);

  Sender sender = sender_of(event);
  // It may have to wait longer on this machine, and must still take no message.
  if (event.result.outcome == Result::Outcome::cancelled) sender.tag = unused_tag;
  call.posted_any_source = call.peer == any_source && sender.source != any_source;
  call.posted_any_tag = call.tag == any_tag && sender.tag != any_tag;
  call.peer = sender.source;
  call.tag = sender.tag;
  emit(call);
}

void RankReplay::add_probe(const Event& event) {
  if (event.result.outcome != Result::Outcome::matched && !event.is_unfinished) return;
  const Sender sender = sender_of(event);
  emit(op::Probe{sender.source, sender.tag, comms_.at(event.comm)});
}

/// Whatever the call was, the replay waits for just those requests that it completed.
void RankReplay::add_wait(const Event& event) {
  RequestList list{static_cast<std::uint32_t>(batch_->requests.size())};
  for (const auto& [request, result] : event.completions) {
    const RequestSlot slot = *slots_.find(request);
    slots_.erase(request);
    if (result.outcome == Result::Outcome::abandoned) continue;
    if (result.outcome == Result::Outcome::cancelled) emit(op::Cancel{slot});
    batch_->requests.push_back(slot);
    free_slots_.push_back(slot);
    ++list.count;
  }
  if (list.count == 0) return;
  using enum op::Wait::Until;
  const bool is_sendrecv = event.until == sendrecv && list.count == 2;
  emit(op::Wait{list, is_sendrecv ? sendrecv : event.until == all || list.count > 1 ? all : one});
}

void RankReplay::add_collective(const Event& event) {
  const Communicator& comm = replay_.trace.comm(rank_, event.comm);
  op::Collective call{
      std::make_shared<CollectiveCall>(call_of(event, comm, comm.from_world(rank_))),
      comms_.at(event.comm)};
  if (!event.posts_request() && !replay_.has_threads) return emit(call);

  call.form = Form::nonblocking;
  call.request = new_slot();
  emit(call);
  if (event.posts_request()) {
    slots_[event.request] = call.request;
  } else {
    emit(op::Wait{{static_cast<std::uint32_t>(batch_->requests.size()), 1}, op::Wait::Until::one});
    batch_->requests.push_back(call.request);
    free_slots_.push_back(call.request);
  }
}

void RankReplay::add_creation(const Event& event) {
  const Creation& creation = event.creation;
  emit(op::CreateCommunicator{
      .membership = std::make_shared<Membership>(membership_of(creation)),
      .parent = comms_.at(event.comm),
      .is_window = creation.is_window,
      .window_bytes = creation.is_window ? replay_.trace.largest_message : Bytes(),
      .gathers_keys = creation.gathers_keys,
      .form = event.posts_request() ? Form::nonblocking : Form::blocking,
      .request = event.posts_request() ? slots_[event.request] = new_slot() : 0});
  being_created_ = creation.number;
}

RequestSlot RankReplay::new_slot() {
  if (free_slots_.empty()) return slots_made_++;
  const RequestSlot slot = free_slots_.back();
  free_slots_.pop_back();
  return slot;
}

}  // namespace tryst::trace
