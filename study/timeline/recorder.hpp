#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "mapping/traffic.hpp"
#include "protocols/state/observer.hpp"
#include "study/timeline/activity.hpp"
#include "study/timeline/path_tracer.hpp"
#include "study/timeline/timeline.hpp"

namespace tryst {

/// Writes down what a job does, in bounded memory.
class TimelineRecorder final : public Observer {
 public:
  /// `blank` names the ranks and the window to keep. `activity` and `traffic`, if any, are told of
  /// all of them.
  TimelineRecorder(Rank ranks, Timeline blank, std::size_t most_events, Activity* activity,
                   TrafficCounter* traffic);

  Timeline finish() &&;

  void spent(const Processor& processor, Reason reason, Time duration) override;
  void follows(const Processor& later, const Processor& earlier) override;
  void sends(Rank source, Rank destination, Bytes bytes) override;
  void passed_on(const Processor& processor, const Message& message, Bytes carried) override;
  void entered_network(const Message& message, Time now) override;
  void left_network(const Message& message, Time now, Time contention) override;
  void picked_up(const Processor& processor, const Message& message) override;
  void matched(const Request& receive, const Message& message) override;
  void returned(const Processor& thread, const Operation& call) override;
  void finished(const Processor& rank) override;
  void stuck(const Processor& thread, const Operation& call) override;
  void unmatched(Rank rank, const Request& receive) override;

 private:
  /// How far an actor's time has been written down.
  struct Account {
    Time clock;
    TimeByReason spent;
    /// Stretches of waiting that have no reason yet, oldest first.
    std::vector<TimeWindow> idle;
    Time call_start;
    std::uint64_t call_order = 0;
  };

  Account& account_of(const Processor& processor);
  /// Writes down the waiting before `until` that the processor has found reasons for.
  void settle(const Processor& processor, Time until);
  void close_call(const Processor& thread, const Operation& call, bool is_stuck);
  /// A flight is open, and may change, until its message's id is used again.
  Timeline::Flight* open_flight(const Message& message);
  /// What an envelope only announces is no traffic until it has met its receive.
  void count_announced(const Message& message, Bytes bytes);

  void keep(const Timeline::Span& span);
  void keep(const Timeline::Stay& stay);
  void keep(const Timeline::Flight& flight);
  bool wants(Rank rank, Time start, Time end);

  Timeline timeline_;
  std::size_t most_events_;
  Activity* activity_;
  TrafficCounter* traffic_;
  PathTracer paths_;
  std::vector<Account> main_accounts_;
  std::map<Actor, Account> other_accounts_;
  std::vector<std::optional<Timeline::Flight>> open_flights_;
  std::unordered_map<std::string, std::uint32_t> text_positions_;
  std::uint64_t order_ = 0;
  bool is_deadlocked_ = false;
};

}  // namespace tryst
