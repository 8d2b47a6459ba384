#include <thread>
#include <utility>

#include <fmt/format.h>

#include "study/traffic_workload.hpp"
#include "tests/support/commands.hpp"
#include "traces/convert/capture.hpp"
#include "traces/formats.hpp"
#include "traces/goal/reader.hpp"
#include "workload/watched.hpp"

namespace tryst {
namespace {

constexpr Rank sharded_ranks = 8;

/// Answers every call as a success, and gives each rank's operations as text. The shards' threads
/// take their ranks in the order given, a batch at a time.
std::vector<std::string> draw_in_shards(const Workload& workload, int shards, bool is_backwards) {
  const Communicators communicators(sharded_ranks);
  const auto program = workload.start({.communicators = &communicators,
                                       .shards = shards,
                                       .shard_of = [=](Rank rank) { return rank % shards; }});
  std::vector<std::string> texts(sharded_ranks);
  const auto draw = [&](Rank rank, Batch& batch) {
    program->next(rank, batch);
    batch.statuses.assign(batch.operations.size() + batch.requests.size(), {.complete = true});
    for (const Operation& operation : batch.operations) {
      const auto* send = std::get_if<op::Send>(&operation.call);
      texts[rank] += fmt::format("{}:{}:{} ", operation.line, operation.call.index(),
                                 send ? send->peer : no_peer);
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(shards);
  for (int shard = 0; shard < shards; ++shard) {
    threads.emplace_back([&, shard] {
      std::vector<Batch> batches(sharded_ranks);
      for (bool goes_on = true; std::exchange(goes_on, false);) {
        for (Rank i = 0; i < sharded_ranks; ++i) {
          const Rank rank = is_backwards ? sharded_ranks - 1 - i : i;
          if (rank % shards != shard || batches[rank].is_last) continue;
          draw(rank, batches[rank]);
          goes_on = true;
        }
      }
    });
  }
  threads.clear();
  return texts;
}

class Shards : public testing::Test, protected InFolder {
 protected:
  Workload ring_as(const std::string& format) const {
    const std::string name = "ring." + format;
    EXPECT_EQ(
        tryst({"trace", "convert", "ring", "-n", "8", "-p", "iterations=60", "-o", name}).status,
        0);
    return format == "goal" ? read_goal(folder.path() / name)
                            : trace::load_replay(folder.path() / name, {});
  }
};

TEST_F(Shards, GetTheSameBatchesInAnyOrderAndOnAnyThread) {
  std::vector<Workload> workloads{
      ring_as("tryst"), ring_as("goal"), ring_as("simgrid"),
      read_traffic_workload(folder.write("t.csv", "source,destination,bytes\n0,7,5\n3,1,9\n")),
      watched(ring_as("tryst"), sharded_ranks, [](Rank /*rank*/, const Batch& /*batch*/) {})};
#ifdef TRYST_HAS_OTF2
  workloads.push_back(ring_as("otf2"));
#endif
  for (const Workload& workload : workloads) {
    const std::vector<std::string> alone = draw_in_shards(workload, 1, false);
    EXPECT_NE(alone.front(), "");
    EXPECT_EQ(draw_in_shards(workload, 4, true), alone) << workload.file;
  }
}

TEST_F(Shards, AreCapturedToTheSameTrace) {
  const Workload workload = ring_as("tryst");
  const std::vector<Locality> localities(sharded_ranks);
  Planner planner({}, localities);
  const auto captured = [&](int shards) {
    const trace::Trace trace = trace::capture(
        workload, sharded_ranks, planner,
        [&](const Workload& observed) { draw_in_shards(observed, shards, shards > 1); });
    std::string bytes;
    for (const trace::RankSurvey& rank : trace.ranks) bytes += *rank.file.memory;
    return bytes;
  };
  EXPECT_EQ(captured(4), captured(1));
}

}  // namespace
}  // namespace tryst
