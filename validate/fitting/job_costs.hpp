#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "validate/calibration/unknowns.hpp"
#include "validate/fitting/posterior.hpp"
#include "validate/fitting/rows.hpp"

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
};

/// By `--set` or `--env`. No fit changes such a value.
bool is_forced(const Machine& machine, std::string_view key);

/// Those that `machine` has, and that some of `rows` depends on.
std::vector<JobCost> job_costs(const Machine& machine, std::span<const Row> rows);
std::vector<JobChoice> job_choices(const Machine& machine, std::span<const Row> rows);

}  // namespace tryst
