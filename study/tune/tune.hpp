#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "collectives/selection/variant.hpp"
#include "sim/budget.hpp"
#include "study/scenario.hpp"

namespace tryst {

struct TuneRequest {
  std::vector<std::string> collectives;
  /// Without a workload.
  ScenarioRequest scenario;
  /// Empty leaves the count to the scenario.
  std::vector<std::int64_t> rank_counts;
  /// Empty stands for the parameter `size` if that is given, and otherwise for 8 B to 2 MiB.
  std::vector<Bytes> sizes;
  std::vector<int> radices{2, 3, 4, 8, 16};
  /// Tried besides each algorithm's own.
  std::vector<Bytes> segments{16_KiB, 128_KiB};
  /// Tries only what this library offers, against its own defaults.
  std::optional<coll::Library> library;
  /// Without these, the library's algorithms that would break other programs are left out.
  std::set<coll::Assumption> assumed;
  Budget budget;
  /// A folder to keep the runs in. If empty, there is one only until the tuning is complete.
  std::string journal;
};

enum class Standing : std::uint8_t {
  timed,
  /// It is known to be slower than another.
  dropped,
  /// Not yet, or the budget has ended.
  untried,
};

struct Trial {
  coll::Variant variant;
  Standing standing = Standing::untried;
  /// Unless it is timed, the least that it could take.
  Time time;
  /// As forecast.
  std::int64_t messages = 0;
  /// What ran: another algorithm for the default, and after a fall-back.
  std::string ran;
  bool fell_back = false;
};

struct TuneCase {
  CollectiveKind kind = CollectiveKind::barrier;
  Rank ranks = 0;
  Bytes size;
  Trial standard;
  /// Once ranked: fastest first, and the untried last.
  std::vector<Trial> trials;

  void rank_trials();
  /// The default, unless a trial is faster.
  const Trial& winner() const;
};

struct Tuning {
  std::string machine;
  /// The table that made the default choices.
  std::string selection;
  /// By collective, ranks and size.
  std::vector<TuneCase> cases;
  /// Those whose default the budget left untried.
  std::vector<TuneCase> untried_cases;
  std::set<std::string> warnings;
  /// The algorithms that each assumption would add.
  std::map<coll::Assumption, std::set<std::string_view>> withheld;
  /// As `vendor_library` gives it.
  std::string vendor;
  /// One for each rank count.
  std::vector<Scenario> scenarios;
  /// Those that were read for the scenarios.
  std::set<std::string> files;
  /// Its folder, or empty if none can be kept.
  std::string journal;

  const Scenario& scenario_with(Rank ranks) const;
  /// Counts the defaults too.
  std::int64_t count(Standing standing) const;
};

/// The name of the machine's library, if that is the one to tune and no variable is known that
/// chooses its algorithms. Otherwise empty.
std::string vendor_library(const TuneRequest& request);

/// What the request asks for. These throw InputError.
DataPath path_to_tune(const TuneRequest& request);
std::set<Bytes> sizes_to_tune(const TuneRequest& request, CollectiveKind kind);
/// One for each rank count.
std::vector<Scenario> scenarios_to_tune(const TuneRequest& request, CollectiveKind kind);

/// The cases and their trials, all untried. Throws InputError.
Tuning plan_tuning(const TuneRequest& request);

/// The run of one trial.
Scenario scenario_of(const Tuning& tuning, const TuneCase& tuned, const coll::Variant& variant);

}  // namespace tryst
