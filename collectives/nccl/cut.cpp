#include "collectives/nccl/cut.hpp"

#include <algorithm>
#include <bit>

namespace tryst::nccl {
namespace {

Bytes rounded_up(Bytes size, Bytes granule) { return granule * coll::elements_in(size, granule); }

/// The payload of one slot of the protocol's buffer.
Bytes step_size(Protocol protocol, Bytes buffer_size) {
  if (protocol == Protocol::ll) return 32_KiB;
  return protocol == Protocol::ll128 ? 576'000_B : buffer_size / buffer_steps;
}

/// A tree is a long pipeline, so its chunks shrink until there are enough to fill it.
Bytes tree_chunk(Bytes chunk, Bytes per_channel, Protocol protocol, const Channels& channels) {
  const auto halve_until = [&](double chunks, Bytes least) {
    while (static_cast<double>(per_channel / chunk) < chunks && chunk > least) chunk = chunk / 2;
  };
  const auto nodes = static_cast<unsigned>(channels.hierarchy().nodes());
  const double levels = std::bit_width(nodes) - 1;
  const double per_node = static_cast<double>(channels.ranks()) / nodes;
  if (protocol == Protocol::simple) {
    const double depth = per_node - 1 + levels;
    halve_until(8 * depth, 128_KiB);
    halve_until(4 * depth, 64_KiB);
    halve_until(depth, 32_KiB);
  } else if (protocol == Protocol::ll128) {
    const double steps = (1 + levels + 0.1 * per_node) / per_node;
    halve_until(64 * steps, 128_KiB);
    halve_until(16 * steps, 32_KiB);
  }
  return chunk;
}

}  // namespace

Bytes Cut::chunk_for(Bytes left, std::int64_t parts) const {
  const Bytes even(coll::elements_in(left, Bytes(channels * parts)));
  return std::min(chunk, rounded_up(even, granule));
}

coll::Blocks Cut::slices_of(Bytes size) const {
  const Bytes slice = std::min(size, std::max(least_slice, rounded_up(size, 2_B) / 2));
  return coll::Blocks::fixed(size == 0_B ? 0 : coll::elements_in(size, slice), slice, size);
}

Cut cut_for(CollectiveKind kind, Bytes size, Method method, const Channels& channels,
            int channels_asked, Bytes buffer_size) {
  const auto [algorithm, protocol] = method;
  Cut cut{.channels = channels_asked > 0 ? channels_asked : channels.count(),
          .chunk = step_size(protocol, buffer_size)};

  // Each thread must get so many bytes. Channels are given up first, and then threads.
  Bytes per_thread = protocol == Protocol::simple ? 64_B : 8_B;
  if (algorithm == Algorithm::ring && protocol == Protocol::ll)
    per_thread = per_thread * channels.ranks();
  std::int64_t threads = protocol == Protocol::ll128 ? 640 : 512;
  const auto is_idle = [&] { return size < per_thread * threads * cut.channels; };
  while (channels_asked == 0 && cut.channels > 1 && is_idle()) --cut.channels;
  while (threads % 128 == 0 && is_idle()) threads /= 2;
  cut.granule = (protocol == Protocol::ll128 ? 30_B : 8_B) * std::max<std::int64_t>(threads, 96);

  if (algorithm == Algorithm::tree) {
    cut.chunk = tree_chunk(cut.chunk, size / cut.channels, protocol, channels);
  } else if (protocol == Protocol::simple && !has_root(kind)) {
    cut.slice_steps = 2;
    cut.least_slice = cut.chunk / 16;
    cut.chunk = cut.chunk * 4;
  }
  return cut;
}

}  // namespace tryst::nccl
