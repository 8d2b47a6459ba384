#include "collectives/nccl/grouped_sends.hpp"

#include <algorithm>
#include <memory>

#include "collectives/call/task.hpp"
#include "collectives/nccl/lanes.hpp"
#include "collectives/nccl/node_orders.hpp"

namespace tryst::nccl {
namespace {

/// A channel's threads serve so many peers at a time.
constexpr int peers_at_once = 8;

PeerBlock block_for(const GroupMember& member, Rank peer, Place place, Bytes size) {
  const coll::Hierarchy& hierarchy = member.channels->hierarchy();
  const bool has_gpu_link = hierarchy.node_of(peer) == hierarchy.node_of(member.rank) &&
                            member.node->wiring != GpuWiring::through_host;
  const int channels = has_gpu_link ? 2 * channels_on_link(*member.node) : 2;
  const Bytes slice = has_gpu_link && hierarchy.nodes() == 1 ? 512_KiB : 128_KiB;
  return {peer, place, size, slice, std::min(channels, member.channels->count())};
}

/// Where each rank's block lies in a buffer.
class BlockList {
 public:
  BlockList(const std::vector<Bytes>& sizes, Bytes each) : each_(each) {
    if (sizes.empty()) return;
    starts_.emplace_back();
    for (const Bytes size : sizes) starts_.push_back(starts_.back() + size);
  }

  coll::Extent operator[](Rank rank) const {
    if (starts_.empty()) return {each_ * rank, each_};
    return {starts_[rank], starts_[rank + 1] - starts_[rank]};
  }

 private:
  Bytes each_;
  std::vector<Bytes> starts_;
};

/// What one rank exchanges with each other.
class Exchange {
 public:
  Exchange(const CollectiveCall& call, Rank rank)
      : kind_(call.kind),
        root_(call.root),
        rank_(rank),
        blocks_(call.sizes, call.size),
        received_(call.receive_sizes, call.size) {}

  coll::Extent sent_to(Rank peer) const {
    if (gathers()) return has_root(kind_) && peer != root_ ? coll::Extent() : own_block();
    return has_root(kind_) && rank_ != root_ ? coll::Extent() : blocks_[peer];
  }

  coll::Extent received_from(Rank peer) const {
    if (gathers()) return has_root(kind_) && rank_ != root_ ? coll::Extent() : blocks_[peer];
    if (has_root(kind_)) return peer == root_ ? own_block() : coll::Extent();
    return received_[peer];
  }

 private:
  bool gathers() const {
    using enum CollectiveKind;
    return kind_ == gather || kind_ == gatherv || kind_ == allgatherv;
  }
  coll::Extent own_block() const { return {0_B, blocks_[rank_].size}; }

  CollectiveKind kind_;
  Rank root_;
  Rank rank_;
  BlockList blocks_;
  BlockList received_;
};

/// The peers come in order of distance, so that all ranks take their turns alike.
void add_lanes(Kernel& kernel, GroupMember member, const std::shared_ptr<const Exchange>& exchange,
               Step::Kind direction) {
  const std::int64_t ranks = member.channels->ranks();
  const std::int64_t turns = std::min<std::int64_t>(
      ranks - 1, std::max(peers_at_once, peers_at_once * member.channels->count() / 2));
  for (std::int64_t turn = 0; turn < turns; ++turn) {
    const auto block_at = [=](std::int64_t index) {
      const std::int64_t distance = 1 + turn + index * turns;
      const bool is_send = direction == Step::Kind::send;
      const auto peer =
          static_cast<Rank>((member.rank + (is_send ? distance : ranks - distance)) % ranks);
      const auto [start, size] = is_send ? exchange->sent_to(peer) : exchange->received_from(peer);
      return block_for(member, peer, (is_send ? coll::input : coll::output) + start, size);
    };
    const std::int64_t blocks = (ranks - 2 - turn) / turns + 1;
    int channels = 0;
    for (std::int64_t index = 0; index < blocks; ++index)
      channels = std::max(channels, block_at(index).channels_used());
    for (int channel = 0; channel < channels; ++channel)
      kernel.lanes.push_back(transfer_blocks(direction, channel, blocks, block_at));
  }
}

}  // namespace

Kernel one_transfer(GroupMember member, Step::Kind direction, Rank peer, Bytes size) {
  Kernel kernel;
  if (peer == member.rank) {
    if (direction == Step::Kind::recv)
      kernel.lanes.push_back(copy_locally(coll::input, coll::output, size));
    return kernel;
  }
  const PeerBlock block =
      block_for(member, peer, direction == Step::Kind::send ? coll::input : coll::output, size);
  for (int channel = 0; channel < block.channels_used(); ++channel)
    kernel.lanes.push_back(transfer_blocks(direction, channel, 1, [=](auto) { return block; }));
  return kernel;
}

Kernel grouped_sends(GroupMember member, const CollectiveCall& call) {
  const auto exchange = std::make_shared<const Exchange>(call, member.rank);
  const auto [from, size] = exchange->sent_to(member.rank);
  Kernel kernel;
  kernel.lanes.push_back(copy_locally(
      coll::input + from, coll::output + exchange->received_from(member.rank).start, size));
  add_lanes(kernel, member, exchange, Step::Kind::send);
  add_lanes(kernel, member, exchange, Step::Kind::recv);
  return kernel;
}

}  // namespace tryst::nccl
