#include "collectives/nccl/lanes.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "collectives/call/task.hpp"

namespace tryst::nccl {
namespace {

using coll::input;
using coll::output;

/// What becomes of one chunk at one rank.
struct Pass {
  std::span<const Rank> sources;
  /// The rank's own part of the sum, or without sources, the data itself.
  std::optional<Place> own;
  /// Where the result lies, and is sent from.
  Place result;
  std::span<const Rank> targets;
  Bytes size;
};

/// Each channel has room for two chunks: a partial sum, and the next part to add to it.
Place partial_sum(const LaneTask& task) {
  return coll::scratch + task.cut.chunk * 2 * task.channel;
}

void write_slice(Stage& stage, const LaneTask& task, const Pass& pass, coll::Extent slice) {
  const Place result = pass.result + slice.start;
  for (const Rank source : pass.sources) {
    const bool is_first = stage.steps.empty();
    const Place landing = is_first ? result : partial_sum(task) + task.cut.chunk;
    stage.recv(source, landing, slice.size, task.channel);
    if (!is_first) stage.reduce(landing, result, slice.size);
  }
  if (pass.own) {
    stage.add(pass.sources.empty() ? Step::Kind::copy : Step::Kind::reduce, *pass.own + slice.start,
              result, slice.size);
  }
  for (const Rank target : pass.targets) stage.send(target, result, slice.size, task.channel);
  for (std::uint32_t step = 1; step < stage.steps.size(); ++step)
    stage.dependencies.push_back({step - 1, step});
}

/// Calls `pass_at(chunks, step)` for each step of each round. The first argument holds the
/// channel's `parts` chunks of that round.
Schedule in_rounds(LaneTask task, std::int64_t parts, std::int64_t steps, auto pass_at) {
  Stage stage;
  for (Bytes done; done < task.size;) {
    const Bytes chunk = task.cut.chunk_for(task.size - done, parts);
    const Bytes first = done + chunk * parts * task.channel;
    const auto chunk_at = [&](std::int64_t part) {
      const Bytes start = std::min(first + chunk * part, task.size);
      return coll::Extent{start, std::min(chunk, task.size - start)};
    };
    for (std::int64_t step = 0; step < steps && first < task.size; ++step) {
      const Pass pass = pass_at(chunk_at, step);
      const coll::Blocks slices = task.cut.slices_of(pass.size);
      for (std::int64_t slice = 0; slice < slices.count(); ++slice) {
        write_slice(stage, task, pass, slices[slice]);
        co_yield stage;
      }
    }
    done += chunk * parts * task.cut.channels;
  }
}

/// A rank's place in its channel's ring.
struct RingPlace {
  explicit RingPlace(const LaneTask& task)
      : order(&task.channels->ring(task.channel)),
        previous(order->after(task.rank, -1)),
        next(order->after(task.rank, 1)) {}

  std::span<const Rank> previous_if(bool reads) const { return {&previous, reads ? 1U : 0U}; }
  std::span<const Rank> next_if(bool writes) const { return {&next, writes ? 1U : 0U}; }

