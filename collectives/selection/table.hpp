#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "collectives/registry/registry.hpp"
#include "sim/error.hpp"

namespace tryst::coll {

/// What the conditions of a rule look at. All ranks of a call agree on it.
struct Case {
  Rank ranks = 0;
  /// The vector, or the mean block.
  Bytes size;
  /// `size` for each rank.
  Bytes total;
  /// One element for each rank.
  Bytes element_total;

  friend bool operator==(const Case&, const Case&) = default;
};

struct Condition {
  enum class Subject : std::uint8_t { ranks, size, total, element_total, power_of_two };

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

inline constexpr std::size_t most_rules = 100'000;

/// One line of a table. Throws an InputError with no location.
Rule parse_rule(std::string_view text, const Location& where);

inline constexpr std::string_view open_mpi_5_table = "openmpi5";

/// "mpich", "openmpi", "openmpi3" or "openmpi5". Each covers every call.
std::optional<Table> built_in_table(std::string_view name);
bool is_built_in(const Rule& rule);

/// The rules of a file, followed by those that it extends. Throws InputError.
Table parse_table(std::string_view text, const std::string& file);

}  // namespace tryst::coll
