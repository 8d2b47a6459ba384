#include "traces/noise/interruptions.hpp"

#include "sim/random.hpp"
#include "tests/support/support.hpp"
#include "traces/model/trace_builder.hpp"
#include "traces/replay/replay.hpp"

namespace tryst::trace {
namespace {

constexpr int noisy_steps = 100;

/// Each step is compute and a barrier. `describe(rank, step, event)` gives the compute.
Trace noisy_trace(const char* clock, auto describe) {
  TraceBuilder builder("test", {.ranks = 4, .clock = clock});
  for (Rank rank = 0; rank < 4; ++rank) {
    builder.add(rank, {.kind = Event::Kind::collective, .function = "MPI_Barrier"});
    for (int step = 0; step < noisy_steps; ++step) {
      Event event{.kind = Event::Kind::collective, .function = "MPI_Barrier"};
      describe(rank, step, event);
      builder.add(rank, event);
    }
    builder.add(rank, {.kind = Event::Kind::end, .function = "MPI_Finalize"});
  }
  return std::move(builder).finish();
}

/// Of all ranks in a replay.
Time replayed_compute(const Trace& trace, const ReplayOptions& options = {}) {
  const auto program = replay(trace, options).start({});
  Time sum;
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    for (Batch batch; !batch.is_last;) {
      program->next(rank, batch);
      for (const Operation& operation : batch.operations) {
        if (const auto* compute = std::get_if<op::Compute>(&operation.call))
          sum += compute->duration;
      }
    }
  }
  return sum;
}

void expect_all_kept(const Trace& trace) {
  EXPECT_EQ(replayed_compute(trace), replayed_compute(trace, {.keeps_interruptions = true}));
}

TEST(Interruptions, LoneSpikesGoAndImbalanceStays) {
  const auto describe = [](Rank rank, int step, Event& event) {
    event.compute = 1_ms * (1 + rank) + (step == 17 + 20 * rank || step == 5 + rank ? 8_ms : 0_ms);
  };
  const Trace trace = noisy_trace("wall", describe);
  EXPECT_EQ(replayed_compute(trace), 10_ms * noisy_steps);
  EXPECT_EQ(replayed_compute(without_interruptions(trace)), 10_ms * noisy_steps);
  EXPECT_NEAR(Interruptions(trace).total().removed_s, 0.016, 1e-9);
  // CPU time has no room for so long an interruption, and a script's times are as it wants them.
  expect_all_kept(noisy_trace("cpu", describe));
  expect_all_kept(noisy_trace("none", describe));
}

TEST(Interruptions, WhatRecursLastsOrIsSharedIsTheProgramsOwn) {
  for (const auto& is_heavy : std::initializer_list<bool (*)(Rank, int)>{
           [](Rank rank, int step) { return rank == 2 && step % 10 == 3; },
           [](Rank rank, int step) { return rank == 2 && step % 30 == 29; },
           [](Rank rank, int step) { return step % 4 == rank; },
           [](Rank rank, int step) { return rank == 1 && step >= 61 && step < 66; },
           [](Rank rank, int step) { return rank == 1 && step >= 93; },
           [](Rank /*rank*/, int step) { return step == 42; }}) {
    expect_all_kept(noisy_trace("wall", [&](Rank rank, int step, Event& event) {
      event.compute = is_heavy(rank, step) ? 5_ms : 1_ms;
    }));
  }
}

TEST(Interruptions, WhatTheRecorderSawIsTakenOutOfAnyLoad) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    Time work;
    const Trace trace = noisy_trace("wall", [&](Rank /*rank*/, int /*step*/, Event& event) {
      const Time own = 1_us * (500 + random.below(1000));
      const bool shares_core = random.below(2) == 0;
      work += own;
      event.pace = shares_core ? 800 : 500;
      event.interrupted = random.below(3) == 0 ? 4_ms : 0_ms;
      event.compute = own.scaled(shares_core ? 1.5 : 1) + event.interrupted;
    });
    // As recorded it is 2.6 times the work.
    EXPECT_NEAR(replayed_compute(trace).seconds() / work.seconds(), 1, 0.08) << seed;
  }
}

TEST(Interruptions, ASharedCoreShowsBetweenRanksInCodeThatRunsOnce) {
  constexpr Rank ranks = 32;
  TraceBuilder builder("test", {.ranks = ranks, .clock = "cpu"});
  for (Rank rank = 0; rank < ranks; ++rank) {
    const bool shares_core = rank % 2 == 0;
    builder.add(rank, {.kind = Event::Kind::end,
                       .function = "MPI_Finalize",
                       .compute = shares_core ? 16_ms : 10_ms,
                       .pace = shares_core ? 1800U : 1000U});
  }
  EXPECT_NEAR(replayed_compute(std::move(builder).finish()).seconds(), 0.010 * ranks, 1e-9);
}

/// 64 ranks in CPU time, with `compute_of(rank, step)` before each barrier.
Trace wide_trace(int steps, auto compute_of) {
  TraceBuilder builder("test", {.ranks = 64, .clock = "cpu"});
  for (Rank rank = 0; rank < 64; ++rank) {
    for (int step = 0; step < steps; ++step) {
      builder.add(rank, {.kind = Event::Kind::collective,
                         .function = "MPI_Barrier",
                         .compute = compute_of(rank, step)});
    }
    builder.add(rank, {.kind = Event::Kind::end, .function = "MPI_Finalize"});
  }
  return std::move(builder).finish();
}

TEST(Interruptions, InAFewStepsARankIsJudgedByTheOthers) {
  const auto late_once = [](Rank late) {
    return [late](Rank rank, int step) { return rank == late && step == 1 ? 900_us : 100_us; };
  };
  // It is cut to a fifth above the others.
  EXPECT_NEAR(replayed_compute(wide_trace(3, late_once(7))).seconds(), 64 * 300e-6 + 20e-6, 1e-9);
  expect_all_kept(wide_trace(3, late_once(0)));
  expect_all_kept(
      wide_trace(3, [](Rank rank, int /*step*/) { return rank == 7 ? 900_us : 100_us; }));
  expect_all_kept(
      wide_trace(1, [](Rank rank, int /*step*/) { return rank == 7 ? 900_us : 100_us; }));
  expect_all_kept(wide_trace(
      3, [](Rank rank, int step) { return rank % 8 == 1 && step == 1 ? 900_us : 100_us; }));
}

TEST(Interruptions, MuchComputeMayHideAStallOfMilliseconds) {
  const auto stalled = [](Rank late, Time stall) {
    return wide_trace(
        20, [=](Rank rank, int step) { return 1_ms + (rank == late && step == 9 ? stall : 0_ms); });
  };
  EXPECT_EQ(replayed_compute(stalled(7, 4_ms)), 1_ms * 64 * 20);
  expect_all_kept(stalled(0, 4_ms));
  expect_all_kept(stalled(7, 20_ms));
}

TEST(Interruptions, DoNotShortenALoopThatWatchesTheClock) {
  Random random(1);
  expect_all_kept(noisy_trace("wall", [&](Rank /*rank*/, int /*step*/, Event& event) {
    event.compute = 10_ms;
    event.interrupted = 1_ms * (1 + random.below(6));
    event.pace = 500;
  }));
}

}  // namespace
}  // namespace tryst::trace
