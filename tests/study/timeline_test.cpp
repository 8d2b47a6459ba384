#include <algorithm>
#include <tuple>
#include <utility>

#include "sim/random.hpp"
#include "study/timeline/recorded_run.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

/// On a star where a byte takes 1 ns and a packet 1 us more. Up to 1,000 bytes go eagerly.
RecordedRun record_script(const std::string& script, Rank ranks = 2,
                          const RecordingOptions& options = {}) {
  const ScratchFolder folder;
  const auto machine = folder.write("hand.toml", R"(format = 1
    network = { latency = "1us", injection_bandwidth = "1GB/s" }
    mpi = { eager_limit = 1000, long_protocol = "put" })");
  return record_run(prepare({.workload = folder.write("test.lua", script),
                             .machine = {.name = machine},
                             .ranks = ranks}),
                    options);
}

constexpr auto late_receive =
    "if rank == 0 then send(1, 10000) else compute('5us') recv(0, 10000) end";

TEST(Timeline, HasEachPacketOfARendezvous) {
  std::vector<std::tuple<std::string_view, Rank, Time, Time, Time>> flights;
  for (const Timeline::Flight& flight : record_script(late_receive).timeline.flights) {
    flights.emplace_back(flight.packet, flight.from.rank, flight.start, flight.arrival, flight.end);
  }
  EXPECT_THAT(flights, ElementsAre(FieldsAre("RTS", 0, 0_us, 1_us, 5_us),
                                   FieldsAre("CTS", 1, 5_us, 6_us, 6_us),
                                   FieldsAre("data", 0, 6_us, 17_us, 17_us)));
}

TEST(Timeline, TracesTheCriticalPathThroughTheLateRank) {
  std::vector<std::pair<Time, Rank>> corners;
  for (const auto& [time, actor, line] : record_script(late_receive).timeline.critical_path) {
    if (corners.empty() || corners.back().first != time) corners.emplace_back(time, actor.rank);
  }
  EXPECT_THAT(corners, ElementsAre(FieldsAre(0_us, 1), FieldsAre(5_us, 1), FieldsAre(6_us, 0),
                                   FieldsAre(17_us, 1)));
}

TEST(Timeline, KnowsHowLongEntriesStayInTheQueues) {
  const RecordedRun run = record_script(R"(
    if rank == 0 then send(1, 1000, 1) send(1, 1000, 2)
    else recv(0, 1000, 2) compute('4us') recv(0, 1000, 1) end)");
  EXPECT_THAT(run.timeline.stays,
              ElementsAre(FieldsAre(0_us, 3_us, 1, Timeline::Queue::posted),
                          FieldsAre(2_us, 7_us, 1, Timeline::Queue::unexpected)));
}

TEST(Timeline, OfADeadlockHasTheStuckCallsAndTheUnmatchedPackets) {
  const RecordedRun run = record_script("send(1 - rank, 2048) recv(1 - rank, 2048)");
  EXPECT_FALSE(run.result);
  EXPECT_THAT(run.deadlock, HasSubstr("2 of 2 ranks"));
  ASSERT_EQ(run.timeline.calls.size(), 2);
  EXPECT_TRUE(run.timeline.calls[0].is_stuck);
  EXPECT_EQ(run.timeline.call_texts[run.timeline.calls[0].text], "send(to 1, 2 KiB)");
  ASSERT_EQ(run.timeline.flights.size(), 2);
  EXPECT_EQ(run.timeline.flights[0].matched, Time::max());
}

TEST(Timeline, KeepsWhatNeverMatchedInItsQueueForEver) {
  const RecordedRun run =
      record_script("if rank == 0 then send(1, 2048, 1) else recv(0, 2048, 2) end");
  EXPECT_THAT(run.timeline.stays,
              ElementsAre(FieldsAre(0_us, Time::max(), 1, Timeline::Queue::posted),
                          FieldsAre(1_us, Time::max(), 1, Timeline::Queue::unexpected)));
}

TEST(Timeline, CountsNoPayloadThatNeverLeft) {
  const RecordedRun run = record_script(
      "if rank == 0 then send(1, 100) send(1, 3000, 1) else recv(0, 3000, 1) end "
      "send(1 - rank, 2048, 2)",
      2, {.with_totals = true});
  EXPECT_THAT(run.traffic.entries, ElementsAre(FieldsAre(0, 1, 3100_B)));
}

TEST(Timeline, GivesEachThreadItsOwnTime) {
  const RecordedRun run =
      record_script("compute('1us') threads(2, function(t) compute((t + 1) * 1e-6) end)", 1);
  std::vector<std::tuple<int, Time, Time>> spans;
  spans.reserve(run.timeline.spans.size());
  for (const Timeline::Span& span : run.timeline.spans) {
    spans.emplace_back(span.actor.thread, span.start, span.end);
  }
  std::ranges::sort(spans);
  EXPECT_THAT(spans, ElementsAre(FieldsAre(0, 0_us, 1_us), FieldsAre(1, 1_us, 2_us),
                                 FieldsAre(2, 1_us, 3_us)));
}

