#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "machine/machine.hpp"
#include "validate/measurements/measurements.hpp"
#include "workload/collective_call.hpp"

namespace tryst {

/// Zero if it has no parameter `size`.
Bytes size_of(const MeasuredCase& measured);

/// A measured case, as a fit sees it.
struct Row {
  const MeasuredCase* measured = nullptr;
  /// Shared by the rows that differ only in their size.
  std::string series;
  /// Shared by the series that differ only in their number of nodes.
  std::string family;
  Bytes size;
  /// Set if the case is a collective of MPI and nothing else.
  std::optional<CollectiveCall> call;
  /// What it costs to simulate, in short messages.
  std::int64_t effort = 0;
  bool is_fitted = false;
  /// In a fit. Larger jobs tell more about still larger ones.
  double weight = 1;

  /// The library chose the algorithm, and does not say which.
  bool is_undisclosed() const;
  std::string pattern() const;
};

/// More than this is not counted.
inline constexpr std::int64_t most_effort = 1'500'000;

/// By series, and within each by size. The rows refer to `cases`.
std::vector<Row> rows_of(std::span<const MeasuredCase> cases, const Machine& machine);

/// A collective's comes from the schedules of a few ranks. Other cases are run.
std::int64_t effort_of(const Row& row, const Machine& machine);

/// For when the machine's algorithms have changed.
void update_efforts(std::span<Row> rows, const Machine& machine);

/// As `spread_sample` takes them.
std::vector<std::vector<std::int64_t>> efforts_of(const std::vector<std::span<Row>>& all);

/// The runs of rows that share a series.
std::vector<std::span<Row>> series_of(std::span<Row> rows);

}  // namespace tryst
