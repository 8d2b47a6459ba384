#include "traces/otf2/library/volumes.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace tryst::trace::otf2 {
namespace {

constexpr auto operations = [] {
  using enum CollectiveKind;
  return std::to_array<std::pair<OTF2_CollectiveOp, CollectiveKind>>({
      {OTF2_COLLECTIVE_OP_BARRIER, barrier},
      {OTF2_COLLECTIVE_OP_BCAST, bcast},
      {OTF2_COLLECTIVE_OP_GATHER, gather},
      {OTF2_COLLECTIVE_OP_GATHERV, gatherv},
      {OTF2_COLLECTIVE_OP_SCATTER, scatter},
      {OTF2_COLLECTIVE_OP_SCATTERV, scatterv},
      {OTF2_COLLECTIVE_OP_ALLGATHER, allgather},
      {OTF2_COLLECTIVE_OP_ALLGATHERV, allgatherv},
      {OTF2_COLLECTIVE_OP_ALLTOALL, alltoall},
      {OTF2_COLLECTIVE_OP_ALLTOALLV, alltoallv},
      {OTF2_COLLECTIVE_OP_ALLTOALLW, alltoallv},
      {OTF2_COLLECTIVE_OP_ALLREDUCE, allreduce},
      {OTF2_COLLECTIVE_OP_REDUCE, reduce},
      {OTF2_COLLECTIVE_OP_REDUCE_SCATTER, reduce_scatter},
      {OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK, reduce_scatter},
      {OTF2_COLLECTIVE_OP_SCAN, scan},
      {OTF2_COLLECTIVE_OP_EXSCAN, exscan},
      {OTF2_COLLECTIVE_OP_CREATE_HANDLE, barrier},
  });
}();

/// With MPI_IN_PLACE a rank leaves itself out of the sum, and the trace does not tell. Whole words
/// are likelier than odd bytes.
Bytes block_in(Bytes total, Rank ranks) {
  for (const std::int64_t unit : {4, 1}) {
    for (const Rank blocks : {ranks, ranks - 1}) {
      if (blocks > 0 && total.count() % (blocks * unit) == 0) return total / blocks;
    }
  }
  return total / ranks;
}

Bytes sum_of(const std::vector<Bytes>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 0_B);
}

}  // namespace

std::optional<CollectiveKind> kind_of(OTF2_CollectiveOp operation) {
  const auto* entry =
      std::ranges::find(operations, operation, [](const auto& e) { return e.first; });
  return entry == operations.end() ? std::nullopt : std::optional(entry->second);
}

OTF2_CollectiveOp operation_of(CollectiveKind kind) {
  return std::ranges::find(operations, kind, [](const auto& e) { return e.second; })->first;
}

Volume volume_of(const CollectiveCall& call, Rank rank, Rank ranks) {
  const Bytes own = call.sizes.empty() ? call.size : call.sizes[rank];
  const Bytes all = call.sizes.empty() ? call.size * ranks : sum_of(call.sizes);
  const Bytes at_root = rank == call.root ? all : 0_B;
  using enum CollectiveKind;
  switch (call.kind) {
    case bcast:
    case scatter:
    case scatterv:
      return {at_root, own};
    case reduce:
    case gather:
    case gatherv:
      return {own, at_root};
    case alltoallv:
      return {all, sum_of(call.receive_sizes)};
    case reduce_scatter:
      return {all, own * ranks};
    case scan:
      return {own * (ranks - rank), own * (rank + 1)};
    case exscan:
      return {own * (ranks - rank - 1), own * rank};
    default:
      return {own * ranks, all};
  }
}

void VolumeSolver::add(const Event& call, Volume volume, Rank rank, Rank ranks) {
  const auto [sent, received] = volume;
  const auto keep = [&](Volume own) {
    own_.resize(ranks);
    own_[rank] = own;
  };
  using enum CollectiveKind;
  switch (call.collective) {
    case bcast:
    case scatter:
      return void(size_ = std::max(size_, received));
    case reduce:
    case gather:
      return void(size_ = std::max(size_, sent));
    case scan:
    case exscan:
      // Rank 0 of a scan receives nothing only if it is in place, and then counts as in an exscan.
      if (rank == 0) size_ = sent / std::max(received > 0_B ? ranks : ranks - 1, 1);
      return;
    case gatherv:
      return keep({sent});
    case scatterv:
      return keep({received});
    case allgatherv:
      return keep({block_in(sent, ranks)});
    case reduce_scatter:
      return keep({block_in(received, ranks)});
    case alltoallv:
      return keep(volume);
    case barrier:
      return;
    default:
      size_ = std::max(size_, block_in(received, ranks));
  }
}

void VolumeSolver::solve(Event& call, Rank rank, Rank ranks) const {
  call.bytes = size_;
  for (const Volume& volume : own_) call.sizes.push_back(volume.sent);
  if (call.collective == CollectiveKind::alltoallv && std::ssize(own_) == ranks) {
    const double total = std::max(1.0, static_cast<double>(sum_of(call.sizes).count()));
    const auto between = [&](Rank from, Rank to) {
      return own_[to].received.scaled(static_cast<double>(own_[from].sent.count()) / total);
    };
    for (Rank peer = 0; peer < ranks; ++peer) {
      call.sizes[peer] = between(rank, peer);
      call.receive_sizes.push_back(between(peer, rank));
    }
    return;
  }
  std::int64_t element = std::gcd(std::int64_t{8}, size_.count());
  for (const Bytes size : call.sizes) element = std::gcd(element, size.count());
  call.element = Bytes(element);
}

}  // namespace tryst::trace::otf2
