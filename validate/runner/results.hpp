#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "hardware/core_layout.hpp"
#include "runner/matches.hpp"
#include "sim/error.hpp"
#include "sim/noise/detours.hpp"

namespace tryst {

/// Where a rank really ran.
struct Site {
  std::string host;
  std::int16_t socket = 0;
  std::int16_t numa = 0;
  /// Those of the computer, which several hosts may share.
  std::int32_t cores = 1;
  /// The computer has more ranks than cores that they may use.
  bool is_oversubscribed = false;
  /// These two only if the runner has bound the rank.
  std::int32_t core = -1;
  std::int16_t cache = 0;

  bool is_bound() const { return core >= 0; }
};

/// Numbers the hosts in order of first appearance.
std::vector<Locality> localities_of(std::span<const Site> sites);

/// From the common start to the last rank's finish.
struct Sample {
  int round = 0;
  Time time;
};

/// When an operation returned, from the common start.
struct Return {
  std::uint32_t line = 0;
  Time time;
};

/// How many of each rank's returns are kept, from the first.
constexpr std::size_t most_returns(Rank ranks) { return 20 + 20'000 / ranks; }

struct CaseResult {
  std::vector<Sample> samples;
  /// The script's course changes from run to run, so its interpretation is part of the times.
  bool is_interpreted = false;
  /// For each rank, if the case wants them.
  std::vector<std::vector<ReceivedMessage>> matches;
  /// For each rank, if the plan wants them.
  std::vector<std::vector<Return>> returns;
};

struct Results {
  /// Such as "Open MPI v4.1.4".
  std::string library;
  /// For each rank.
  std::vector<Site> sites;
  /// In the order of the plan.
  std::vector<CaseResult> cases;
  /// If the plan has a probe: those of each rank, one span after another.
  std::vector<Detour> detours;
  /// That of rank 0, in a job that calibrates.
  std::optional<NodeShape> node;
};

/// Rank 0 prints the results as they come, a short line for each of these. A launcher's own output
/// may stand between the lines, and before the text of each.
namespace record {

struct Start {
  std::string library;
  Rank ranks = 0;
};

/// Asks for a line of the plan on standard input. An empty line ends it.
struct More {};

/// The plan has been read.
struct Cases {
  std::size_t count = 0;
};

struct Turn {
  std::size_t index = 0;
  int round = 0;
  std::vector<Time> times;
  bool is_interpreted = false;
};

struct Matched {
  std::size_t index = 0;
  Rank rank = 0;
  ReceivedMessage match;
};

struct Returned {
  std::size_t index = 0;
  Rank rank = 0;
  Return what;
};

struct End {};

}  // namespace record

using Record = std::variant<record::Start, record::More, record::Cases, Site, record::Turn,
                            record::Matched, record::Returned, Detour, NodeShape, record::End>;

std::string format_record(const Record& record);

bool holds_record(std::string_view line);

/// Throws an InputError with no location.
Record parse_record(std::string_view line);

/// Throws an InputError with no location if the record does not fit those before it.
void add_record(Results& results, const Record& record);

}  // namespace tryst
