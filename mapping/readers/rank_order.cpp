#include <algorithm>
#include <filesystem>
#include <optional>

#include <fmt/format.h>

#include "mapping/launcher_file.hpp"
#include "mapping/readers/readers.hpp"
#include "sim/text.hpp"

namespace tryst::mapping_readers {
namespace {

struct RankRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// "5" or "0-3"
std::optional<RankRange> rank_range(std::string_view cell) {
  constexpr std::int64_t most = std::int64_t{1} << 31;
  const auto first = to_integer(cell.substr(0, cell.find('-')));
  const auto last = to_integer(cell.substr(cell.find('-') + 1));
  if (!first || !last || *last < *first || *last > most) return std::nullopt;
  return RankRange{*first, *last};
}

}  // namespace

/// One number a line, or a line for each rank, would as well be the node of each rank. Only the
/// file's name can then tell.
bool is_rank_order(const Source& source) {
  const std::string name = to_lower(std::filesystem::path(source.file).filename().string());
  if (name.starts_with("mpich_rank_order")) return true;
  if (std::ssize(source.lines) >= source.book.ranks()) return false;

  std::vector<RankRange> ranges;
  for (const Line& line : source.lines) {
    const auto cells = cells_of(line.text);
    if (cells.size() > 1 && line.text.find_first_of(",;") == std::string_view::npos) return false;
    for (const std::string_view cell : cells) {
      const auto range = rank_range(cell);
      if (!range) return false;
      ranges.push_back(*range);
    }
  }
  std::ranges::sort(ranges, {}, &RankRange::first);
  std::int64_t listed = 0;
  for (const auto [first, last] : ranges) {
    if (first != listed) return false;
    listed = last + 1;
  }
  return listed > std::ssize(source.lines);
}

Placement read_rank_order(Source& source) {
  const Seating seating{source.launched_nodes(), source.ranks_per_node};
  std::int64_t taken = 0;
  return source.seat_by_line([&](std::string_view line) {
    for (const std::string_view cell : cells_of(line)) {
      const auto range = rank_range(cell);
      if (!range)
        throw InputError(fmt::format("\"{}\" is not a rank or a range such as 0-3", cell));
      for (std::int64_t rank = range->first; rank <= range->last; ++rank) {
        if (taken == source.book.ranks()) {
          throw InputError(fmt::format("it lists more than the job's {}", counted(taken, "rank")));
        }
        const Seat seat = seating[taken++];
        source.book.seat(rank, seat.node, std::to_string(seat.slot));
      }
    }
  });
}

}  // namespace tryst::mapping_readers
