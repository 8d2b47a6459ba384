#include <fmt/format.h>

#include "sim/random.hpp"
#include "tests/protocols/rig.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Rank 1 posts a long receive and then runs `receiver`, with the request in r.
std::string receiving_with(const std::string& receiver) {
  return by_rank({"send(1, 100000)", "local r = irecv(0, 100000) " + receiver});
}

TEST(Progress, AThreadSlowsComputeByWhereItRuns) {
  Rig rig;
  rig.mpi.progress = Progress::thread;
  const std::string script = receiving_with("compute('200us') wait(r)");
  for (const auto& [placement, finish] : {std::pair(ThreadPlacement::spare_core, 200),
                                          {ThreadPlacement::smt_sibling, 286},
                                          {ThreadPlacement::same_core, 400}}) {
    rig.mpi.thread_placement = placement;
    EXPECT_THAT(rig.finishes(script), ElementsAre(104, finish));
  }
  rig.mpi.thread_slowdown = 1.5;
  EXPECT_THAT(rig.finishes(script), ElementsAre(104, 300));
}

TEST(Progress, AThreadWakesLateAndEveryCallLocks) {
  Rig rig;
  rig.mpi.progress = Progress::thread;
  rig.mpi.thread_wakeup = 10_us;
  const std::string script = receiving_with("compute('200us') wait(r)");
  EXPECT_THAT(rig.finishes(script), ElementsAre(124, 200));  // late for the RTS and for the data
  rig.mpi.lock_cost = 2_us;
  EXPECT_EQ(rig.run(script).ranks[1].finish, 204_us);
}

TEST(Progress, TheApplicationsOwnPollsMoveATransfer) {
  Rig rig;
  // The RTS is read at 30, and the data that arrives at 132 is read at 150.
  EXPECT_THAT(rig.finishes(receiving_with("poll_until({ r }, '30us')")), ElementsAre(151, 150));
  EXPECT_THAT(rig.finishes(receiving_with("compute('200us', { poll_every = '30us' }) wait(r)")),
              ElementsAre(151, 200));
  rig.mpi.poll_cost = 1_us;
  EXPECT_EQ(rig.run(receiving_with("compute('200us', { poll_every = '30us' }) wait(r)")).time,
            206_us);
}

TEST(Progress, DeclaredPollingEqualsTheLoopThatItStandsFor) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    Rig rig;
    rig.mpi.poll_cost = 700'001_ps * random.below(3);
    rig.mpi.recv_overhead = 300'007_ps * random.below(2);
    const std::string interval = fmt::format("'{}ps'", 1'000'003 + random.below(40'000'000));
    const JobResult declared = rig.run(receiving_with("poll_until({ r }, " + interval + ")"));
    const JobResult loop =
        rig.run(receiving_with("while not test(r) do compute(" + interval + ") end"));
    EXPECT_EQ(declared.ranks[1].finish, loop.ranks[1].finish);
    EXPECT_EQ(declared.ranks[1].reasons.times, loop.ranks[1].reasons.times);
  }
}

TEST(Progress, ATrillionDeclaredPollsAreSkipped) {
  Rig rig;
  rig.mpi.poll_cost = 1_ns;
  const JobResult result =
      rig.run(by_rank({"compute(2000) send(1, 0)", "poll_until({ irecv(0, 0) }, '1ns')"}));
  EXPECT_EQ(result.ranks[1].reasons[Reason::compute], 1000_s + 500_ns);
  EXPECT_EQ(result.time, 2000_s + 1001_ns);
}

TEST(Progress, AHelperThreadCostsItsShareOfTheWork) {
  EXPECT_THAT(Rig().finishes(receiving_with("compute('300us', { helper_among = 4 }) wait(r)")),
              ElementsAre(104, 400));
}

TEST(Progress, TheCpuIsFreeWhileItsGpuComputes) {
  const JobResult result = Rig().run(receiving_with(
      "waitall({ compute('100us', { gpu = true }), compute('200us', { gpu = true }), r })"));
  EXPECT_EQ(result.ranks[0].finish, 104_us);
  EXPECT_EQ(result.ranks[1].finish, 300_us);
}

