#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validate/calibration/unknowns.hpp"
#include "validate/fitting/costs/posterior.hpp"
#include "validate/fitting/rows/rows.hpp"

// What a fit to whole jobs determines, and what it believes beforehand.
namespace tryst {

enum class Way : std::uint8_t { within_node, between_nodes };

struct JobCost {
  Unknown unknown;
  Prior prior;
  Way way = Way::within_node;
  /// Two ranks alone can show it.
  bool shows_in_pairs = false;
  /// It is that of a resource which ranks share.
  bool is_shared = false;
  /// Many machines lack it, so it is kept only if the rows demand it.
  bool is_optional = false;
};

/// A key with a few likely values, which ascend.
struct JobChoice {
  std::string_view key;
  std::vector<std::string> values;
  /// The one to start from.
  std::string value;
  Way way = Way::within_node;
  bool shows_in_pairs = false;
  /// Whole jobs try only those so many places from the present one.
  std::ptrdiff_t reach = 2;
  /// Other costs can make up for a wrong value, so each value needs a fit of its own.
  bool is_masked = false;
  /// The values are not amounts, and each is tried.
  bool is_unordered = false;
};

/// By `--set` or `--env`. No fit changes such a value.
bool is_forced(const Machine& machine, std::string_view key);
/// The default preset's values are a textbook's, and say nothing of the measured machine.
bool is_given(const Machine& machine, std::string_view key);
std::string present_value(Machine machine, std::string_view key);
/// The machine's own value stands in for the usual one, and counts for more unless it is a guess.
Prior prior_of(const Machine& machine, const Unknown& unknown, bool is_shared);
std::vector<std::string> doublings(Bytes least, Bytes most);

/// Those that `machine` has, and that some of `rows` depends on.
std::vector<JobCost> job_costs(const Machine& machine, std::span<const Row> rows);
std::vector<JobChoice> job_choices(const Machine& machine, std::span<const Row> rows);

}  // namespace tryst
