#include "mapping/traffic_files/dense_traffic.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/formats/cells.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// From 0 or from 1.
bool counts_up(std::span<const std::string_view> cells) {
  const double first = cells.empty() ? -1 : to_real(cells.front()).value_or(-1);
  double next = first;
  return (first == 0 || first == 1) &&
         std::ranges::all_of(cells, [&](std::string_view cell) { return to_real(cell) == next++; });
}

/// By the table's shape alone.
std::optional<DenseLayout> square_of(std::span<const TableRow> rows) {
  const Cells top = split_cells(rows.front().text);
  const std::size_t width = split_cells(rows.back().text).size();
  const bool has_corner = !to_real(top.front()) && counts_up(std::span(top).subspan(1));
  if (has_corner && top.size() == width && rows.size() == width)
    return DenseLayout{width - 1, 1, 1};
  if (counts_up(top) && rows.size() == top.size() + 1 && width - top.size() <= 1)
    return DenseLayout{top.size(), 1, width - top.size()};
  if (rows.size() == width && top.size() == width) return DenseLayout{width};
  return std::nullopt;
}

bool has_empty_diagonal(std::span<const TableRow> rows, const DenseLayout& layout) {
  std::size_t column = layout.first_column;
  for (const TableRow& row : rows.subspan(layout.first_row)) {
    const Cells cells = split_cells(row.text);
    if (column >= cells.size() || to_real(cells[column]) != 0) return false;
    ++column;
  }
  return true;
}

/// In the columns that would be the source and the destination.
double largest_rank(std::span<const TableRow> rows) {
  double largest = 0;
  for (const TableRow& row : rows) {
    Cells cells = split_cells(row.text);
    cells.resize(2);
    for (const std::string_view cell : cells)
      largest = std::max(largest, to_real(cell).value_or(0));
  }
  return largest;
}

/// A list of pairs leaves few ranks unnamed.
bool suits_pairs(std::span<const TableRow> rows) {
  return largest_rank(rows) < 2 * static_cast<double>(rows.size());
}

/// One that has lost a row or a column, and with that has the width of a list of pairs.
bool is_cut_square(std::span<const TableRow> rows, std::size_t width) {
  const std::size_t side = std::min(rows.size(), width);
  return side >= 3 && std::max(rows.size(), width) == side + 1 &&
         has_empty_diagonal(rows.first(side), {side}) && !suits_pairs(rows);
}

}  // namespace

std::optional<DenseLayout> dense_layout_of(std::span<const TableRow> rows, const std::string& file,
                                           std::vector<std::string>& warnings) {
  // So few rows among more ranks than this are less likely than a matrix of so many bytes.
  constexpr double most_likely_ranks = 1024;
  const std::optional<DenseLayout> square = square_of(rows);
  const std::size_t width = split_cells(rows.front().text).size();
  if (!square && is_cut_square(rows, width)) {
    throw InputError(
        {file}, fmt::format("it looks like a matrix of ranks by ranks, but has {} rows of {} cells",
                            rows.size(), width));
  }
  if (!square || square->ranks < 2) return std::nullopt;
  if (width < 3 || width > 4 || square->first_column > 0) return square;

  // A matrix has no bytes from a rank to itself.
  const bool suits_matrix = has_empty_diagonal(rows, *square);
  if (suits_matrix != suits_pairs(rows)) return suits_matrix ? square : std::nullopt;

  const std::string remedy =
      "put the header source,destination,bytes above pairs, or number a matrix's rows and columns";
  if (largest_rank(rows) >= most_likely_ranks) {
    throw InputError({file},
                     "it is ambiguous, as it may be a matrix of ranks by ranks or rows of "
                     "source, destination and bytes: " +
                         remedy);
  }
  warnings.push_back(fmt::format(
      "{} is read as rows of source, destination and bytes, but may be a matrix of ranks by "
      "ranks: {}.",
      file, remedy));
  return std::nullopt;
}

}  // namespace tryst
