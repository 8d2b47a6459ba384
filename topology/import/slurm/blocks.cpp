#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "sim/formats/host_list.hpp"
#include "topology/import/partition.hpp"
#include "topology/import/slurm/topologies.hpp"

namespace tryst::importers {
namespace {

/// A switch for each block, and one above each aggregate of blocks.
class BlockTree {
 public:
  BlockTree(const std::vector<SlurmSwitch>& blocks, const Source& source)
      : fabric_(fabric_of(blocks, source)),
        names_(graph().switches),
        tops_(names_),
        parts_(names_.size()) {
    for (const std::string& name : names_) positions_.emplace(name, positions_.size());
  }

  const std::vector<std::string>& names() const { return names_; }

  /// Puts a switch above the highest ones of these blocks, unless they already share one.
  void aggregate(std::span<const std::string> blocks, const std::string& name) {
    std::set<std::size_t> below;
    for (const std::string& block : blocks) {
      if (!positions_.contains(block))
        throw InputError(fmt::format("the block {} is never defined", block));
      below.insert(parts_.find(positions_[block]));
    }
    if (below.size() < 2) return;
    graph().switches.push_back(name);
    for (const std::size_t part : below) {
      graph().cables.push_back({tops_[part], name});
      parts_.join(part, *below.begin());
    }
    tops_[*below.begin()] = name;
  }

  ImportedFabric finish() {
    aggregate(names_, "all blocks");
    if (names_.size() > 1) {
      fabric_.notes.emplace_back(
          "Each block became a switch, and so did each aggregate of blocks, up to one that joins "
          "them all. "
          "One cable joins two switches; set network.link_bandwidth to the total.");
    }
    return std::move(fabric_);
  }

 private:
  FabricGraph& graph() { return fabric_.topology.graph; }

  ImportedFabric fabric_;
  std::vector<std::string> names_;
  std::map<std::string, std::size_t> positions_;
  /// The highest switch of each set of `parts_`.
  std::vector<std::string> tops_;
  Partition parts_;
};

/// Each further size takes a power of two of neighbouring blocks together.
void aggregate_by_size(BlockTree& tree, const std::vector<std::int64_t>& sizes) {
  std::int64_t before = 0;
  for (const std::int64_t size : sizes) {
    if (size <= std::exchange(before, size) || size % sizes[0] != 0 ||
        !std::has_single_bit(static_cast<std::uint64_t>(size / sizes[0]))) {
      throw InputError(
          "each block size must be above the one before, and the first times a power of two");
    }
    for (std::span rest(tree.names()); !rest.empty();) {
      const auto members = rest.first(std::min<std::size_t>(size / sizes[0], rest.size()));
      tree.aggregate(members, format_host_list(members));
      rest = rest.subspan(members.size());
    }
  }
}

}  // namespace

ImportedFabric fabric_of(const SlurmBlocks& blocks, const Source& source) {
  BlockTree tree(blocks.blocks, source);
  located(blocks.sizes_at, [&] { aggregate_by_size(tree, blocks.sizes); });
  std::multimap<std::size_t, const SlurmSwitch*> smallest_first;
  std::size_t members = 0;
  for (const SlurmSwitch& one : blocks.aggregates) {
    located(one.where, [&] {
      const std::size_t size = expand_host_list(one.children).size();
      check_host_count(members += size);
      smallest_first.emplace(size, &one);
    });
  }
  for (const auto& entry : smallest_first) {
    const SlurmSwitch& one = *entry.second;
    located(one.where, [&] { tree.aggregate(expand_host_list(one.children), one.name); });
  }
  return tree.finish();
}

}  // namespace tryst::importers
