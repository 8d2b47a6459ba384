#include "traces/otf2/library/rank_records.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "traces/format/layout.hpp"

namespace tryst::trace::otf2 {
namespace {

using Kind = Event::Kind;

Bytes checked_size(std::uint64_t bytes) {
  if (bytes > layout::largest_size) throw InputError("a message is too large to be true");
  return Bytes(static_cast<std::int64_t>(bytes));
}

bool is_poll(std::string_view function) {
  return function.starts_with("MPI_Test") || function == "MPI_Iprobe" || function == "MPI_Improbe";
}

bool involves_others(const Region& region) {
  const OTF2_RegionRole role = region.role;
  if (region.name.starts_with("MPI_Comm_") || region.name.ends_with("_init")) return false;
  return role == OTF2_REGION_ROLE_RMA || role == OTF2_REGION_ROLE_FILE_IO ||
         role == OTF2_REGION_ROLE_FILE_IO_METADATA || role == OTF2_REGION_ROLE_BARRIER ||
         (role >= OTF2_REGION_ROLE_COLL_ONE2ALL && role <= OTF2_REGION_ROLE_COLL_OTHER);
}

}  // namespace

SendMode mode_of(std::string_view function) {
  if (function.ends_with("_c")) function.remove_suffix(2);
  if (function == "MPI_Ssend" || function == "MPI_Issend") return SendMode::synchronous;
  if (function == "MPI_Bsend" || function == "MPI_Ibsend") return SendMode::buffered;
  return SendMode::standard;
}

/// The time since the thread last entered or left MPI.
Time RankRecords::advance(Stamp at) {
  const OTF2_TimeStamp since = std::exchange(threads_[at.thread].since, at.time).value_or(at.time);
  if (!is_measuring_ || at.time < since) return {};
  return Time::from_seconds(static_cast<double>(at.time - since) / definitions_.ticks_per_second);
}

/// Of the time between calls, only the main thread's is compute: the others run beside it.
RankRecords::Thread& RankRecords::in_call(Stamp at) {
  Thread& thread = threads_[at.thread];
  if (thread.call) return thread;
  const Time gap = advance(at);
  if (is_main(at) && !has_finalized_) compute_ += gap;
  return thread;
}

RegionStack& RankRecords::stack_of(OTF2_LocationRef thread) {
  return stacks_.try_emplace(thread, definitions_, sites_).first->second;
}

void RankRecords::open_regions() {
  for (Event& event : stack_of(definitions_.threads[rank_].front()).open(compute_)) {
    queue_.push_back({std::move(event)});
  }
}

void RankRecords::enter(Stamp at, OTF2_RegionRef region) {
  Thread& thread = in_call(at);
  const auto known = definitions_.regions.find(region);
  if (thread.call != nullptr) return;
  if (known == definitions_.regions.end()) {
    if (stack_of(at.thread).enter(region, compute_) && is_main(at) && has_started_) open_regions();
    return;
  }
  if (!definitions_.functions.empty()) thread.site = stack_of(at.thread).site_of(known->second);
  thread.call = &known->second;
  thread.region = region;
  if (thread.call->name == "MPI_Init" || thread.call->name == "MPI_Init_thread") compute_ = {};
  has_finalized_ |= thread.call->name == "MPI_Finalize";
}

void RankRecords::leave(Stamp at, OTF2_RegionRef region) {
  Thread& thread = in_call(at);
  if (thread.call) {
    if (thread.region == region) end_call(thread, advance(at));
  } else if (auto event = stack_of(at.thread).leave(region, compute_)) {
    queue_.push_back({std::move(*event)});
  }
}

void RankRecords::switch_measurement(Stamp at, OTF2_MeasurementMode mode) {
  in_call(at);
  is_measuring_ = mode == OTF2_MEASUREMENT_ON;
}

/// A record outside any MPI region is a call of its own.
void RankRecords::end_record(Stamp at) {
  if (Thread& thread = threads_[at.thread]; !thread.call) end_call(thread, {});
}

void RankRecords::end_call(Thread& thread, Time duration) {
  const bool is_exchange = thread.blocking.size() > 1;
  std::ranges::stable_sort(thread.blocking, std::greater(),
                           [](const Found& f) { return f.event.kind; });
  for (Found& found : thread.blocking) {
    if (is_exchange && found.comm) {
      found.event.request = ++last_request_;
      thread.completions.push_back({found.event.request, found.event.result});
    }
    add(thread, std::move(found));
  }
  if (!thread.completions.empty()) {
    using enum op::Wait::Until;
    add(thread, {{.kind = Kind::complete,
                  .until = is_exchange                     ? sendrecv
                           : thread.completions.size() > 1 ? all
                                                           : one,
                  .is_poll = thread.call != nullptr && is_poll(thread.call->name),
                  .completions = std::move(thread.completions)}});
  }
  if (!thread.has_event && thread.call && !has_finalized_) add_call_without_records(thread);
  if (thread.has_event && !queue_.empty()) queue_.back().event.duration = duration;
  thread = {.since = thread.since};
  flush();
}

void RankRecords::add_call_without_records(Thread& thread) {
  const Region& call = *thread.call;
  const bool is_unmodelled = involves_others(call) && !call.name.starts_with("MPI_Init");
  add(thread, {{.kind = is_poll(call.name) ? Kind::polls
                        : is_unmodelled    ? Kind::unmodelled
                                           : Kind::local}});
}

Found& RankRecords::add(Thread& thread, Found found) {
  open_regions();
  has_started_ = true;
  Event& event = found.event;
  event.site = thread.site;
  event.function = thread.call ? std::string_view(thread.call->name) : "MPI";
  event.continues = std::exchange(thread.has_event, true);
  event.compute = std::exchange(compute_, {});
  event.mode = mode_of(event.function);
  return queue_.emplace_back(std::move(found));
}

void RankRecords::flush() {
  for (; !queue_.empty() && queue_.front().is_described; queue_.pop_front()) sink_(queue_.front());
}

Rank RankRecords::member(const Comm& comm, std::uint32_t peer) const {
  const std::vector<Rank>& members = comm.members;
  const std::size_t rank =
      comm.has_world_peers ? std::ranges::find(members, static_cast<Rank>(peer)) - members.begin()
                           : peer;
  if (rank < std::max<std::size_t>(members.size(), 1)) return static_cast<Rank>(rank);
  throw InputError(fmt::format("rank {} names {}, which is not in the communicator", rank_, peer));
}

Found RankRecords::message(Kind kind, std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
                           std::uint64_t bytes) const {
  const auto known = definitions_.comms.find(comm);
  if (known == definitions_.comms.end()) return {{.kind = Kind::unmodelled}};
  Event event{.kind = kind,
              .peer = member(known->second, peer),
              .tag = static_cast<Tag>(tag & INT32_MAX),
              .bytes = checked_size(bytes)};
  if (kind == Kind::receive) {
    event.result = {Result::Outcome::matched, event.peer, event.tag, event.bytes};
  }
  return {event, comm};
}

Found RankRecords::collective_call(OTF2_CollectiveOp operation, OTF2_CommRef comm,
                                   std::uint32_t root, std::uint64_t sent,
                                   std::uint64_t received) const {
  if (operation == OTF2_COLLECTIVE_OP_DESTROY_HANDLE) return {};
  const auto kind = kind_of(operation);
  const auto known = definitions_.comms.find(comm);
  if (!kind || known == definitions_.comms.end()) return {{.kind = Kind::unmodelled}};
  return {{.kind = Kind::collective,
           .peer = has_root(*kind) ? member(known->second, root) : 0,
           .collective = *kind},
          comm,
          {checked_size(sent), checked_size(received)}};
}

void RankRecords::send(Stamp at, std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
                       std::uint64_t bytes) {
  in_call(at).blocking.push_back(message(Kind::send, peer, comm, tag, bytes));
  end_record(at);
}

void RankRecords::recv(Stamp at, std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
                       std::uint64_t bytes) {
  in_call(at).blocking.push_back(message(Kind::receive, peer, comm, tag, bytes));
  end_record(at);
}

void RankRecords::collective(Stamp at, OTF2_CollectiveOp operation, OTF2_CommRef comm,
                             std::uint32_t root, std::uint64_t sent, std::uint64_t received) {
  add(in_call(at), collective_call(operation, comm, root, sent, received));
  end_record(at);
}

void RankRecords::isend(Stamp at, std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
                        std::uint64_t bytes, Id id) {
  Found& found = add(in_call(at), message(Kind::send, peer, comm, tag, bytes));
  if (found.comm) requests_[id] = {found.event.request = ++last_request_};
  end_record(at);
}

void RankRecords::post(Stamp at, Id id) {
  requests_[id] = {++last_request_, &add(in_call(at), {.is_described = false})};
  end_record(at);
}

void RankRecords::irecv(Stamp at, std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
                        std::uint64_t bytes, Id id) {
  describe(at, id, message(Kind::receive, peer, comm, tag, bytes));
}

void RankRecords::icollective(Stamp at, OTF2_CollectiveOp operation, OTF2_CommRef comm,
                              std::uint32_t root, std::uint64_t sent, std::uint64_t received,
                              Id id) {
  describe(at, id, collective_call(operation, comm, root, sent, received));
}

/// One that was posted while the measurement was off is posted here.
void RankRecords::describe(Stamp at, Id id, Found found) {
  if (!requests_.contains(id) || !requests_[id].undescribed) post(at, id);
  const Request request = requests_.extract(id).mapped();
  const Event& posted = request.undescribed->event;
  Event& event = found.event;
  event.function = posted.function;
  event.continues = posted.continues;
  event.site = posted.site;
  event.compute = posted.compute;
  event.duration = posted.duration;
  Thread& thread = in_call(at);
  if (found.comm) thread.completions.push_back({event.request = request.number, event.result});
  *request.undescribed = std::move(found);
  end_record(at);
}

/// A receive that ends undescribed was cancelled, and is left as a local call.
void RankRecords::complete(Stamp at, Id id) {
  Thread& thread = in_call(at);
  if (const auto entry = requests_.extract(id); entry && entry.mapped().undescribed) {
    entry.mapped().undescribed->is_described = true;
  } else if (entry) {
    thread.completions.push_back({entry.mapped().number});
  }
  end_record(at);
}

void RankRecords::finish() {
  for (auto& [location, thread] : threads_) end_call(thread, {});
  for (Found& found : queue_) found.is_described = true;
  queue_.push_back({{.kind = Kind::end, .function = "MPI_Finalize", .compute = compute_}});
  flush();
}

}  // namespace tryst::trace::otf2
