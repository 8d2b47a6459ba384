#include "sim/max_min_flows.hpp"

#include <algorithm>
#include <limits>

namespace tryst {
namespace {

// In units of MaxMin::work. Small runs and regular patterns stay within them.
constexpr std::int64_t first_allowance = 2'000'000;
constexpr std::int64_t allowance_per_flow = 100;

Time time_to_move(double bytes, double rate) {
  return Time::rounded(std::max(bytes, 0.0) * 1e12 / rate);
}

}  // namespace

MaxMinFlows::MaxMinFlows(EventQueue& events, EventQueue::Handler on_goal, double tolerance)
    : events_(&events),
      on_goal_(on_goal),
      on_solve_(events.add_handler<&MaxMinFlows::solve>(this)),
      on_solve_due_(events.add_handler<&MaxMinFlows::solve_if_due>(this)),
      on_alarm_(events.add_handler<&MaxMinFlows::ring>(this)),
      tolerance_(tolerance),
      allowed_work_(first_allowance) {}

MaxMin::ResourceId MaxMinFlows::add_resource(Rate capacity) {
  alarms_.push_back(Time::max());
  return shares_.add_resource(capacity.bytes_per_second());
}

MaxMinFlows::FlowId MaxMinFlows::start(std::span<const MaxMin::Use> uses, Bytes goal,
                                       std::uint32_t token) {
  const FlowId id = shares_.add_flow(uses);
  if (id == progress_.size()) progress_.emplace_back();
  const auto bytes = static_cast<double>(goal.count());
  progress_[id] = {bytes, shares_.rate(id), events_->now(), events_->now(), token};
  allowed_work_ += allowance_per_flow;
  if (shares_.is_settled()) {
set_alarm(shares_.bottleneck(id), bytes, shares_.rate(id));
} else {
request_solution(time_to_move(bytes, shares_.rate(id)));
}
  return id;
}

void MaxMinFlows::stop(FlowId id) {
  shares_.remove_flow(id);
  if (!shares_.is_settled()) request_solution(events_->now() - progress_[id].started);
}

void MaxMinFlows::move_goal(FlowId id, Bytes further) {
  Progress& flow = brought_up_to_date(id);
  flow.left += static_cast<double>(further.count());
  set_alarm(shares_.bottleneck(id), flow.left, flow.rate);
}

Bytes MaxMinFlows::short_of_goal(FlowId id) {
  return Bytes::rounded(std::max(brought_up_to_date(id).left, 0.0));
}

inline MaxMinFlows::Progress& MaxMinFlows::brought_up_to_date(FlowId id) {
  Progress& flow = progress_[id];
  flow.left -= flow.rate * 1e-12 * static_cast<double>(events_->now().count() - flow.since.count());
  flow.since = events_->now();
  return flow;
}

void MaxMinFlows::request_solution(Time duration) {
  const Time now = events_->now();
  if (solution_due_ == now) return;
  // Half, since a flow can suffer from several late changes.
  const Time due = shares_.work() > allowed_work_ ? now + duration.scaled(tolerance_ / 2) : now;
  if (due >= solution_due_) return;
  solution_due_ = due;
  if (due == now) {
    events_->schedule_last(on_solve_, 0);
  } else {
    events_->schedule(due, on_solve_due_, 0);
  }
}

void MaxMinFlows::solve_if_due(std::uint32_t /*token*/) {
  if (solution_due_ == events_->now()) events_->schedule_last(on_solve_, 0);
}

void MaxMinFlows::solve(std::uint32_t /*token*/) {
  solution_due_ = Time::max();
  for (const MaxMin::ResourceId bottleneck : shares_.solve()) retime(bottleneck);
}

void MaxMinFlows::retime(MaxMin::ResourceId bottleneck) {
  double least = std::numeric_limits<double>::infinity();
  double rate = 0;
  shares_.for_each_held_by(bottleneck, [&](FlowId id) {
    Progress& flow = brought_up_to_date(id);
    flow.rate = rate = shares_.rate(id);
    least = std::min(least, flow.left);
  });
  if (rate > 0) set_alarm(bottleneck, least, rate);
}

void MaxMinFlows::set_alarm(MaxMin::ResourceId bottleneck, double bytes, double rate) {
  const Time time = events_->now() + time_to_move(bytes, rate);
  if (time >= alarms_[bottleneck]) return;
  alarms_[bottleneck] = time;
  events_->schedule(time, on_alarm_, bottleneck);
}

void MaxMinFlows::ring(std::uint32_t bottleneck) {
  if (alarms_[bottleneck] != events_->now()) return;
  alarms_[bottleneck] = Time::max();

  double least = std::numeric_limits<double>::infinity();
  double rate = 0;
  arrived_.clear();
  shares_.for_each_held_by(bottleneck, [&](FlowId id) {
    const Progress& flow = brought_up_to_date(id);
    // The goal is reached at the nearest picosecond.
    if (flow.left <= flow.rate * 0.501e-12) {
      arrived_.push_back(flow.token);
    } else {
      least = std::min(least, flow.left);
      rate = flow.rate;
    }
  });
  if (rate > 0) set_alarm(bottleneck, least, rate);
  for (const std::uint32_t token : arrived_) events_->call(on_goal_, token);
}

}  // namespace tryst
