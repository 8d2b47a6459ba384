#include "tests/workload/fake_executor.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;

FakeResult run_builtin(std::string_view name, Rank ranks, const PatternParameters& given = {}) {
  FakeResult result = execute(find_builtin_pattern(name).value().source(), {ranks, given});
  EXPECT_TRUE(result.is_balanced) << name << " on " << ranks << " ranks";
  return result;
}

TEST(Patterns, EachRunsWithItsDefaultsAtAnyRankCount) {
  for (const BuiltinPattern& pattern : builtin_patterns()) {
    EXPECT_TRUE(pattern.text.starts_with("-- ") && pattern.summary.ends_with('.')) << pattern.name;
    for (const Rank ranks : {1, 2, 3, 7, 12}) run_builtin(pattern.name, ranks);
  }
  for (const std::string_view collective : collective_names) {
    EXPECT_TRUE(find_builtin_pattern(collective)) << collective;
  }
}

TEST(Patterns, HaloHasSixNeighboursInAPeriodicCube) {
  const FakeResult run = run_builtin("halo", 27, {{"iterations", "2"}, {"size", "1KiB"}});
  EXPECT_EQ(run.bytes, 1_KiB * 27 * 6 * 2);
  std::vector<Rank> peers;
  for (const op::Send& send : run.all<op::Send>(0)) peers.push_back(send.peer);
  peers.resize(6);
  EXPECT_THAT(peers, ElementsAre(18, 9, 6, 3, 2, 1));
  // A 4 x 3 grid has 3 x 3 + 4 x 2 inner edges.
  EXPECT_EQ(
      run_builtin("halo", 12, {{"iterations", "1"}, {"dims", "4x3"}, {"periodic", "no"}}).messages,
      2 * 17);
}

TEST(Patterns, RingAndOverlapHaveEachOfTheirForms) {
  for (const char* form : {"sendrecv", "isend", "send_first", "token"}) {
    EXPECT_EQ(run_builtin("ring", 5, {{"form", form}, {"iterations", "3"}}).messages, 15);
  }
  for (const char* form : {"sendrecv", "isend", "persistent"}) {
    EXPECT_EQ(run_builtin("overlap", 5, {{"form", form}, {"iterations", "3"}}).messages, 12);
  }
  const FakeResult put =
      run_builtin("overlap", 2, {{"form", "put"}, {"skew", "2ms"}, {"stride", "11"}});
  EXPECT_EQ(put.all<op::Access>(0).at(0).stride, 11);
  EXPECT_EQ(put.all<op::Compute>(1).at(0).duration - put.all<op::Compute>(0).at(0).duration, 2_ms);
}

TEST(Patterns, BenchmarksSendTheirWindowsAndOneReplyForEach) {
  EXPECT_EQ(run_builtin("bandwidth", 4, {{"window", "8"}}).bytes, 2 * (8 * 1_MiB + 4_B));
  EXPECT_EQ(run_builtin("bandwidth", 2, {{"both_ways", "true"}}).messages, 128);
  for (const char* call : {"waitall", "wait", "waitany", "waitsome"}) {
    EXPECT_EQ(run_builtin("message_rate", 2, {{"completion", call}}).messages, 10 * 65);
  }
  EXPECT_EQ(run_builtin("threaded", 2, {{"threads", "3"}}).messages, 3 * 10 * 65);
}

TEST(Patterns, PrepostedPostsItsShareInTime) {
  for (const auto& [share, late] : {std::pair{"0", 100}, {"0.29", 71}, {"1", 0}}) {
    EXPECT_EQ(run_builtin("preposted", 2, {{"share", share}}).all<op::Probe>(1).size(), late);
  }
}

TEST(Patterns, QueuesAreMatchedFromTheFarEnd) {
  const FakeResult posted = run_builtin("queues", 2, {{"depth", "50"}});
  EXPECT_EQ(posted.most_slots, 50);
  EXPECT_EQ(posted.all<op::Send>(0).at(0).tag, 50);
  const FakeResult unexpected =
      run_builtin("queues", 2, {{"depth", "50"}, {"queue", "unexpected"}});
  EXPECT_EQ(unexpected.all<op::Recv>(1).at(1).tag, 50);
}

TEST(Patterns, RmaAndCollectivesHaveEachOfTheirForms) {
  for (const char* sync : {"fence", "lock", "flush"}) {
    const FakeResult run = run_builtin("rma", 3, {{"sync", sync}, {"operation", "get"}});
    EXPECT_EQ(run.all<op::Access>(2).at(9).kind, op::Access::Kind::get);
  }
  const FakeResult run =
      run_builtin("collective_overlap", 3,
                  {{"collective", "barrier"}, {"persistent", "true"}, {"iterations", "4"}});
  EXPECT_EQ(run.all<op::Start>(0).size(), 4);
}