  const RankOrder* order;
  Rank previous;
  Rank next;
};

std::optional<Place> place_if(bool holds, Place place) {
  return holds ? std::optional(place) : std::nullopt;
}

}  // namespace

Schedule ring_allreduce(LaneTask task) {
  const std::int64_t ranks = task.channels->ranks();
  const std::int64_t last = 2 * (ranks - 1);
  return in_rounds(
      task, ranks, last + 1, [=, ring = RingPlace(task)](auto& chunk_at, std::int64_t step) {
        const auto [start, size] =
            chunk_at((ring.order->positions[task.rank] + 2 * ranks - 1 - step) % ranks);
        return Pass{ring.previous_if(step > 0), place_if(step < ranks, input + start),
                    output + start, ring.next_if(step < last), size};
      });
}

Schedule ring_allgather(LaneTask task) {
  const Rank ranks = task.channels->ranks();
  return in_rounds(task, 1, ranks, [=, ring = RingPlace(task)](auto& chunk_at, std::int64_t step) {
    const auto [start, size] = chunk_at(0);
    const Bytes block = task.size * ring.order->after(task.rank, -step);
    return Pass{ring.previous_if(step > 0), place_if(step == 0, input + start),
                output + block + start, ring.next_if(step + 1 < ranks), size};
  });
}

Schedule ring_reduce_scatter(LaneTask task) {
  const Rank ranks = task.channels->ranks();
  return in_rounds(task, 1, ranks, [=, ring = RingPlace(task)](auto& chunk_at, std::int64_t step) {
    const auto [start, size] = chunk_at(0);
    const Bytes block = task.size * ring.order->after(task.rank, -1 - step);
    const bool is_own = step + 1 == ranks;
    return Pass{ring.previous_if(step > 0), input + block + start,
                is_own ? output + start : partial_sum(task), ring.next_if(!is_own), size};
  });
}

Schedule ring_bcast(LaneTask task) {
  return in_rounds(task, 1, 1, [=, ring = RingPlace(task)](auto& chunk_at, std::int64_t /*step*/) {
    const auto [start, size] = chunk_at(0);
    return Pass{ring.previous_if(task.rank != task.root), std::nullopt, output + start,
                ring.next_if(ring.next != task.root), size};
  });
}

Schedule ring_reduce(LaneTask task) {
  return in_rounds(task, 1, 1, [=, ring = RingPlace(task)](auto& chunk_at, std::int64_t /*step*/) {
    const auto [start, size] = chunk_at(0);
    const bool is_root = task.rank == task.root;
    return Pass{ring.previous_if(ring.previous != task.root), input + start,
                is_root ? output + start : partial_sum(task), ring.next_if(!is_root), size};
  });
}

Schedule tree_upwards(LaneTask task) {
  const auto pass_at = [=, tree = task.channels->tree(task.channel, task.rank)](
                           auto& chunk_at, std::int64_t /*step*/) {
    const auto [start, size] = chunk_at(0);
    if (tree.parent.empty())
      return Pass{tree.children, input + start, output + start, tree.children, size};
    return Pass{tree.children, input + start, partial_sum(task), tree.parent, size};
  };
  return in_rounds(task, 1, 1, pass_at);
}

Schedule tree_downwards(LaneTask task) {
  const TreePlace tree = task.channels->tree(task.channel, task.rank);
  const auto pass_at = [tree](auto& chunk_at, std::int64_t /*step*/) {
    const auto [start, size] = chunk_at(0);
    return Pass{tree.parent, std::nullopt, output + start, tree.children, size};
  };
  return tree.parent.empty() ? Schedule() : in_rounds(task, 1, 1, pass_at);
}

int PeerBlock::channels_used() const {
  return static_cast<int>(std::min<std::int64_t>(channels, coll::elements_in(size, slice / 8)));
}

Schedule transfer_blocks(Step::Kind direction, int channel, std::int64_t blocks,
                         std::function<PeerBlock(std::int64_t)> block_at) {
  // These connections are not those of the rings and trees.
  const Tag tag = most_channels + channel;
  Stage stage;
  for (std::int64_t index = 0; index < blocks; ++index) {
    const PeerBlock block = block_at(index);
    if (channel >= block.channels_used()) continue;
    const auto [first, share] = coll::Blocks::even(block.channels_used(), block.size, 1_B)[channel];
    for (Bytes done; done < share; done += block.slice) {
      const Place place = block.place + first + done;
      const Bytes size = std::min(block.slice, share - done);
      if (direction == Step::Kind::send) {
        stage.send(block.peer, place, size, tag);
      } else {
        stage.recv(block.peer, place, size, tag);
      }
      co_yield stage;
    }
  }
}

Schedule copy_locally(Place from, Place to, Bytes size) {
  Stage stage;
  if (size > 0_B) stage.copy(from, to, size);
  co_yield stage;
}

}  // namespace tryst::nccl
