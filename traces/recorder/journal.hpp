#pragma once

#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

#include "traces/format/rank_writer.hpp"
#include "traces/recorder/appender.hpp"
#include "traces/recorder/clock.hpp"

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
  Moment entered_at;
  Moment returned_at;
  bool has_returned = false;
  bool has_event = false;
};

/// Gives events their times, folds empty polls, and writes the rank's file.
class Journal {
 public:
  Journal(const std::filesystem::path& folder, const trace::Header& header, const Clock& clock);

  /// The thread that called MPI_Init has returned from it.
  void start(Caller& caller);

  void write(Visit& visit, Event& event);
  /// For an event that belongs to no call.
  void write(const Event& event);
  void write_empty_poll(Visit& visit);
  void flush();

 private:
  Nanoseconds compute_before(const Visit& visit);
  void leave(const Visit& visit);
  void end_polls();

  const Clock& clock_;
  Appender file_;
  trace::RankWriter writer_;
  bool has_appended_ = false;
  Nanoseconds appended_at_ = 0;

  std::int32_t threads_ = 0;
  /// By any thread, on the wall clock.
  Nanoseconds last_entry_ = 0;
  Nanoseconds last_return_ = 0;

  /// The run of empty polls under way, and its count for each function.
  struct Run {
    std::int32_t thread = 0;
    Nanoseconds before = 0;
    Nanoseconds inside = 0;
    Nanoseconds spin = 0;
    Nanoseconds work = 0;
    std::int64_t stretches = 0;
  } run_;
  std::vector<std::pair<std::string_view, std::int64_t>> polls_;
};

}  // namespace tryst::recorder
