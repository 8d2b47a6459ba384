#pragma once

#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

#include "traces/recorder/journal/clock.hpp"
#include "traces/recorder/journal/rank_log.hpp"

namespace tryst::recorder {

using trace::Event;

/// What is known of a thread that calls MPI.
struct Caller {
  std::int32_t number = -1;
  Moment left_at;
};

/// A call's name, and its times so far.
struct Visit {
  std::string_view function;
  Caller* caller = nullptr;
  std::uint32_t site = 0;
  Moment entered_at;
  Moment returned_at;
  bool has_returned = false;
  bool has_event = false;
  /// Why it cannot be modelled, if that was known before it was made.
  const char* obstacle = nullptr;

  /// What stands for the call until it returns: these parts, and then the wait if it has one.
  std::vector<Event> parts;
  Event wait{.kind = Event::Kind::complete};
  bool has_wait = false;

  /// It keeps its lists' memory.
  void begin(std::string_view name, Moment now) {
    function = name;
    entered_at = now;
    has_returned = has_event = has_wait = false;
    obstacle = nullptr;
    parts.clear();
  }

  void begin_wait(op::Wait::Until until) {
    has_wait = true;
    wait.until = until;
    wait.completions.clear();
  }
};

/// Gives events their times, folds empty polls, and writes the rank's file.
class Journal {
 public:
  Journal(const std::filesystem::path& folder, const trace::Header& header, const Clock& clock);

  /// The thread that called MPI_Init has returned from it.
  void start(Caller& caller);

  /// The call is about to be made, and may never return. The visit outlives the journal.
  void enter(Visit& visit);
  void write(Visit& visit, Event& event);
  /// For an event that belongs to no call.
  void write(const Event& event);
  void write_empty_poll(Visit& visit);

 private:
  struct Gap {
    Nanoseconds own = 0;
    Nanoseconds wall = 0;
  };

  Gap gap_before(const Visit& visit) const;
  Nanoseconds take_compute_before(const Visit& visit);
  void leave(Visit& visit);
  void for_each_polls(auto&& take) const;
  void show_calls_under_way();

  const Clock& clock_;
  RankLog log_;
  /// The calls that have been entered, at most one for each thread.
  std::vector<Visit*> entered_;
  Nanoseconds flushed_at_ = 0;
  Nanoseconds polls_shown_at_ = 0;

  std::int32_t threads_ = 0;
  /// By any thread, on the wall clock.
  Nanoseconds last_entry_ = 0;
  Nanoseconds last_return_ = 0;
  Nanoseconds outside_ = 0;

  /// The run of empty polls under way, and its count for each function.
  struct Run {
    std::int32_t thread = 0;
    Nanoseconds before = 0;
    Nanoseconds inside = 0;
    Nanoseconds spin = 0;
    Nanoseconds work = 0;
    std::int64_t stretches = 0;
  } run_;
  struct PollCount {
    std::string_view function;
    /// Of the first.
    std::uint32_t site = 0;
    std::int64_t count = 0;
  };
  std::vector<PollCount> polls_;
};

}  // namespace tryst::recorder
