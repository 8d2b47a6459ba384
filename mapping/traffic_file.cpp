#include "mapping/traffic_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "sim/cells.hpp"
#include "sim/error.hpp"
#include "sim/matrix_market.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::int32_t most_matrix_ranks = 1 << 24;

/// A spreadsheet's #N/A or #REF! is a mistake in a row of data.
bool is_comment(std::string_view first_cell) {
  const bool is_error =
      first_cell == "#N/A" || first_cell == "#NAME?" ||
      (first_cell.ends_with('!') && first_cell.find(' ') == std::string_view::npos);
  return first_cell.starts_with('%') || (first_cell.starts_with('#') && !is_error);
}

/// A title or a header, as opposed to a row of data with a mistake in it.
bool is_heading(const Cells& cells) {
  const auto is_number = [](std::string_view cell) { return to_real(cell).has_value(); };
  return !is_number(cells[0]) && 2 * std::ranges::count_if(cells, is_number) <= std::ssize(cells);
}

bool mentions(std::string_view heading, std::string_view words) {
  const std::string lower = to_lower(heading);
  const Cells used = split_words(lower, " _-.()[]/");
  const Cells wanted = split_words(words);
  return std::ranges::find_first_of(used, wanted) != used.end();
}

struct TrafficColumns {
  /// Of the source, the destination and the bytes.
  std::array<std::size_t, 3> positions{0, 1, 2};
  bool named = false;
};

std::optional<std::size_t> find_column(const Cells& header, std::string_view words) {
  for (const std::string_view word : split_words(words)) {
    for (std::size_t i = 0; i < header.size(); ++i) {
      if (mentions(header[i], word) && !mentions(header[i], "hop node host")) return i;
    }
  }
  return std::nullopt;
}

TrafficColumns columns_of(const Cells& header) {
  const std::array found{find_column(header, "source src sender from"),
                         find_column(header, "destination dest dst receiver target to"),
                         find_column(header, "bytes total size volume traffic weight")};
  TrafficColumns columns;
  columns.named = std::ranges::count(found, std::optional<std::size_t>()) == 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!columns.named && found[i].value_or(i) != i) {
      throw InputError("name the columns source, destination and bytes");
    }
    columns.positions[i] = found[i].value_or(i);
  }
  const std::string_view sizes = header[columns.positions[2]];
  if (mentions(sizes,
               "kb mb gb kib mib gib bits kbytes mbytes gbytes kilobytes megabytes gigabytes "
               "avg average mean min max") ||
      (mentions(sizes, "count messages msgs calls") && !mentions(sizes, "byte bytes"))) {
    throw InputError(fmt::format("the column \"{}\" must be each pair's total, in bytes", sizes));
  }
  return columns;
}

std::int32_t rank_in(std::string_view cell) {
  const auto rank = to_real(cell);
  if (!rank || *rank < 0 || *rank >= most_matrix_ranks || *rank != std::floor(*rank)) {
    throw InputError(fmt::format("\"{}\" is not a rank from 0 to {}", cell, most_matrix_ranks - 1));
  }
  return static_cast<std::int32_t>(*rank);
}

Bytes bytes_in(double number) {
  if (number < 0) throw InputError(fmt::format("a rank cannot send {} bytes", number));
  return Bytes::rounded(number);
}

Bytes bytes_in(std::string_view cell) {
  if (const auto exact = to_integer(cell); exact && *exact >= 0) return Bytes(*exact);
  const std::size_t mark = cell.find_first_of(".,");
  if (mark <= 3 && cell.size() == mark + 4 && to_integer(cell.substr(mark + 1))) {
    throw InputError(fmt::format("\"{}\" is ambiguous: write bytes with no grouping mark", cell));
  }
  const auto number = to_real(cell);
  return number ? bytes_in(*number) : parse_bytes(cell);
}

class TrafficRows {
 public:
  explicit TrafficRows(const std::string& file) : where_{file} {}

  TrafficMatrix read(std::string_view text) {
    for (const std::string_view row : split_lines(text)) {
      ++where_.line;
      located(where_, [&] { read_row(row); });
    }
    if (width_ == 0)
      throw InputError({where_.file}, "it has no rows of source, destination and bytes");
    return std::move(counter_).finish();
  }

 private:
  void read_row(std::string_view row) {
    const Cells cells = split_cells(row);
    if (cells.empty() || is_comment(cells[0])) return;
    if (width_ == 0 && is_heading(cells)) {
      heading_ = cells;
      return;
    }
    if (width_ == 0) start_data(cells.size());
    if (columns_.named
            ? cells.size() <= std::ranges::max(columns_.positions) || cells.size() > width_
            : cells.size() != width_) {
      throw InputError(fmt::format("expected {} columns, found {}", width_, cells.size()));
    }
    const auto [source, destination, bytes] = columns_.positions;
    counter_.add(rank_in(cells[source]), rank_in(cells[destination]), bytes_in(cells[bytes]));
  }

  void start_data(std::size_t width) {
    if (width >= 3 && heading_.size() >= width) columns_ = columns_of(heading_);
    // ALCF's rows have the hops as a fourth column.
    if (!columns_.named && (width < 3 || width > 4)) {
      throw InputError(fmt::format("expected source, destination and bytes, found {}",
                                   counted(static_cast<std::int64_t>(width), "column")));
    }
    width_ = columns_.named ? heading_.size() : width;
  }

  Location where_;
  Cells heading_;
  TrafficColumns columns_;
  std::size_t width_ = 0;
  TrafficCounter counter_;
};

TrafficMatrix traffic_of(const SparseMatrix& matrix, const std::string& file) {
  if (matrix.rows != matrix.columns || matrix.rows > most_matrix_ranks) {
    throw InputError({file},
                     fmt::format("a traffic matrix is square, with at most {}; this is {}x{}",
                                 counted(most_matrix_ranks, "row"), matrix.rows, matrix.columns));
  }
  TrafficCounter counter;
  for (const SparseMatrix::Entry& entry : matrix.entries) {
    try {
      counter.add(entry.row, entry.column, bytes_in(entry.value));
    } catch (const InputError& error) {
      throw InputError({file, entry.line}, error.what());
    }
  }
  return std::move(counter).finish(matrix.rows);
}

}  // namespace

TrafficMatrix parse_traffic(std::string_view text, const std::string& file) {
  return is_matrix_market(text) ? traffic_of(parse_matrix_market(text, file), file)
                                : TrafficRows(file).read(text);
}

std::string format_traffic(const TrafficMatrix& traffic) {
  std::string text = "source,destination,bytes\n";
  for (const auto& [source, destination, bytes] : traffic.entries) {
    fmt::format_to(back_inserter(text), "{},{},{}\n", source, destination, bytes.count());
  }
  return text;
}

}  // namespace tryst
