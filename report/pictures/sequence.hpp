#pragma once

#include <span>
#include <string>
#include <vector>

#include "study/timeline/recorded_run.hpp"

namespace tryst {

/// A message sequence chart, before it is drawn: a column for each rank, and events in order.
struct Sequence {
  /// Unless the user names them.
  static constexpr Rank most_ranks = 8;

  struct Event {
    enum class Kind : std::uint8_t { call, arrow, stub, wait, finish, stuck };

    Time time;
    Kind kind = Kind::call;
    std::size_t column = 0;
    std::string text;
    /// An arrow joins two columns. A stub is a flight that has only one end in the chart.
    const Timeline::Flight* flight = nullptr;
    /// An arrow's.
    std::size_t to_column = 0;
  };

  const RecordedRun* run = nullptr;
  std::vector<Rank> ranks;
  std::vector<Event> events;
  /// Each column's spans, of the rank's main thread.
  std::vector<std::vector<Timeline::Span>> spans;
  /// The time that it covers.
  TimeWindow window;
  /// What is left out, and how to see it. Empty if nothing is.
  std::string omission;
};

/// It refers to `run`.
Sequence sequence_of(const RecordedRun& run);

/// For a terminal.
std::string sequence_text(const Sequence& sequence);

struct TitledSequence {
  std::string title;
  Sequence sequence;
};

/// The charts side by side, on one scale of time.
std::string sequence_svg(std::span<const TitledSequence> charts);

}  // namespace tryst