std::vector<Bytes> sizes_of(const FakeResult& run, CollectiveKind kind) {
  std::vector<Bytes> sizes;
  for (const op::Collective& collective : run.all<op::Collective>(0)) {
    if (collective.call->kind == kind) sizes.push_back(collective.call->size);
  }
  return sizes;
}

// 16 N^3 / P^2 for slabs, and 16 N^3 / (P x the group's size) for pencils.
TEST(Patterns, FftBlocksAreTheTextbooks) {
  const Bytes cube = 16_B * 64 * 64 * 64;
  EXPECT_THAT(sizes_of(run_builtin("fft", 8, {{"n", "64"}, {"decomposition", "slabs"}}),
                       CollectiveKind::alltoall),
              ElementsAre(cube / 64));
  EXPECT_THAT(sizes_of(run_builtin("fft", 8, {{"n", "64"}}), CollectiveKind::alltoall),
              ElementsAre(cube / 16, cube / 32));
}

TEST(Patterns, TrainingFusesWhatACycleMakesUpToTheBuffer) {
  const auto reductions = [](const char* fusion) {
    return sizes_of(run_builtin("training", 3,
                                {{"model", "6MiB"},
                                 {"tensors", "6"},
                                 {"backward", "6ms"},
                                 {"cycle", "3ms"},
                                 {"fusion", fusion}}),
                    CollectiveKind::allreduce);
  };
  EXPECT_THAT(reductions("128MiB"), ElementsAre(3_MiB, 3_MiB));
  EXPECT_THAT(reductions("2MiB"), ElementsAre(2_MiB, 1_MiB, 2_MiB, 1_MiB));
  EXPECT_EQ(reductions("0"), std::vector(6, 1_MiB));
}

TEST(Patterns, ProcessGridAndWavefrontFollowTheirGrid) {
  const FakeResult grid = run_builtin("process_grid", 12, {{"dims", "2x2x3"}, {"row", "bcast"}});
  const auto calls = [&](Rank rank, int step) {
    return grid.all<op::Collective>(rank).at(step).comm;
  };
  EXPECT_TRUE(calls(0, 0) == calls(2, 0) && calls(0, 0) != calls(3, 0));
  EXPECT_TRUE(calls(0, 1) == calls(3, 1) && calls(0, 1) != calls(6, 1));
  EXPECT_EQ(run_builtin("wavefront", 12).messages, 17 * 10 * 4);
}

std::vector<GraphEdge> edges_of(const FakeResult& run, Rank rank) {
  return run.all<op::CreateCommunicator>(rank).at(0).membership->edges;
}

TEST(Patterns, SpmvSendsTheSurfaceOfAStencilsCube) {
  for (const auto& [points, neighbours, elements] :
       {std::tuple{27, 26, 6 * 16 + 12 * 4 + 8}, {7, 6, 6 * 16}}) {
    const FakeResult run =
        run_builtin("spmv", 27, {{"side", "4"}, {"points", std::to_string(points)}});
    Bytes sent;
    for (const GraphEdge& edge : edges_of(run, 13)) sent += edge.bytes;
    EXPECT_EQ(edges_of(run, 13).size(), neighbours);
    EXPECT_EQ(sent, elements * 8_B);
    const auto work = run.all<op::Compute>(13);
    EXPECT_EQ(work.at(0).duration + work.at(1).duration, 1_ns * 64 * points);
  }
}

TEST(Patterns, SpmvSendsEachColumnOnceToTheRanksThatUseIt) {
  const ScratchFolder folder;
  const std::string file = folder.write("a.mtx", R"(%%MatrixMarket matrix coordinate pattern general
    6 6 5
    1 1
    3 1
    4 1
    4 2
    6 2)");
  const FakeResult run = run_builtin("spmv", 3, {{"matrix", file}});
  const std::vector<GraphEdge> edges = edges_of(run, 0);
  ASSERT_EQ(edges.size(), 2);
  EXPECT_THAT(edges[0].values, ElementsAre(0, 1));
  EXPECT_EQ(std::pair(edges[1].destination, edges[1].bytes), std::pair(2, 8_B));
  EXPECT_THAT(edges_of(run, 1), testing::IsEmpty());
  run_builtin("spmv", 11, {{"matrix", file}});
}

}  // namespace
}  // namespace tryst
