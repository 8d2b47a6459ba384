#include "protocols/host/node_tree.hpp"

#include <algorithm>

namespace tryst {

NodeTree::NodeTree(const NodeCosts& costs, const Directory& directory)
    : costs_(costs),
      directory_(directory),
      has_latencies_(
          costs.cache_link.latency + costs.numa_link.latency + costs.socket_link.latency > Time()) {
  if (!costs.has_bandwidths()) return;
  for (const Locality& at : directory.localities())
    width_ = std::max<std::size_t>(width_, std::max({at.cache, at.numa, at.socket}) + 1);
  parts_.resize(width_ * directory.node_extent());
  for (Rank rank = 0; rank < directory.ranks(); ++rank) {
    const Locality& at = directory.locality(rank);
    Parts* const node = &parts_[first_of(rank)];
    node[at.cache].cache_link.add_rank();
    node[at.numa].numa_link.add_rank();
    ++node[at.numa].memory.sharers;
    ++node[at.numa].coherence.sharers;
    node[at.socket].socket_link.add_rank();
  }
}

Time NodeTree::latency(Rank from, Rank to) const {
  const Locality& here = directory_.locality(from);
  const Locality& there = directory_.locality(to);
  return (here.cache == there.cache ? Time() : costs_.cache_link.latency) +
         latency_to_numa(here, there.numa);
}

Time NodeTree::latency_to_numa(const Locality& from, std::int32_t numa) const {
  return (from.numa == numa ? Time() : costs_.numa_link.latency) +
         (from.socket == numa / costs_.numa_per_socket ? Time() : costs_.socket_link.latency);
}

/// A cache that drops its least recently used lines keeps little of a set that it cannot hold.
double NodeTree::miss_ratio(Rank rank, Bytes working_set) const {
  const Channel& cache = parts_[first_of(rank) + directory_.locality(rank).cache].cache_link.in;
  const Bytes share = costs_.shared_cache_size / cache.sharers;
  if (working_set <= share) return 0;
  if (working_set - share >= share) return 1;
  return static_cast<double>((working_set - share).count()) / static_cast<double>(share.count());
}

Time NodeTree::use_memory(Rank rank, Bytes bytes, Time now, Time start) {
  Channel& memory = parts_[first_of(rank) + directory_.locality(rank).numa].memory;
  return memory.use(bytes, costs_.memory_bandwidth, now, start);
}

Time NodeTree::use_coherence(Rank reader, Rank owner, Bytes bytes, Time now, Time start) {
  const Locality& from = directory_.locality(owner);
  if (from.cache == directory_.locality(reader).cache) return start;
  Channel& coherence = parts_[first_of(owner) + from.numa].coherence;
  return coherence.use(bytes, costs_.coherence_bandwidth, now, start);
}

Time NodeTree::use_links(Rank reader, Rank owner, Bytes bytes, Time now, Time start) {
  const Locality& to = directory_.locality(reader);
  const Locality& from = directory_.locality(owner);
  Parts* const node = &parts_[first_of(reader)];
  Time end = start;
  const auto cross = [&](Link Parts::* link, std::int16_t Locality::* part, Rate rate) {
    if (from.*part == to.*part) return;
    end = std::max({end, (node[from.*part].*link).out.use(bytes, rate, now, start),
                    (node[to.*part].*link).in.use(bytes, rate, now, start)});
  };
  cross(&Parts::cache_link, &Locality::cache, costs_.cache_link.bandwidth);
  cross(&Parts::numa_link, &Locality::numa, costs_.numa_link.bandwidth);
  cross(&Parts::socket_link, &Locality::socket, costs_.socket_link.bandwidth);
  return end;
}

/// Booked from the present, since a core whose clock has run ahead must not leave the channel idle
/// for those behind it. Copies really go side by side, so none gets less than an even share.
Time NodeTree::Channel::use(Bytes bytes, Rate rate, Time now, Time start) {
  if (rate.is_unlimited() || bytes == 0_B) return start;
  const Time alone = bytes / rate;
  return std::min(std::max(start, queue.reserve(now, alone)) + alone, start + alone * sharers);
}

}  // namespace tryst
