#include "hardware/core_layout.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>
#include <hwloc.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// Memory hangs beside the tree. A second kind at the same place, such as HBM, is no new domain.
hwloc_obj_t holder_of_memory(hwloc_obj_t core) {
  hwloc_obj_t holder = core;
  while (holder->memory_arity == 0 && holder->parent != nullptr) holder = holder->parent;
  return holder;
}

hwloc_obj_t last_cache_of(hwloc_obj_t core) {
  hwloc_obj_t cache = nullptr;
  for (hwloc_obj_t above = core; above != nullptr; above = above->parent) {
    if (hwloc_obj_type_is_dcache(above->type) != 0) cache = above;
  }
  return cache;
}

/// The parts of one kind, numbered as they first appear. Each is known by its place in the tree.
class PartCounter {
 public:
  using Key = std::tuple<hwloc_obj_t, hwloc_obj_t, hwloc_obj_t>;

  std::int16_t add_core(const Key& key) {
    const std::size_t number = numbers_.try_emplace(key, cores_.size()).first->second;
    cores_.resize(numbers_.size());
    ++cores_[number];
    return static_cast<std::int16_t>(number);
  }

  std::int32_t count() const { return static_cast<std::int32_t>(cores_.size()); }
  std::int32_t fewest_cores() const { return std::ranges::min(cores_); }
  std::int32_t most_cores() const { return std::ranges::max(cores_); }

 private:
  std::map<Key, std::size_t> numbers_;
  std::vector<std::int32_t> cores_;
};

class LayoutReader {
 public:
  explicit LayoutReader(hwloc_topology_t topology) : topology_(topology) {}

  CoreLayout read() && {
    const int depth = hwloc_get_type_or_below_depth(topology_, HWLOC_OBJ_CORE);
    for (hwloc_obj_t core = nullptr;
         (core = hwloc_get_next_obj_by_depth(topology_, depth, core)) != nullptr;)
      add(core);
    if (layout_.cores.empty()) throw InputError("it describes no core");
    find_shape();
    note_uneven_parts();
    note_memories();
    note_cpus();
    return std::move(layout_);
  }

 private:
  void add(hwloc_obj_t core) {
    CorePlace place;
    for (hwloc_obj_t cpu = nullptr; (cpu = hwloc_get_next_obj_inside_cpuset_by_type(
                                         topology_, core->cpuset, HWLOC_OBJ_PU, cpu)) != nullptr;)
      place.cpus.push_back(cpu->os_index);
    if (place.cpus.empty()) return;

    hwloc_obj_t socket = hwloc_get_ancestor_obj_by_type(topology_, HWLOC_OBJ_PACKAGE, core);
    hwloc_obj_t memory = holder_of_memory(core);
    hwloc_obj_t cache = last_cache_of(core);
    // Tryst's parts nest, so one that spans several of the next larger kind is cut at their edges.
    place.socket = sockets_.add_core({socket, nullptr, nullptr});
    place.numa = domains_.add_core({socket, memory, nullptr});
    place.cache = caches_.add_core({socket, memory, cache});
    memories_.add_core({memory, nullptr, nullptr});
    if (cache != nullptr) cache_sizes_[cache] = cache->attr->cache.size;
    layout_.cores.push_back(std::move(place));
  }

  void find_shape() {
    std::size_t threads = layout_.cores.front().cpus.size();
    for (const CorePlace& core : layout_.cores) threads = std::min(threads, core.cpus.size());
    constexpr std::uint64_t largest_cache = std::uint64_t{1} << 40;
    std::uint64_t all_caches = 0;
    for (const auto& [cache, size] : cache_sizes_) all_caches += std::min(size, largest_cache);
    layout_.shape = {.cores = static_cast<std::int32_t>(layout_.cores.size()),
                     .threads_per_core = static_cast<std::int32_t>(threads),
                     .sockets = sockets_.count(),
                     .numa_per_socket = (domains_.count() - 1) / sockets_.count() + 1,
                     .cores_per_cache = caches_.most_cores(),
                     .cache_size = Bytes(static_cast<std::int64_t>(all_caches) / caches_.count())};
    if (all_caches == 0) {
      note("The file gives no cache, so the cores of a NUMA domain are taken to share one.");
    } else if (std::ssize(cache_sizes_) < caches_.count()) {
      note("A last-level cache spans several NUMA domains. Each gets a cache of its share.");
    }
  }

  void note_uneven_parts() {
    for (const auto& [parts, name] : {std::pair(&sockets_, "sockets"),
                                      {&domains_, "NUMA domains"},
                                      {&caches_, "last-level caches"}}) {
      if (parts->fewest_cores() == parts->most_cores()) continue;
      note(fmt::format("The {} have from {} to {} cores. Tryst's share the cores evenly.", name,
                       parts->fewest_cores(), parts->most_cores()));
    }
    const auto has_more_threads = [&](const CorePlace& core) {
      return std::ssize(core.cpus) > layout_.shape.threads_per_core;
    };
    if (std::ranges::any_of(layout_.cores, has_more_threads))
      note("Some cores have more hardware threads than others. The further ones are left out.");
  }

  void note_memories() {
    if (memories_.count() < domains_.count())
      note("A NUMA domain spans several sockets. Each socket gets one of its own.");
    const int others = hwloc_get_nbobjs_by_type(topology_, HWLOC_OBJ_NUMANODE) - memories_.count();
    if (others > 0) {
      note(fmt::format("Left out: {} with no cores, such as HBM or a GPU's memory.",
                       counted(others, "NUMA node")));
    }
  }

  void note_cpus() {
    const int hidden = hwloc_bitmap_weight(hwloc_topology_get_complete_cpuset(topology_)) -
                       hwloc_bitmap_weight(hwloc_topology_get_topology_cpuset(topology_));
    if (hidden > 0) {
      note(
          fmt::format("Left out: {} that lstopo was not allowed to use. Run it in a job that has "
                      "the whole node.",
                      counted(hidden, "CPU")));
    }
    for (std::size_t core = 0; core < layout_.cores.size(); ++core) {
      const std::uint32_t cpu = layout_.cores[core].cpus.front();
      if (cpu == core) continue;
      note(fmt::format(
          "Core {} is the operating system's CPU {}. Slurm's map_cpu takes those numbers, so "
          "translate the lists that Tryst prints, as `hwloc-calc --po -I pu core:{}.pu:0` does.",
          core, cpu, core));
      return;
    }
  }

  void note(std::string sentence) { layout_.notes.push_back(std::move(sentence)); }

  hwloc_topology_t topology_;
  CoreLayout layout_;
  PartCounter sockets_;
  PartCounter domains_;
  PartCounter caches_;
  PartCounter memories_;
  std::map<hwloc_obj_t, std::uint64_t> cache_sizes_;
};

}  // namespace

CoreLayout core_layout_of(const HwlocTree& tree) { return LayoutReader(tree.get()).read(); }

}  // namespace tryst
