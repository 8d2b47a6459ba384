#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocols/state/processor.hpp"

namespace tryst {

/// Who acts: a thread of a rank, its progress thread, or its NIC.
struct Actor {
  Rank rank = 0;
  Processor::Kind kind = Processor::Kind::application;
  std::uint16_t thread = 0;

  static Actor of(const Processor& processor) {
    return {processor.rank, processor.kind, processor.thread};
  }
  static Actor nic_of(Rank rank) { return {rank, Processor::Kind::nic}; }
  bool is_main() const { return kind == Processor::Kind::application && thread == 0; }

  friend auto operator<=>(const Actor&, const Actor&) = default;
};

/// "rank 3", "thread 2", "progress thread" or "NIC".
std::string name_of(const Actor& actor);

struct TimeWindow {
  Time from;
  Time until = Time::max();

  bool overlaps(Time start, Time end) const { return start <= until && end >= from; }
};

/// What happened in a run, moment by moment, on the ranks and in the window that it names.
struct Timeline {
  /// A stretch of an actor's time. A wait with several reasons is cut into a span for each.
  struct Span {
    Time start;
    Time end;
    Actor actor;
    std::uint32_t line = 0;
    Reason reason = Reason::compute;
  };

  struct Call {
    Time start;
    Time end;
    Actor actor;
    std::uint32_t line = 0;
    /// Its position in `call_texts`.
    std::uint32_t text = 0;
    /// Orders an actor's calls and flights that start at one moment.
    std::uint64_t order = 0;
    /// It is where a deadlock left the actor.
    bool is_stuck = false;
  };

  /// One packet's way from its writer to its reader.
  struct Flight {
    Time start;
    Time arrival;
    /// When the reader took it up.
    Time end;
    /// Of an envelope: when it met its receive, or Time::max() if it never did.
    Time matched;
    Time contention;
    Actor from;
    Actor to;
    std::string_view packet;
    std::string_view protocol;
    /// The part of the message's `bytes` that is in this packet.
    Bytes carried;
    Bytes bytes;
    std::uint64_t order = 0;
    Tag tag = 0;
    std::uint32_t line = 0;
    bool is_data = false;
    bool is_collective = false;
    bool is_within_node = false;

    bool is_unexpected() const { return matched > end; }
  };

  enum class Queue : std::uint8_t { posted, unexpected };

  /// A receive's or a message's time in a match queue.
  struct Stay {
    Time start;
    /// Time::max() if it never left.
    Time end;
    Rank rank = 0;
    Queue queue = Queue::posted;
  };

  struct Point {
    Time time;
    Actor actor;
    /// That of the send, if a packet leads here.
    std::uint32_t line = 0;
  };

  /// In rising order. A flight is kept if either of its ends is among them.
  std::vector<Rank> ranks;
  /// The user named the ranks, so none may be dropped.
  bool ranks_are_chosen = false;
  TimeWindow window;
  /// Ranks or time had to be dropped for size.
  bool is_thinned = false;
  /// The last moment of the whole run.
  Time end;

  /// Each in order of start.
  std::vector<Span> spans;
  std::vector<Call> calls;
  std::vector<Flight> flights;
  std::vector<Stay> stays;
  std::vector<std::string> call_texts;
  /// The corners of the critical path, over all ranks. Empty after a deadlock.
  std::vector<Point> critical_path;

  bool shows(Rank rank) const;
  std::size_t size() const { return spans.size() + calls.size() + flights.size() + stays.size(); }

  /// Keeps at most `most_events`: first by halving the ranks, then by ending the window sooner.
  void thin(std::size_t most_events);
  /// Such as "ranks 0-7 of 64, from 0 s to 1.5 ms". Empty if it has all of the run.
  std::string describe_extent(Rank ranks_in_run) const;
};

/// Reads "0-3,8" into rising ranks. Throws an InputError with no location.
std::vector<Rank> parse_ranks(std::string_view text);
/// Reads "10us..2ms", in which either end may be left out. Throws an InputError with no location.
TimeWindow parse_window(std::string_view text);

}  // namespace tryst
