#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "study/timeline/timeline.hpp"

namespace tryst {

/// A whole run in a grid of fixed size: groups of consecutive ranks by slices of time. The slices
/// widen as the run goes on.
class Activity {
 public:
  static constexpr Rank most_rows = 128;
  static constexpr std::size_t most_columns = 512;

  explicit Activity(Rank ranks);

  void add(const Timeline::Span& span) {
    add(span.actor.rank, static_cast<std::size_t>(span.reason), span.start, span.end);
  }
  void add(const Timeline::Stay& stay) {
    add(stay.rank, measure_of(stay.queue), stay.start, stay.end);
  }

  Rank ranks_per_row() const { return ranks_per_row_; }
  Rank ranks_in(std::size_t row) const {
    return std::min(ranks_per_row_, ranks_ - static_cast<Rank>(row) * ranks_per_row_);
  }
  std::size_t rows() const { return (ranks_ + ranks_per_row_ - 1) / ranks_per_row_; }
  std::size_t columns() const { return columns_.size(); }
  Time column_width() const { return width_; }

  /// The fraction of the cell's time that its ranks gave to `reason`.
  double share(std::size_t row, std::size_t column, Reason reason) const {
    return mean(row, column, static_cast<std::size_t>(reason));
  }
  /// The queue's mean depth, over the cell's time and ranks.
  double depth(std::size_t row, std::size_t column, Timeline::Queue queue) const {
    return mean(row, column, measure_of(queue));
  }

 private:
  /// Picoseconds, for each reason and then each queue.
  using Cell = std::array<double, all_reasons.size() + 2>;

  static std::size_t measure_of(Timeline::Queue queue) {
    return all_reasons.size() + static_cast<std::size_t>(queue);
  }
  void add(Rank rank, std::size_t measure, Time start, Time end);
  void widen();
  double mean(std::size_t row, std::size_t column, std::size_t measure) const;

  Rank ranks_;
  Rank ranks_per_row_;
  Time width_ = 1_ns;
  std::vector<std::vector<Cell>> columns_;
};

}  // namespace tryst
