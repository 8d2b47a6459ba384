#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "mapping/readers/readers.hpp"
#include "sim/formats/core_list.hpp"

namespace tryst::mapping_readers {
namespace {

std::optional<std::string> obstacle_to(const Source& source, const Placement& placement,
                                       std::span<const std::int64_t> cores) {
  const std::int64_t count =
      source.cores.count > 0 ? std::min(source.cores.count, most_listed_cores) : most_listed_cores;
  std::map<std::pair<NodeId, std::int64_t>, std::size_t> holders;
  for (std::size_t rank = 0; rank < cores.size(); ++rank) {
    if (cores[rank] < 0 || cores[rank] >= count) {
      return fmt::format("rank {} is on core {}, but a node has cores 0 to {}", rank, cores[rank],
                         count - 1);
    }
    const auto [holder, is_free] = holders.try_emplace({placement[rank].node, cores[rank]}, rank);
    if (is_free) continue;
    return fmt::format("ranks {} and {} are both on core {} of {}", holder->second, rank,
                       cores[rank], source.topology.node_name(placement[rank].node));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> seat_on_cores(Source& source, Placement& placement,
                                         std::span<const std::int64_t> cores) {
  if (auto obstacle = obstacle_to(source, placement, cores)) return obstacle;
  std::vector<std::int32_t> table;
  std::map<std::int64_t, std::int32_t> slots;
  const auto slot_of = [&](std::int64_t core) {
    const auto [entry, is_new] = slots.try_emplace(core, static_cast<std::int32_t>(table.size()));
    if (is_new) table.push_back(static_cast<std::int32_t>(core));
    return entry->second;
  };
  const auto fill_a_node = [&] {
    for (std::int64_t core = 0; std::ssize(table) < source.ranks_per_node; ++core) slot_of(core);
  };

  // The file's own table comes first. Otherwise a node's first ranks get its first slots.
  for (const std::int32_t core : source.notes.cores) slot_of(core);
  if (std::ranges::max(cores) < source.ranks_per_node) fill_a_node();
  for (std::size_t rank = 0; rank < cores.size(); ++rank)
    placement[rank].slot = slot_of(cores[rank]);
  fill_a_node();
  source.notes.cores = std::move(table);
  return std::nullopt;
}

}  // namespace tryst::mapping_readers