TEST(Timeline, DropsRanksAndThenTimeToStayWithinItsSize) {
  const std::string script = "for _ = 1, 100 do compute('1us') end";
  const Timeline fewer_ranks = record_script(script, 64, {.most_events = 7000}).timeline;
  EXPECT_EQ(fewer_ranks.describe_extent(64), "ranks 0-31 of 64");
  EXPECT_EQ(fewer_ranks.size(), 32 * 200);

  const Timeline less_time = record_script(script, 64, {.most_events = 1000}).timeline;
  EXPECT_THAT(less_time.describe_extent(64), HasSubstr("ranks 0-15 of 64, from 0 s to "));
  EXPECT_LE(less_time.size(), 1000);
  EXPECT_EQ(less_time.spans.size(), 16 * (less_time.window.until / 1_us + 1));
}

TEST(Activity, SharesSumToTheTimeOfEachRank) {
  const RecordedRun run = record_script("compute((rank + 1) * 1e-6)", 300, {.with_totals = true});
  const Activity& activity = *run.activity;
  ASSERT_EQ(activity.ranks_per_row(), 3);
  for (const std::size_t row : {0, 57, 99}) {
    double seconds = 0;
    for (std::size_t column = 0; column < activity.columns(); ++column) {
      seconds += activity.share(row, column, Reason::compute) * activity.column_width().seconds();
    }
    EXPECT_NEAR(seconds, static_cast<double>(3 * row + 2) * 1e-6, 1e-12);
  }
}

ScenarioRequest random_request(Random& random) {
  const auto any_of = [&](std::initializer_list<const char*> choices) {
    return std::string(choices.begin()[random.below(static_cast<int>(choices.size()))]);
  };
  return {.workload = any_of({"halo", "overlap", "allreduce", "alltoall", "rma", "wavefront"}),
          .parameters = {{"size", any_of({"64", "32KiB", "1MiB"})}},
          .machine = {.name = "torus",
                      .settings = {{"mpi.progress", any_of({"polling", "thread"})},
                                   {"nic.matching", any_of({"software", "expected", "full"})},
                                   {"mpi.long_protocol", any_of({"put", "get", "pipelined"})}}},
          .ranks = 2 + random.below(7),
          .ranks_per_node = 1 + random.below(2)};
}

void expect_spans_to_tile_each_rank(const RecordedRun& run) {
  std::vector<RankResult> drawn(run.ranks());
  const std::vector<RankResult>& reported = run.result->job.ranks;
  for (const auto& [start, end, actor, line, reason] : run.timeline.spans) {
    if (!actor.is_main() || start >= reported[actor.rank].finish) continue;
    EXPECT_EQ(start, std::exchange(drawn[actor.rank].finish, end));
    drawn[actor.rank].reasons[reason] += end - start;
  }
  for (Rank rank = 0; rank < run.ranks(); ++rank) {
    EXPECT_EQ(drawn[rank].reasons.times, reported[rank].reasons.times);
  }
}

TEST(Timeline, AgreesWithTheReportAndDoesNotChangeIt) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Scenario scenario = prepare(random_request(random));
    const RecordedRun run = record_run(scenario, RecordingOptions{.with_totals = true});
    const JobResult plain = simulate(scenario).job;
    EXPECT_EQ(run.result->job.time, plain.time);
    expect_spans_to_tile_each_rank(run);

    Bytes traffic;
    for (const TrafficMatrix::Entry& entry : run.traffic.entries) traffic += entry.bytes;
    EXPECT_EQ(traffic, plain.bytes);

    const Timeline& timeline = run.timeline;
    EXPECT_EQ(std::ranges::count(timeline.flights, false, &Timeline::Flight::is_data),
              plain.control_messages);
    EXPECT_TRUE(std::ranges::is_sorted(timeline.critical_path, {}, &Timeline::Point::time));
    EXPECT_EQ(timeline.critical_path.back().time, plain.time);
  }
}

TEST(Timeline, ReadsRanksAndWindows) {
  EXPECT_THAT(parse_ranks("8, 0-2,1"), ElementsAre(0, 1, 2, 8));
  for (const char* text : {"3-1", "-1", "a", "1-", "", "0-99999999999"}) {
    EXPECT_THROW(parse_ranks(text), InputError) << text;
  }
  EXPECT_THAT(parse_window("1.5us..2ms"), FieldsAre(1500_ns, 2_ms));
  EXPECT_THAT(parse_window("..2ms"), FieldsAre(0_ns, 2_ms));
  for (const char* text : {"2ms", "2ms..1ms", "1..2"}) {
    EXPECT_THROW(parse_window(text), InputError) << text;
  }
}

}  // namespace
}  // namespace tryst
