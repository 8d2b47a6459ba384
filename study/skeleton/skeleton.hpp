#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "study/scenario.hpp"

namespace tryst {

struct SkeletonRequest {
  /// Of one program, each on another number of ranks, in any order.
  std::vector<std::string> traces;
  /// The pattern's name, for messages.
  std::string file;
  /// Where the check runs. Its workload, parameters and ranks are not used.
  ScenarioRequest scenario;
};

/// A pattern for any number of ranks that behaves as a traced program does.
struct Skeleton {
  struct Source {
    std::string trace;
    Rank ranks = 0;
    std::vector<Rank> grid;
  };

  /// A simulation on as many ranks as the largest trace has.
  struct Totals {
    std::int64_t messages = 0;
    Bytes bytes;
    Time time;
  };

  /// Traffic of the largest trace that has no structure. The shares are of the calls that send, and
  /// of the bytes given to them.
  struct Omission {
    std::string site;
    double share_of_calls = 0;
    double share_of_bytes = 0;
  };

  std::string lua;
  /// The largest last.
  std::vector<Source> sources;
  /// In the largest trace. None if it has no main loop.
  std::optional<std::int64_t> steps;
  /// Most bytes first.
  std::vector<Omission> omissions;

  std::string machine;
  Totals replayed;
  /// By a skeleton that has not seen the largest trace. None if that one cannot run.
  std::optional<Totals> predicted;
  /// By `lua`, which has seen all.
  Totals fitted;
  std::vector<std::string> warnings;
};

/// Throws InputError, or DeadlockError if the largest trace cannot be replayed.
Skeleton make_skeleton(const SkeletonRequest& request);

}  // namespace tryst
