#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "collectives/registry/registry.hpp"
#include "sim/random.hpp"
#include "tests/collectives/interpreter.hpp"
#include "tests/support/support.hpp"

// Runs every algorithm on symbolic data, and compares with the MPI standard's definition.
namespace tryst {
namespace {

using enum CollectiveKind;

std::uint64_t first_ranks(Rank count) { return (std::uint64_t{1} << count) - 1; }

void append(Symbols& symbols, std::uint64_t ranks, Bytes start, Bytes size) {
  for (std::int64_t i = 0; i < size.count(); ++i) symbols.push_back({ranks, start.count() + i});
}

Bytes block_size(const CollectiveCall& call, Rank rank) {
  return call.sizes.empty() ? call.size : call.sizes[rank];
}

Bytes block_start(const CollectiveCall& call, Rank rank) {
  return call.sizes.empty() ? call.size * rank
                            : std::accumulate(call.sizes.begin(), call.sizes.begin() + rank, 0_B);
}

/// The output that MPI defines, if each rank names the bytes of its input by their offsets.
Symbols defined_output(const Calls& calls, Rank rank) {
  const CollectiveCall& call = calls[rank];
  const auto ranks = static_cast<Rank>(calls.size());
  const std::uint64_t root = std::uint64_t{1} << call.root;
  Symbols out;
  switch (call.kind) {
    case bcast:
      append(out, root, 0_B, call.size);
      break;
    case reduce:
    case allreduce:
      if (call.kind == allreduce || rank == call.root)
        append(out, first_ranks(ranks), 0_B, call.size);
      break;
    case gather:
    case gatherv:
      if (rank != call.root) break;
      [[fallthrough]];
    case allgather:
    case allgatherv:
      for (Rank i = 0; i < ranks; ++i) append(out, std::uint64_t{1} << i, 0_B, block_size(call, i));
      break;
    case scatter:
    case scatterv:
      append(out, root, block_start(call, rank), block_size(call, rank));
      break;
    case alltoall:
    case alltoallv:
      for (Rank i = 0; i < ranks; ++i) {
        append(out, std::uint64_t{1} << i, block_start(calls[i], rank), block_size(calls[i], rank));
      }
      break;
    case reduce_scatter:
      append(out, first_ranks(ranks), block_start(call, rank), block_size(call, rank));
      break;
    case scan:
      append(out, first_ranks(rank + 1), 0_B, call.size);
      break;
    case exscan:
      out.resize(rank == 0 ? call.size.count() : 0);
      if (rank > 0) append(out, first_ranks(rank), 0_B, call.size);
      break;
    default:
      break;
  }
  return out;
}

template <class Value>
Value one_of(Random& random, std::initializer_list<Value> values) {
  return std::data(values)[random.below(values.size())];
}

std::vector<Locality> drawn_placement(Rank ranks, Random& random) {
  std::vector<Locality> localities = in_blocks(ranks, one_of(random, {1, 2, 3, 4, 8}));
  const bool is_shuffled = random.below(3) == 0;
  for (Locality& locality : localities) {
    if (is_shuffled) locality.node = random.below(5);
    locality.socket = static_cast<std::int16_t>(random.below(2));
    locality.numa = static_cast<std::int16_t>(2 * locality.socket + random.below(2));
  }
  // Full nodes whose ranks are not consecutive.
  if (random.below(3) == 0) random.shuffle(std::span(localities));
  return localities;
}

/// Vectors are about as long as there are ranks, where algorithms change their behaviour.
Bytes drawn_size(CollectiveKind kind, Rank ranks, Bytes element, int round, Random& random) {
  if (kind != bcast && kind != reduce && kind != allreduce) return Bytes(1 + random.below(5));
  const std::array elements{1 + random.below(ranks), ranks, ranks + 1 + random.below(ranks),
                            3 * ranks + random.below(2 * ranks)};
  return element * elements[round % elements.size()] - Bytes(random.below(element.count()));
}

Calls drawn_calls(const coll::Algorithm& algorithm, Rank ranks, int round, Random& random) {
  const CollectiveKind kind = algorithm.kind;
  CollectiveCall call{.kind = kind, .algorithm = std::string(algorithm.name)};
  call.root = std::array{random.below(ranks), 0, ranks - 1, 1 % ranks}[(round + ranks) % 4];
  call.element_size = Bytes(one_of(random, {1, 2, 3}));
  call.radix = one_of(random, {0, algorithm.radix.least == 1 ? 1 : 2, 3, 4, 5, 9, 40});
  call.segment = Bytes(one_of(random, {0, 1, 3, 4, 7, 16}));

  const bool is_uneven = kind == gatherv || kind == scatterv || kind == allgatherv ||
                         kind == alltoallv || (kind == reduce_scatter && round % 2 == 0);
  const auto drawn_sizes = [&] {
    std::vector<Bytes> sizes(ranks);
    for (Bytes& size : sizes) size = Bytes(one_of(random, {0, 0, 1, 2, 5}));
    return sizes;
  };
  if (is_uneven) call.sizes = drawn_sizes();
  if (!is_uneven && kind != barrier)
    call.size = drawn_size(kind, ranks, call.element_size, round, random);

  Calls calls(ranks, call);
  for (Rank source = 0; kind == alltoallv && source < ranks; ++source) {
    calls[source].sizes = drawn_sizes();
    for (Rank i = 0; i < ranks; ++i) calls[i].receive_sizes.push_back(calls[source].sizes[i]);
  }
  return calls;
}

void prove(TestWorld& world, const Calls& calls, std::uint64_t seed,
           nccl::KernelPlanner* kernels = nullptr) {
  const CollectiveCall& call = calls.front();
  const Rank ranks = world.comm.size();
  std::vector<RankState> states(ranks);
  for (Rank rank = 0; rank < ranks; ++rank) {
    append(states[rank].input, std::uint64_t{1} << rank, 0_B,
           user_buffer_sizes(calls[rank], world.comm, rank).input);
  }
  if (call.kind == bcast) states[call.root].output = defined_output(calls, call.root);

  SCOPED_TRACE(fmt::format("{} on {} ranks: root {}, size {}, element {}, k {}, segment {}",
                           call.algorithm, ranks, call.root, call.size.count(),
                           call.element_size.count(), call.radix, call.segment.count()));
  ASSERT_NO_THROW(kernels ? interpret_kernels(world, *kernels, calls, states, seed)
                          : interpret(world, calls, states, seed));
  for (Rank rank = 0; rank < ranks; ++rank) {
    ASSERT_TRUE(states[rank].output == defined_output(calls, rank)) << "rank " << rank;
    ASSERT_TRUE(call.kind != barrier || states[rank].heard_from == first_ranks(ranks));
  }
}

class Proof : public testing::TestWithParam<CollectiveKind> {};

TEST_P(Proof, EveryAlgorithmGivesWhatMpiDefines) {
  for (Rank ranks = 1; ranks <= 33; ++ranks) {
    Random random(ranks);
    for (int round = 0; round < 4; ++round) {
      const CollectiveConfig config{
          .selection = one_of(random, {"mpich", "openmpi", "openmpi3", "openmpi5"}),
          .switches = {.limit = one_of(random, {0_B, 20_B, 1_KiB}),
                       .payload = one_of(random, {1_B, 8_B, 1_KiB}),
                       .outstanding = one_of(random, {1, 3})}};
      TestWorld world(drawn_placement(ranks, random), config);
      for (const coll::Algorithm& algorithm : coll::algorithms_of(GetParam())) {
        prove(world, drawn_calls(algorithm, ranks, round, random), random.bits());
      }
      if (HasFailure()) return;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Proof,
                         testing::Values(barrier, bcast, reduce, allreduce, gather, gatherv,
                                         scatter, scatterv, allgather, allgatherv, alltoall,
                                         alltoallv, reduce_scatter, scan, exscan),
                         [](const auto& test) { return std::string(name_of(test.param)); });

GpuNode drawn_gpus(Random& random) {
  GpuNode node{
      .count = 4,
      .wiring = static_cast<GpuWiring>(random.below(3)),
      .link_bandwidth = Rate(one_of(random, {25e9, 50e9})),
      .nic = one_of<std::vector<std::int32_t>>(random, {{0, 0, 0, 0}, {0, 0, 1, 1}, {0, 1, 2, 3}}),
      .nic_rate = Rate(one_of(random, {12.5e9, 50e9}))};
  if (node.wiring == GpuWiring::pairwise && random.below(2) == 0)
    node.link_counts = {{0, 2, 0, 1}, {2, 0, 1, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}};
  return node;
}

/// With a small buffer, a few kilobytes already take several rounds.
std::vector<Locality> drawn_localities(Rank ranks, Rank per_node, Random& random) {
  std::vector<Locality> localities(ranks);
  for (Rank rank = 0; rank < ranks; ++rank) localities[rank] = {rank / per_node, rank % per_node};
  if (ranks % 3 == 0) random.shuffle(std::span(localities));
  return localities;
}

TEST(NcclProof, EveryMethodGivesWhatMpiDefines) {
  for (Rank ranks = 1; ranks <= 12; ++ranks) {
    Random random(ranks);
    const Rank per_node = 1 + random.below(4);
    TestWorld world(drawn_localities(ranks, per_node, random));
    const GpuNode node = drawn_gpus(random);
    const nccl::Settings settings{.buffer_size = 4_KiB};
    nccl::KernelPlanner kernels(node, settings, world.localities);
    for (const CollectiveKind kind : {allreduce, allgather, reduce_scatter, bcast, reduce}) {
      const bool has_blocks = kind == allgather || kind == reduce_scatter;
      for (const nccl::Method method : nccl::methods_of(kind)) {
        const CollectiveCall call{
            .kind = kind,
            .root = has_root(kind) ? random.below(ranks) : 0,
            .size = 4_B * (1 + random.below(has_blocks ? 1500 / ranks : 1500)),
            .algorithm = method.name(),
            .radix = one_of(random, {0, 1, 2, 5})};
        prove(world, Calls(ranks, call), random.bits(), &kernels);
      }
    }
    for (const CollectiveKind kind :
         {gather, gatherv, scatter, scatterv, allgatherv, alltoall, alltoallv}) {
      Calls calls = drawn_calls(coll::algorithms_of(kind).front(), ranks, 0, random);
      for (CollectiveCall& call : calls) call.algorithm.clear();
      prove(world, calls, random.bits(), &kernels);
    }
    if (HasFailure()) return;
  }
}

TEST(NcclProof, LongBlocksGoInSlicesOnSeveralChannels) {
  TestWorld world({{0, 0}, {0, 1}, {1, 0}});
  const GpuNode node{.count = 2, .link_bandwidth = Rate(50e9), .nic_rate = Rate(25e9)};
  const nccl::Settings settings;
  nccl::KernelPlanner kernels(node, settings, world.localities);
  prove(world, Calls(3, {.kind = alltoall, .size = 270'001_B}), 1, &kernels);
}

TEST(Interpreter, NoticesRanksThatDisagree) {
  TestWorld world(in_blocks(2));
  const auto failure_of = [&](const CollectiveCall& first, const CollectiveCall& second) {
    std::vector<RankState> states(2);
    append(states[0].output, 1, 0_B, first.size);
    return error_of<std::logic_error>([&] { interpret(world, {first, second}, states, 0); });
  };
  EXPECT_EQ(failure_of({.kind = bcast, .size = 4_B}, {.kind = bcast, .size = 8_B}),
            "a receive of another size than its send");
  EXPECT_EQ(failure_of({.kind = bcast, .size = 4_B}, {.kind = bcast}), "deadlock");
}

}  // namespace
}  // namespace tryst
