#include <optional>

#include <fmt/format.h>

#include "mapping/readers/readers.hpp"
#include "sim/text.hpp"

namespace tryst::mapping_readers {
namespace {

struct RankColumns {
  std::size_t first_row = 0;
  std::size_t count = 2;
  std::size_t rank = 0;
  std::optional<std::size_t> node = 1;
  std::optional<std::size_t> slot;
  std::optional<std::size_t> core;
};

std::optional<std::size_t> column_named(const std::vector<std::string_view>& header,
                                        std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    for (std::size_t i = 0; i < header.size(); ++i) {
      if (equal_ignoring_case(header[i], name)) return i;
    }
  }
  return std::nullopt;
}

/// `srun --label hostname` puts a colon after the rank.
std::optional<std::int64_t> rank_in(std::string_view cell) {
  return to_integer(cell.substr(0, cell.size() - (cell.ends_with(':') ? 1 : 0)));
}

/// By the line above the first row. Without a header, only a name tells a node from a coordinate.
std::optional<RankColumns> rank_columns(const Source& source) {
  for (std::size_t row = 0; row < source.lines.size(); ++row) {
    const auto cells = cells_of(source.lines[row].text);
    if (cells.size() == 2 && rank_in(cells[0]) && !to_real(cells[1])) return RankColumns{row};
    if (rank_in(cells[0])) break;
    const auto rank = column_named(cells, {"rank", "mpi_rank", "task"});
    const auto node = column_named(cells, {"node", "host", "hostname", "nid", "allocation"});
    // A title may speak of ranks and nodes too, but no rows of its width follow.
    const bool heads_rows = node && row + 1 < source.lines.size() &&
                            cells_of(source.lines[row + 1].text).size() == cells.size();
    const bool heads_numbers = rank == 0 && row + 1 < source.lines.size() &&
                               to_real(cells_of(source.lines[row + 1].text)[0]);
    if (!rank || (!heads_rows && !heads_numbers)) continue;
    return RankColumns{row + 1,
                       cells.size(),
                       *rank,
                       node,
                       column_named(cells, {"slot"}),
                       column_named(cells, {"core"})};
  }
  return std::nullopt;
}

}  // namespace

bool is_rank_table(const Source& source) { return rank_columns(source).has_value(); }

Placement read_rank_table(Source& source) {
  const RankColumns columns = rank_columns(source).value();
  if (!columns.node) {
    throw InputError({source.file, source.lines[columns.first_row - 1].number},
                     "beside the column of ranks, a mapping needs one named node or host");
  }
  std::vector<std::int64_t> cores(source.book.ranks());
  const auto read_row = [&, node = *columns.node](std::string_view line) {
    const auto cells = cells_of(line);
    if (cells.size() != columns.count) {
      throw InputError(fmt::format("expected {} columns, found {}", columns.count, cells.size()));
    }
    const auto rank = rank_in(cells[columns.rank]);
    if (!rank) throw InputError(fmt::format("\"{}\" is not a rank", cells[columns.rank]));
    source.book.seat(*rank, source.finder.find(cells[node]),
                     columns.slot ? std::optional(cells[*columns.slot]) : std::nullopt);
    if (!columns.core) return;
    const auto core = to_integer(cells[*columns.core]);
    if (!core) throw InputError(fmt::format("\"{}\" is not a core", cells[*columns.core]));
    cores[*rank] = *core;
  };
  Placement placement = source.seat_by_line(read_row, columns.first_row);
  if (!columns.core) return placement;
  if (const auto obstacle = seat_on_cores(source, placement, cores))
    throw InputError({source.file}, *obstacle);
  return placement;
}

}  // namespace tryst::mapping_readers
