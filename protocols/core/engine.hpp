#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "protocols/calls/collective_order.hpp"
#include "protocols/core/endpoint.hpp"
#include "protocols/core/observer.hpp"
#include "protocols/core/requests.hpp"
#include "protocols/core/strand.hpp"
#include "protocols/core/tally.hpp"
#include "protocols/job.hpp"
#include "protocols/matching/matcher.hpp"
#include "protocols/noise/os_noise.hpp"
#include "protocols/progress/library_lock.hpp"
#include "protocols/progress/progress_engine.hpp"
#include "protocols/schedules/schedule_runner.hpp"
#include "protocols/wire/host_memory.hpp"
#include "protocols/wire/transport.hpp"
#include "protocols/wire/window_locks.hpp"
#include "sim/error.hpp"
#include "sim/local_pool.hpp"
#include "sim/pool.hpp"

namespace tryst {

class Failures;

/// The MPI library of one job: its state, and its parts, which reach each other through it.
struct Engine {
  const Workload& workload;
  std::span<const Locality> localities;
  const ProtocolConfig& config;
  Planner& planner;
  Network& network;
  EventQueue& events;
  JobOptions options;

  Communicators communicators{ranks()};
  std::vector<Endpoint> endpoints = std::vector<Endpoint>(localities.size());
  /// The main strand of rank r has the id r.
  Pool<Strand> strands;
  LocalPool<Message> messages{localities.size()};
  std::vector<Observer*> observers;
  /// Both are null in a job that has none.
  std::unique_ptr<OsNoise> noise;
  Failures* failures = nullptr;
  Tally tally;

  Requests requests{*this, ranks()};
  HostMemory memory{*this};
  Transport transport{*this};
  WindowLocks window_locks;
  std::unique_ptr<Matcher> matcher = make_matcher(*this);
  LibraryLock lock{*this};
  ProgressEngine progress{*this};
  ScheduleRunner schedules{*this};
  CollectiveOrder collective_order{*this};

  Rank ranks() const { return static_cast<Rank>(localities.size()); }
  /// One more than the highest node in use.
  std::size_t node_extent() const {
    return std::ranges::max(localities, {}, &Locality::node).node + 1;
  }
  bool share_node(Rank a, Rank b) const { return localities[a].node == localities[b].node; }
  Location at(std::uint32_t line) const { return {workload.file, line}; }

  void notify(auto event, const auto&... arguments) {
    for (Observer* observer : observers) (observer->*event)(arguments...);
  }

  void spend(Agent& agent, Time duration, Reason reason) {
    if (duration == Time()) return;
    if (noise && !is_waiting(reason)) [[unlikely]] {
      noise->work(agent, duration, reason);
    } else {
      advance(agent, duration, reason);
    }
  }

  /// As `spend`, whether the agent has its core or not.
  void advance(Agent& agent, Time duration, Reason reason) {
    agent.clock += duration;
    agent.spent[reason] += duration;
    notify(&Observer::spent, agent, reason, duration);
  }

  /// The application's own work, which a progress thread may slow.
  void compute(Agent& agent, Time duration) {
    const Time start = agent.clock;
    spend(agent, duration.scaled(compute_slowdown(config.mpi)), Reason::compute);
    notify(&Observer::computes, agent.rank, start, agent.clock);
  }

  /// When the agent would be done with `work`, and how much it could do until `moment`.
  Time end_of_work(const Agent& agent, Time work) const {
    return noise ? noise->timeline(agent).end_of_work(agent.clock, work) : agent.clock + work;
  }
  Time work_until(const Agent& agent, Time moment) const {
    return noise ? noise->timeline(agent).work_between(agent.clock, moment) : moment - agent.clock;
  }

  Message& new_message(const Message& like) {
    Message& message = messages.acquire(like.envelope.source, like);
    message.is_in_order = false;
    return message;
  }
};

}  // namespace tryst
