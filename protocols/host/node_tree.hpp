#pragma once

#include <cstdint>
#include <vector>

#include "protocols/config.hpp"
#include "protocols/state/directory.hpp"
#include "sim/resource.hpp"

namespace tryst {

/// The inside of each node: cores share a cache, caches a NUMA domain's memory, and domains a
/// socket. A link joins each such part to the one above it. An event of a node touches only that
/// node's links.
class NodeTree {
 public:
  NodeTree(const NodeCosts& costs, const Directory& directory);

  bool has_latencies() const { return has_latencies_; }
  bool has_bandwidths() const { return width_ > 0; }

  /// Of the links on the way, beyond the latency between two cores of one cache.
  Time latency(Rank from, Rank to) const;
  /// A cache line crosses each link four times on its way from core to core: the writer asks for it
  /// and gets it, and then the reader does. A write to or from a NIC crosses once.
  Time latency_to_nic(const Locality& from, std::int32_t numa) const {
    return latency_to_numa(from, numa) / 4;
  }

  /// The fraction of a rank's accesses that its share of the cache cannot serve.
  double miss_ratio(Rank rank, Bytes working_set) const;

  /// These book bytes that a core moves from `start` on, and return when they are through.
  Time use_memory(Rank rank, Bytes bytes, Time now, Time start);
  /// For bytes that only the owner's cache holds.
  Time use_coherence(Rank reader, Rank owner, Bytes bytes, Time now, Time start);
  Time use_links(Rank reader, Rank owner, Bytes bytes, Time now, Time start);

 private:
  /// A link or a memory, and the ranks behind it.
  struct Channel {
    SerialResource queue;
    std::int32_t sharers = 0;

    Time use(Bytes bytes, Rate rate, Time now, Time start);
  };

  /// It has its bandwidth in each direction.
  struct Link {
    Channel in;
    Channel out;

    void add_rank() { out.sharers = ++in.sharers; }
  };

  /// Part i of each kind of one node. There are most caches, so some of the others stay idle.
  struct Parts {
    Link cache_link;
    Link numa_link;
    Link socket_link;
    Channel memory;
    Channel coherence;
  };

  Time latency_to_numa(const Locality& from, std::int32_t numa) const;
  std::size_t first_of(Rank rank) const { return std::size_t{directory_.node_of(rank)} * width_; }

  const NodeCosts& costs_;
  const Directory& directory_;
  bool has_latencies_;
  std::size_t width_ = 0;
  std::vector<Parts> parts_;
};

}  // namespace tryst
