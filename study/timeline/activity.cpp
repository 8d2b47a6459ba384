#include "study/timeline/activity.hpp"

#include <algorithm>
#include <functional>

namespace tryst {

Activity::Activity(Rank ranks)
    : ranks_(ranks), ranks_per_row_((ranks + most_rows - 1) / most_rows) {}

void Activity::add(Rank rank, std::size_t measure, Time start, Time end) {
  if (end <= start) return;
  const auto column_at = [this](Time time) { return static_cast<std::size_t>(time / width_); };
  while (column_at(end - 1_ps) >= most_columns) widen();
  while (columns_.size() <= column_at(end - 1_ps)) columns_.emplace_back(rows());

  for (std::size_t column = column_at(start); start < end; ++column) {
    const Time into_column = start - width_ * static_cast<std::int64_t>(column);
    const Time part = std::min(end - start, width_ - into_column);
    columns_[column][rank / ranks_per_row_][measure] += static_cast<double>(part.count());
    start += part;
  }
}

void Activity::widen() {
  width_ = width_ * 2;
  for (std::size_t column = 1; column < columns_.size(); ++column) {
    std::vector<Cell>& merged = columns_[column / 2];
    if (column % 2 == 0) {
      merged.swap(columns_[column]);
      continue;
    }
    for (std::size_t row = 0; row < merged.size(); ++row) {
      std::ranges::transform(merged[row], columns_[column][row], merged[row].begin(), std::plus());
    }
  }
  columns_.resize((columns_.size() + 1) / 2);
}

double Activity::mean(std::size_t row, std::size_t column, std::size_t measure) const {
  return columns_[column][row][measure] / static_cast<double>(width_.count()) / ranks_in(row);
}

}  // namespace tryst
