#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mapping/node_list.hpp"
#include "mapping/readers/readers.hpp"
#include "sim/text.hpp"

namespace tryst::mapping_readers {
namespace {

using Cells = std::vector<std::string_view>;

class NodeLineReader {
 public:
  explicit NodeLineReader(Source& source)
      : source_(&source),
        ends_with_host_(!source.lines.empty() && !to_real(cells_of(source.lines.back().text)[0])) {}

  void read_line(std::string_view line) {
    const Cells cells = cells_of(line);
    if (source_->book.is_empty() && is_title(cells)) return;
    const bool names_hosts = !to_real(cells[0]);
    const std::size_t width = names_hosts ? 1 : cells.size();
    if (source_->book.is_empty()) width_ = width;
    if (names_hosts) {
      seat_on_hosts(cells.size() == 1 ? cells[0] : line);
    } else if (width == 1) {
      source_->book.seat_next(source_->finder.find(cells[0]));
    } else {
      const bool has_slot = width > source_->topology.shape().size();
      source_->book.seat_next(node_at(cells),
                              has_slot ? std::optional(cells.back()) : std::nullopt);
    }
    if (width != width_) {
      throw InputError(fmt::format("expected {} as on the lines before, found {}",
                                   counted(static_cast<std::int64_t>(width_), "number"), width));
    }
  }

 private:
  /// One word may be a host's name, and several may be a list of them.
  bool is_title(const Cells& cells) const {
    const auto is_plain_word = [&](std::string_view cell) {
      return cell.find_first_of("0123456789=") == std::string_view::npos &&
             !source_->finder.knows(cell);
    };
    if (cells.size() == 1) {
      const std::string word = to_lower(cells[0]);
      return (word == "node" || word == "host" || word == "hostname") && is_plain_word(cells[0]);
    }
    if (to_real(cells[0]) || to_real(cells[1])) return false;
    return !ends_with_host_ || is_plain_word(cells[0]);
  }

  void seat_on_hosts(std::string_view line) {
    for (const auto& [name, processes] : hosts_on_line(line, source_->finder)) {
      const NodeId node = source_->finder.find(name);
      has_counts_ = has_counts_ || processes.has_value();
      for (std::int64_t left = processes.value_or(1); left > 0; --left) {
        if (has_counts_ && source_->book.is_full()) break;
        source_->book.seat_next(node);
      }
    }
  }

  NodeId node_at(const Cells& cells) const {
    const auto shape = source_->topology.shape();
    if (cells.size() != shape.size() && cells.size() != shape.size() + 1) {
      throw InputError(fmt::format("expected a node, or its coordinates in {}, but found \"{}\"",
                                   fmt::join(shape, "x"), fmt::join(cells, " ")));
    }
    std::vector<std::int32_t> coordinates;
    for (std::size_t d = 0; d < shape.size(); ++d) {
      const std::int64_t value = to_integer(cells[d]).value_or(-1);
      if (value < 0 || value >= shape[d]) {
        throw InputError(fmt::format("\"{}\" is not a coordinate from 0 to {} in a {} machine",
                                     cells[d], shape[d] - 1, fmt::join(shape, "x")));
      }
      coordinates.push_back(static_cast<std::int32_t>(value));
    }
    const auto node = source_->topology.node_at(coordinates);
    if (!node) throw InputError(fmt::format("no node is at ({})", fmt::join(coordinates, ",")));
    return *node;
  }

  Source* source_;
  bool ends_with_host_;
  /// Then it lists slots, which may be spare, and not ranks.
  bool has_counts_ = false;
  std::size_t width_ = 0;
};

}  // namespace

Placement read_node_lines(Source& source) {
  NodeLineReader reader(source);
  return source.seat_by_line([&](std::string_view line) { reader.read_line(line); });
}

}  // namespace tryst::mapping_readers
