#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/units.hpp"
#include "workload/data_path.hpp"
#include "workload/rank.hpp"

namespace tryst {

enum class CollectiveKind : std::uint8_t {
  barrier,
  bcast,
  reduce,
  allreduce,
  gather,
  gatherv,
  scatter,
  scatterv,
  allgather,
  allgatherv,
  alltoall,
  alltoallv,
  reduce_scatter,
  scan,
  exscan,
  neighbor_alltoallv,
};

/// In the order of CollectiveKind.
inline constexpr auto collective_names = std::to_array<std::string_view>({
    "barrier",
    "bcast",
    "reduce",
    "allreduce",
    "gather",
    "gatherv",
    "scatter",
    "scatterv",
    "allgather",
    "allgatherv",
    "alltoall",
    "alltoallv",
    "reduce_scatter",
    "scan",
    "exscan",
    "neighbor_alltoallv",
});

constexpr std::string_view name_of(CollectiveKind kind) {
  return collective_names[static_cast<std::size_t>(kind)];
}

constexpr bool has_root(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == bcast || kind == reduce || kind == gather || kind == gatherv || kind == scatter ||
         kind == scatterv;
}

constexpr bool is_reduction(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == reduce || kind == allreduce || kind == reduce_scatter || kind == scan ||
         kind == exscan;
}

/// The arguments of one rank's call of a collective.
struct CollectiveCall {
  CollectiveKind kind = CollectiveKind::barrier;
  Rank root = 0;
  /// The vector of a bcast, reduce, allreduce or scan, and otherwise the block per peer. Zero where
  /// `sizes` is given.
  Bytes size;
  /// The block of each rank, known to all, in gatherv, scatterv, allgatherv and an uneven
  /// reduce_scatter. In alltoallv, what this rank sends to each.
  std::vector<Bytes> sizes;
  /// In alltoallv, what this rank receives from each.
  std::vector<Bytes> receive_sizes;
  Bytes element_size = 4_B;

  /// Empty leaves the choice to the selection table; zeros leave it to the algorithm.
  std::string algorithm;
  int radix = 0;
  Bytes segment;
  /// Above 1, a derived type as in op::PointToPoint, which each of this rank's messages is packed
  /// from or unpacked into. The ranks need not agree on it.
  std::uint16_t stride = 1;
  /// For NCCL, the radix is the number of channels.
  DataPath path = DataPath::host;

  friend bool operator==(const CollectiveCall&, const CollectiveCall&) = default;
};

/// Whether NCCL has the collective, or its users write it as a group of sends.
inline bool nccl_can_run(const CollectiveCall& call) {
  using enum CollectiveKind;
  return call.kind != scan && call.kind != exscan && call.kind != neighbor_alltoallv &&
         (call.kind != reduce_scatter || call.sizes.empty());
}

}  // namespace tryst
