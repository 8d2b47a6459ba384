#include "traces/simgrid/collectives.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tryst::trace::simgrid {
namespace {

using Counts = std::vector<std::int64_t>;

std::vector<Bytes> in_bytes(const Counts& counts, Bytes type) {
  std::vector<Bytes> sizes;
  for (const std::int64_t count : counts) sizes.push_back(type * count);
  return sizes;
}

Time read_reduction(Arguments& arguments, Event& event) {
  const bool is_scattered = event.collective == CollectiveKind::reduce_scatter;
  const Counts counts = is_scattered ? arguments.counts() : Counts{arguments.count()};
  const Time flops = arguments.flops();
  if (has_root(event.collective)) event.peer = arguments.root();
  event.element = arguments.type();
  if (is_scattered) {
    event.sizes = in_bytes(counts, event.element);
  } else {
    event.bytes = event.element * counts.front();
  }
  return flops;
}

/// A sending side and a receiving side, of which a rank reads the one that MPI makes significant.
void read_movement(Arguments& arguments, Rank rank, Event& event) {
  using enum CollectiveKind;
  const CollectiveKind kind = event.collective;
  const auto read_side = [&](bool is_vector) {
    if (kind == alltoallv) arguments.count();
    return is_vector ? arguments.counts()
                     : Counts{std::max<std::int64_t>(arguments.count_or_none(), 0)};
  };
  const Counts out = read_side(kind == scatterv || kind == alltoallv);
  const Counts in = read_side(kind == gatherv || kind == allgatherv || kind == alltoallv);
  if (has_root(kind)) event.peer = arguments.root();
  const std::vector<Bytes> sent = in_bytes(out, arguments.type());
  const std::vector<Bytes> received = in_bytes(in, arguments.type());

  const bool is_root = event.peer == rank;
  const bool sends = has_root(kind) && is_root == (kind == scatter || kind == scatterv);
  const std::vector<Bytes>& significant = sends ? sent : received;
  if (kind == alltoallv) {
    event.sizes = sent;
    event.receive_sizes = received;
  } else if (kind == allgatherv || (is_root && (kind == gatherv || kind == scatterv))) {
    event.sizes = significant;
  } else {
    event.bytes = significant.front();
  }
}

}  // namespace

Time read_collective(std::string_view action, Arguments& arguments, Rank rank, Event& event) {
  using enum CollectiveKind;
  const auto* name = std::ranges::find(collective_names, action);
  const CollectiveKind kind = event.collective =
      name == collective_names.end() ? reduce_scatter
                                     : static_cast<CollectiveKind>(name - collective_names.begin());
  if (kind == reduce || kind == allreduce || kind == scan || kind == exscan ||
      kind == reduce_scatter) {
    return read_reduction(arguments, event);
  }
  if (kind == bcast) {
    const std::int64_t count = arguments.count();
    event.peer = arguments.root();
    event.bytes = arguments.type() * count;
  } else if (kind != barrier) {
    read_movement(arguments, rank, event);
  }
  return {};
}

std::string format_collective(const CollectiveCall& call, Rank rank, Rank ranks) {
  std::vector<Bytes> sizes = call.sizes;
  sizes.resize(ranks, call.size);
  const auto divides = [&](Bytes size) { return size.count() % call.element_size.count() == 0; };
  // SimGrid numbers double 0, int 1 and byte 6.
  const bool is_typed = (call.element_size == 8_B || call.element_size == 4_B) &&
                        std::ranges::all_of(sizes, divides) &&
                        std::ranges::all_of(call.receive_sizes, divides);
  const Bytes unit = is_typed ? call.element_size : 1_B;
  const int type = unit == 8_B ? 0 : unit == 4_B ? 1 : 6;
  const auto list = [&](const std::vector<Bytes>& blocks) {
    Counts counts;
    for (const Bytes block : blocks) counts.push_back(block / unit);
    return fmt::format("{}", fmt::join(counts, " "));
  };
  const auto sum = [&](const auto& blocks) {
    return std::accumulate(blocks.begin(), blocks.end(), 0_B) / unit;
  };
  const std::int64_t own = sizes[rank] / unit;
  const std::string_view name = name_of(call.kind);

  using enum CollectiveKind;
  switch (call.kind) {
    case bcast:
      return fmt::format("bcast {} {} {}", own, call.root, type);
    case reduce:
      return fmt::format("reduce {} 0 {} {}", own, call.root, type);
    case allreduce:
    case scan:
    case exscan:
      return fmt::format("{} {} 0 {}", name, own, type);
    case gather:
    case scatter:
      return fmt::format("{0} {1} {1} {2} {3} {3}", name, own, call.root, type);
    case allgather:
    case alltoall:
      return fmt::format("{0} {1} {1} {2} {2}", name, own, type);
    case gatherv:
      return fmt::format("gatherv {0} {1} {2} {3} {3}", own, list(sizes), call.root, type);
    case scatterv:
      return fmt::format("scatterv {0} {1} {2} {3} {3}", list(sizes), own, call.root, type);
    case allgatherv:
      return fmt::format("allgatherv {0} {1} {2} {2}", own, list(sizes), type);
    case alltoallv:
      return fmt::format("alltoallv {0} {1} {2} {3} {4} {4}", sum(sizes), list(sizes),
                         sum(call.receive_sizes), list(call.receive_sizes), type);
    case reduce_scatter:
      return fmt::format("reducescatter {} 0 {}", list(sizes), type);
    case barrier:
    case neighbor_alltoallv:
      break;
  }
  return std::string(name);
}

}  // namespace tryst::trace::simgrid
