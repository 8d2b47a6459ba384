#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "collectives/registry.hpp"
#include "sim/error.hpp"

namespace tryst::coll {

/// What the conditions of a rule look at. All ranks of a call agree on it.
struct Case {
  Rank ranks = 0;
  /// The vector, or the mean block.
  Bytes size;
  /// `size` for each rank.
  Bytes total;

  friend bool operator==(const Case&, const Case&) = default;
};

struct Condition {
  enum class Subject : std::uint8_t { ranks, size, total, power_of_two };

  Subject subject = Subject::ranks;
  std::int64_t least = 0;
  std::int64_t most = 0;

  bool holds(const Case& call) const;
};

struct Rule {
  const Algorithm* algorithm = nullptr;
  int radix = 0;
  Bytes segment;
  std::vector<Condition> conditions;
  Location where;
  /// The rule as written.
  std::string text;

  bool matches(const Case& call) const;
};

/// Rules in order: the first that matches a call decides.
using Table = std::vector<Rule>;

/// "mpich", "openmpi" or a file, followed by the rules that it extends. It covers every call.
/// Throws InputError.
Table load_table(const std::string& name);

}  // namespace tryst::coll
