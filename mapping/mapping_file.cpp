#include "mapping/mapping_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "mapping/node_list.hpp"
#include "sim/error.hpp"
#include "sim/flat_map.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::string_view mapping_banner = "# tryst mapping, format ";
constexpr std::int64_t mapping_format = 1;

void check_mapping_format(std::string_view line) {
  if (!line.starts_with(mapping_banner)) return;
  const std::string_view format = trim(line.substr(mapping_banner.size()));
  if (to_integer(format) != mapping_format) {
    throw InputError(
        fmt::format("this is a mapping of format {}, and this Tryst reads only format {}", format,
                    mapping_format));
  }
}

/// One word may be a host's name, and a rank's column would be read as a coordinate.
bool is_title(const std::vector<std::string_view>& words) {
  if (words.size() == 1) return equal_ignoring_case(words[0], "node");
  if (equal_ignoring_case(words[0], "rank")) {
    throw InputError("a mapping has no column for the rank: give only the nodes, in rank order");
  }
  return !to_real(words[0]) && !to_real(words[1]);
}

class MappingReader {
 public:
  MappingReader(std::int32_t ranks, Seating seating, const Topology& topology)
      : ranks_(ranks),
        ranks_per_node_(seating.ranks_per_node),
        topology_(topology),
        finder_(topology),
        room_(topology.node_count(), outside) {
    for (const NodeId node : seating.nodes) room_[node] = ranks_per_node_;
  }

  void read_line(std::string_view line) {
    check_mapping_format(trim(line));
    const auto words = split_words(line.substr(0, line.find('#')), " \t,;()\"");
    if (words.empty() || (placement_.empty() && is_title(words))) return;
    if (std::ssize(placement_) == ranks_) {
      throw InputError("one line too many: the job has " + counted(ranks_, "rank"));
    }
    if (placement_.empty()) width_ = words.size();
    const NodeId node = words.size() == 1 ? finder_.find(words[0]) : node_at(words);
    if (words.size() != width_) {
      throw InputError(fmt::format("expected {} as on the lines before, found {}",
                                   counted(static_cast<std::int64_t>(width_), "number"),
                                   words.size()));
    }
    const std::int32_t next_slot = enter(node);
    const bool has_slot = words.size() > topology_.shape().size();
    placement_.push_back({node, has_slot ? claim(node, words.back()) : next_slot});
  }

  Placement take() { return std::move(placement_); }

 private:
  static constexpr std::int32_t outside = -1;

  NodeId node_at(const std::vector<std::string_view>& words) const {
    const auto shape = topology_.shape();
    if (words.size() != shape.size() && words.size() != shape.size() + 1) {
      throw InputError(fmt::format("expected a node, or its coordinates in {}, but found \"{}\"",
                                   fmt::join(shape, "x"), fmt::join(words, " ")));
    }
    std::vector<std::int32_t> coordinates;
    for (std::size_t d = 0; d < shape.size(); ++d) {
      const std::int64_t value = to_integer(words[d]).value_or(-1);
      if (value < 0 || value >= shape[d]) {
        throw InputError(fmt::format("\"{}\" is not a coordinate from 0 to {} in a {} machine",
                                     words[d], shape[d] - 1, fmt::join(shape, "x")));
      }
      coordinates.push_back(static_cast<std::int32_t>(value));
    }
    const auto node = topology_.node_at(coordinates);
    if (!node) throw InputError(fmt::format("no node is at ({})", fmt::join(coordinates, ",")));
    return *node;
  }

  /// Returns how many ranks the node had before.
  std::int32_t enter(NodeId node) {
    if (room_[node] == outside) {
      throw InputError(fmt::format("rank {} is on {}, outside the allocation", placement_.size(),
                                   topology_.node_name(node)));
    }
    if (room_[node] == 0) {
      throw InputError(fmt::format("rank {} overfills {}, which has room for {} (see --ppn)",
                                   placement_.size(), topology_.node_name(node),
                                   counted(ranks_per_node_, "rank")));
    }
    return ranks_per_node_ - room_[node]--;
  }

  std::int32_t claim(NodeId node, std::string_view word) {
    const std::int64_t number = to_integer(word).value_or(-1);
    if (number < 0 || number >= ranks_per_node_) {
      throw InputError(
          fmt::format("\"{}\" is not a slot from 0 to {} (see --ppn)", word, ranks_per_node_ - 1));
    }
    const auto slot = static_cast<std::int32_t>(number);
    if (const std::size_t* holder = holders_.find(pair_key(node, slot))) {
      throw InputError(fmt::format("ranks {} and {} both have slot {} of {}", *holder,
                                   placement_.size(), slot, topology_.node_name(node)));
    }
    holders_[pair_key(node, slot)] = placement_.size();
    return slot;
  }

  std::int32_t ranks_;
  std::int32_t ranks_per_node_;
  const Topology& topology_;
  NodeFinder finder_;
  std::vector<std::int32_t> room_;
  FlatMap<std::size_t> holders_;
  std::size_t width_ = 0;
  Placement placement_;
};

}  // namespace

Placement parse_mapping(std::string_view text, const std::string& file, std::int32_t ranks,
                        Seating seating, const Topology& topology) {
  MappingReader reader(ranks, seating, topology);
  Location where{file};
  for (const std::string_view line : split_lines(text)) {
    ++where.line;
    located(where, [&] { reader.read_line(line); });
  }
  Placement placement = reader.take();
  if (std::ssize(placement) < ranks) {
    throw InputError(where, fmt::format("the file ends with no line for rank {}: the job has {}",
                                        placement.size(), counted(ranks, "rank")));
  }
  return placement;
}

std::string format_coordinates(Seat seat, const Topology& topology) {
  return fmt::format("{} {}", fmt::join(topology.coordinates(seat.node), " "), seat.slot);
}

std::string format_mapping(const Placement& placement, const Topology& topology) {
  Placement in_order = placement;
  renumber_slots(in_order);
  const bool needs_slots = in_order != placement;
  std::string text = fmt::format("{}{}\n", mapping_banner, mapping_format);
  for (const Seat& seat : placement) {
    text += needs_slots ? format_coordinates(seat, topology) : std::to_string(seat.node);
    text += '\n';
  }
  return text;
}

}  // namespace tryst