TEST(Progress, ASpinThatTakesNoTimeMovesOnToTheNextEvent) {
  EXPECT_THAT(Rig().finishes(receiving_with("repeat until test(r)")), ElementsAre(104, 103));
  EXPECT_THAT(Rig().finishes(by_rank({"compute('9us') send(1, 0, 5)",
                                      "repeat until iprobe(0, 4) or iprobe(0, 5) recv(0, 0, 5)"})),
              ElementsAre(9, 10));
}

TEST(Progress, ALoopOfTestsThatEndsIsNoDeadlock) {
  EXPECT_THAT(Rig().finishes(by_rank(
                  {"recv(1, 0) send(1, 0)",
                   "local r = irecv(0, 0) for _ = 1, 5000 do test(r) end send(0, 0) wait(r)"})),
              ElementsAre(1, 2));
}

TEST(Progress, AShortLoopOfTestsTakesNoTime) {
  EXPECT_THAT(Rig().finishes(by_rank(
                  {"compute('50us') send(1, 0)",
                   "local r = irecv(0, 0) for _ = 1, 500 do test(r) end compute('50us') wait(r)"})),
              ElementsAre(50, 51));
}

TEST(Progress, PollingForEverIsADeadlock) {
  Rig rig;
  rig.options.limits.idle_polls = 1000;
  EXPECT_THAT(rig.deadlock(by_rank({"local r = irecv(1, 0) repeat until test(r)"})),
              HasSubstr("rank 0, test.lua:1, in test"));
  EXPECT_THAT(rig.deadlock(by_rank({"local r = irecv(1, 0) repeat compute('1us') until test(r)"})),
              HasSubstr("--limit idle_polls"));
}

TEST(Progress, ANonblockingCollectiveNeedsIt) {
  Rig rig;
  rig.ranks = 8;
  const std::string script =
      "local r = iallreduce(1000, { algorithm = 'recursive_doubling' }) compute('50us') wait(r)";
  const JobResult polling = rig.run(script);
  EXPECT_EQ(polling.time, 54_us);  // only the first of three rounds of 2 us is hidden
  EXPECT_EQ(polling.ranks[0].reasons[Reason::missing_progress], 4_us);
  rig.mpi.progress = Progress::thread;
  EXPECT_EQ(rig.run(script).time, 50_us);
}

TEST(Progress, JitterFollowsTheSeed) {
  Rig rig;
  rig.mpi.wakeup_jitter = 10_us;
  const std::string script =
      "for _ = 1, 500 do " + by_rank({"send(1, 0) recv(1, 0)", "recv(0, 0) send(0, 0)"}) + " end";
  const Time first = rig.run(script).time;
  EXPECT_NEAR(first.seconds(), 1000 * 6e-6, 3e-4);
  EXPECT_EQ(rig.run(script).time, first);
  rig.options.seed = 1;
  EXPECT_NE(rig.run(script).time, first);
}

TEST(Threads, ShareOneEndpointOrHaveADomainEach) {
  Rig rig;
  rig.mpi.send_overhead = 1_us;
  const std::string script = by_rank({"threads(4, function() for _ = 1, 10 do send(1, 0) end end)",
                                      "for _ = 1, 40 do recv(0, 0) end"});
  const auto senders_finish = [&](std::int64_t domains) {
    rig.mpi.domains = domains;
    return rig.run(script).ranks[0].finish;
  };
  EXPECT_EQ(senders_finish(1), 40_us);
  EXPECT_EQ(senders_finish(2), 20_us);
  rig.mpi.lock_handover = 2_us;
  EXPECT_EQ(senders_finish(4), 10_us);
  EXPECT_EQ(senders_finish(1), 40_us + 39 * 2_us);
}

TEST(Threads, ReceiveForEachOther) {
  EXPECT_THAT(
      Rig().finishes("threads(3, function(t) compute(t * 1e-3)"
                     "waitall({ irecv(1 - rank, 100000, t), isend(1 - rank, 100000, t) }) end)"),
      ElementsAre(2104, 2104));
}

}  // namespace
}  // namespace tryst
