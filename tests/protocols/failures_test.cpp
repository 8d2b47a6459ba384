#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "sim/random.hpp"
#include "tests/protocols/rig.hpp"
#include "workload/watched.hpp"

namespace tryst {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Rank 1 dies at 10 us, which is known at 30 us.
struct MortalRig : Rig {
  explicit MortalRig(Rank count = 2) {
    ranks = count;
    failures = {.kill = {{Victim::rank, 1, 10_us}}, .detection_delay = 20_us};
  }
};

/// Defines `fails(kind, call, ...)`, and keeps rank 1 busy until it dies. It takes no line.
std::string doomed(const std::string& script) {
  return "local function fails(kind, ...) local ok, failure = try(...) "
         "assert(not ok and failure.kind == kind, tostring(failure)) return failure end "
         "if rank == 1 then compute('1s') return end " +
         script;
}

TEST(Failures, ACallThatNeedsTheDeadFailsWhenTheDeathIsDetected) {
  for (const std::string call :
       {"recv, 1, 8", "recv, ANY_SOURCE, 8", "send, 1, 2000", "ssend, 1, 8", "probe, 1", "barrier",
        "sendrecv, 1, 8, 1, 8", "wait, irecv(1, 8)", "waitany, { iallreduce(8) }", "comm_dup",
        "poll_until, { irecv(1, 8) }, '1us'", "function() repeat until iprobe(1) end",
        "function() local r = irecv(1, 8) repeat until test(r) end"}) {
    EXPECT_THAT(
        MortalRig().finishes(doomed("assert(fails('proc_failed', " + call + ").rank == 1)")),
        ElementsAre(30, 10))
        << call;
  }
}

TEST(Failures, AShortSendSucceedsUntilTheDeathIsKnown) {
  EXPECT_THAT(MortalRig().finishes(doomed(R"(
    compute("29us") assert(try(send, 1, 8))
    compute("2us") fails("proc_failed", send, 1, 8)
    local ok, request = try(isend, 1, 8)
    assert(ok) fails("proc_failed", wait, request))")),
              ElementsAre(31, 10));
}

TEST(Failures, WhatHadLeftBeforeTheDeathArrivesAndTheRestIsLost) {
  MortalRig rig;
  rig.mpi.eager_limit = 1_MiB;
  // The last byte of the first leaves at 9 us, and that of the second would at 11 us.
  EXPECT_NO_THROW(
      rig.run(by_rank({"compute('50us') assert(try(recv, 1, 9000)) assert(not try(recv, 1, 2000))",
                       "send(0, 9000) send(0, 2000) compute('1s')"})));
}

TEST(Failures, SurvivorsGoOnTalkingAndWildcardsWorkOnceAcknowledged) {
  EXPECT_THAT(MortalRig(3).finishes(doomed(R"(
    if rank == 2 then compute("100us") send(0, 0) return end
    assert(#get_failed() == 0)
    fails("proc_failed", recv, ANY_SOURCE, 0)
    assert(get_failed()[1] == 1 and ack_failed()[1] == 1)
    assert(recv(ANY_SOURCE, 0).source == 2))")),
              ElementsAre(101, 10, 100));
}

TEST(Failures, WaitanyGivesUpOnlyTheRequestsThatFailed) {
  EXPECT_THAT(MortalRig(3).finishes(doomed(R"(
    if rank == 2 then compute("100us") send(0, 0) return end
    local requests = { irecv(1, 0), irecv(2, 0) }
    fails("proc_failed", waitany, requests)
    assert(waitany(requests) == 2 and waitany(requests) == nil))")),
              ElementsAre(101, 10, 100));
}

TEST(Failures, RevokeFreesARankThatWaitsForTheLiving) {
  const auto script = [](const std::string& reaction) {
    return doomed("if rank == 0 then fails('proc_failed', recv, 1, 0) " + reaction + R"( else
      fails("revoked", recv, 0, 0)
      assert(is_revoked()) fails("revoked", send, 0, 0) fails("revoked", wait, ibarrier()) end)");
  };
  EXPECT_THAT(MortalRig(3).finishes(script("revoke()")), ElementsAre(30, 10, 31));
  EXPECT_THAT(MortalRig(3).deadlock(script("")), HasSubstr("revoke would tell them"));
}

TEST(Failures, RecoveryCallsCostTheirMessagesWithNoFailureAtAll) {
  Rig rig;
  rig.ranks = 15;
  // A binary tree of depth 3: up and down, with a packet each way on each of its 14 edges.
  const JobResult agreed = rig.run("assert(agree(~(1 << rank)) == ~0x7fff)");
  EXPECT_EQ(agreed.time, 6_us);
  EXPECT_EQ(agreed.control_messages, 28);
  const JobResult shrunk = rig.run("assert(comm_rank(shrink()) == rank)");
  EXPECT_EQ(shrunk.time, 12_us);
  EXPECT_EQ(shrunk.control_messages, 56);
  // Each tells those 1, 2 and 4 away on either side. Two such steps reach anyone.
  const JobResult revoked =
      rig.run("if rank == 0 then revoke() else assert(not try(recv, 0, 0)) end");
  EXPECT_EQ(revoked.time, 2_us);
  EXPECT_EQ(revoked.control_messages, 15 * 6);
}

TEST(Failures, AgreeTellsAllOfAFailureUntilAllHaveAcknowledgedIt) {
  EXPECT_NO_THROW(MortalRig(4).run(doomed(R"(
    local flag, is_complete = agree(rank ~= 3)
    assert(flag == false and not is_complete and #get_failed() == 1)
    if rank ~= 2 then ack_failed() end
    assert(select(2, agree()) == false)
    ack_failed()
    assert(select(2, agree()) == true))")));
}

TEST(Failures, UnhandledTheyAbortTheJobAndNameTheRankAndTheCall) {
  EXPECT_EQ(MortalRig().error("compute('20us')\nallreduce(8)"),
            "test.lua:2: rank 0 fails in allreduce(8 B) at 30 us (proc_failed): rank 1 died at 10 "
            "us. The call is not within try, so MPI aborts the job");
  EXPECT_THAT(MortalRig().error("compute('1ms')"), HasSubstr("rank 0 fails in MPI_Finalize"));
  EXPECT_THAT(MortalRig().error(doomed("pcall(barrier)")), HasSubstr("not within try"));
  EXPECT_THAT(MortalRig().error(doomed("try(threads, 2, function() recv(1, 0) end)")),
              HasSubstr("A thread cannot handle"));
  EXPECT_THAT(MortalRig().error("local w = win_create(8) compute('20us') try(fence, w)"),
              AllOf(HasSubstr("fails in fence"), HasSubstr("One-sided")));
  EXPECT_THAT(Rig().error("die()"), HasSubstr("no rank is left"));
}

TEST(Failures, MistakesAreNotCaughtByTry) {
  EXPECT_THAT(Rig().error("\ntry(send, 7, 0)"),
              HasSubstr("test.lua:2: rank 0: send: destination 7"));
  EXPECT_THAT(Rig().error(by_rank({"agree()", "shrink()"})),
              HasSubstr("rank 0 calls agree, but rank 1 calls shrink"));
  EXPECT_THAT(MortalRig(1).error(""), HasSubstr("\"rank 1 at 10us\" is out of range"));
  EXPECT_THAT(MortalRig().run("").warnings, ElementsAre(HasSubstr("killed nothing")));
}

TEST(Failures, WorkThatADeathCutShortIsNotOnTheCriticalPath) {
  MortalRig rig;
  rig.options.explain = true;
  const CriticalPath path =
      rig.run("try(compute, rank == 1 and '1ms' or '50us')").explanation->critical_path;
  EXPECT_THAT(path.last_ranks, ElementsAre(0));
  EXPECT_THAT(path.parts, ElementsAre(testing::Field(&CriticalPath::Part::time, 50_us)));
}

TEST(Failures, ANodeTakesItsRanksWithIt) {
  MortalRig rig(6);
  rig.ranks_per_node = 2;
  rig.failures.kill = {{Victim::node, 1, 10_us}};
  const JobResult job =
      rig.run("compute('20us') assert(table.concat(comm_members(shrink()), ' ') == '0 1 4 5')");
  ASSERT_EQ(job.deaths.size(), 2);
  EXPECT_EQ(job.ranks[3].reasons[Reason::compute], 10_us);
}

TEST(Failures, RandomOnesComeAtTheirMeanRateAndFollowTheSeed) {
  Rig rig;
  rig.ranks = 400;
  rig.failures.mtbf = 1_ms;
  const std::string script = "try(compute, '200ms')";
  // Each rank's life is exponential with a mean of 400 ms, so 39.3% die, give or take 2.4%.
  const JobResult job = rig.run(script);
  EXPECT_NEAR(static_cast<double>(job.deaths.size()), 157, 30);
  EXPECT_EQ(rig.run(script).deaths[0].time, job.deaths[0].time);
  rig.options.seed = 1;
  rig.failures.most = 3;
  EXPECT_NE(rig.run(script).deaths[0].time, job.deaths[0].time);
  EXPECT_EQ(rig.run(script).deaths.size(), 3);
}

/// Repeats a collective until it has succeeded everywhere. Then each survivor tells who it thinks
/// is left, by how long it computes.
constexpr std::string_view recovering_script = R"(
  local comm = COMM_WORLD
  local function each(size) local sizes = {{}} for i = 1, comm_size(comm) do sizes[i] = size end return sizes end
  local function call()
    local on = {{ comm = comm }}
    if {3} then on.comm = dist_graph_create(comm, {{ {{ destination = (comm_rank(comm) + 1) % comm_size(comm), bytes = 2000 }} }}) end
    for _ = 1, 3 do {0}({1} on){2} end
  end
  repeat
    local ok = try(call)
    if not ok then revoke(comm) end
    local all_ok, is_complete = agree(comm, ok)
    if not (all_ok and is_complete) then comm = shrink(comm) end
  until all_ok and is_complete
  local left = 0
  for _, member in ipairs(comm_members(comm)) do left = left | 1 << member end
  assert(agree(comm, left) == left and agree(comm, ~left) == ~left)
  compute(left .. "ps")
)";

std::string recovering(CollectiveKind kind, bool is_blocking) {
  using enum CollectiveKind;
  const bool has_list = kind == gatherv || kind == scatterv || kind == allgatherv;
  const char* sizes = kind == barrier || kind == neighbor_alltoallv ? ""
                      : kind == alltoallv                           ? "each(1200), each(1200),"
                      : has_list                                    ? "each(1200),"
                                                                    : "1200,";
  return fmt::format(recovering_script,
                     fmt::format("{}{}", is_blocking ? "" : "wait(i", name_of(kind)), sizes,
                     is_blocking ? "" : ")", kind == neighbor_alltoallv);
}

Rig random_machine(Random& random) {
  Rig rig;
  rig.ranks = 7 + random.below(5);
  rig.ranks_per_node = 1 + random.below(2);
  rig.options = {.seed = random.bits(), .explain = true};
  rig.mpi.send_overhead = rig.mpi.recv_overhead = 200_ns * random.below(2);
  rig.mpi.eager_limit = 1000_B * (1 + random.below(2));
  rig.mpi.long_protocol = static_cast<LongProtocol>(random.below(4));
  rig.mpi.control_channel = static_cast<ControlChannel>(random.below(2));
  rig.mpi.progress = static_cast<Progress>(random.below(2));
  rig.nic.matching = static_cast<NicMatching>(random.below(3));
  if (random.below(4) == 0) rig.noise = {NoiseKind::random, 10_us, 2_us};
  rig.failures.detection_delay = 3_us * random.below(4);
  return rig;
}

/// Tells whether the survivors had to shrink.
bool expect_recovery(const std::string& script, Random& random) {
  Rig rig = random_machine(random);
  const Workload workload = load_pattern({"test.lua", script});
  // The later deaths often fall within the recovery from the first.
  Time moment = rig.run(workload).time.scaled(random.fraction());
  for (int count = 1 + random.below(3); count > 0; --count) {
    rig.failures.kill.push_back({static_cast<Victim>(random.below(2)), {}, moment});
    moment += Time(random.below((30_us).count()));
  }
  std::map<Rank, std::int64_t> views;
  const JobResult job = rig.run(watched(workload, rig.ranks, [&](Rank rank, const Batch& batch) {
    for (const Operation& operation : batch.operations) {
      if (const auto* last = std::get_if<op::Compute>(&operation.call))
        views[rank] = last->duration.count();
    }
  }));

  std::int64_t dead = 0;
  for (const Death& death : job.deaths) dead |= 1 << death.rank;
  const std::int64_t living = ((1 << rig.ranks) - 1) & ~dead;
  std::set<std::int64_t> opinions;
  for (Rank rank = 0; rank < rig.ranks; ++rank) {
    const TimeByReason& reasons = job.ranks[rank].reasons;
    EXPECT_EQ(std::accumulate(reasons.times.begin(), reasons.times.end(), Time()),
              job.ranks[rank].finish);
    if ((living >> rank & 1) != 0) opinions.insert(views[rank]);
  }
  EXPECT_EQ(opinions.size(), 1);
  EXPECT_EQ(*opinions.begin() & living, living);
  return *opinions.begin() != (living | dead);
}

TEST(Failures, SurvivorsOfDeathsInAnyCollectiveFinishAndAgreeOnWhoIsLeft) {
  for (std::size_t kind = 0; kind < collective_names.size(); ++kind) {
    int shrinks = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      SCOPED_TRACE(fmt::format("{}, seed {}", collective_names[kind], seed));
      Random random(seed, kind);
      EXPECT_NO_THROW(
          shrinks +=
          expect_recovery(recovering(static_cast<CollectiveKind>(kind), seed % 2 == 0), random)
              ? 1
              : 0);
    }
    EXPECT_GT(shrinks, 5) << collective_names[kind];
  }
}

/// Ten steps of 1 ms on four workers, with free communication. Rank 1 dies in the sixth.
Time training_time(PatternParameters parameters, Rank spares) {
  MortalRig rig(4 + spares);
  rig.network = {};
  rig.failures = {.kill = {{Victim::rank, 1, 5500_us}}, .detection_delay = 2_ms};
  parameters.insert({{"iterations", "10"},
                     {"step_time", "1ms"},
                     {"spares", std::to_string(spares)},
                     {"fusion", "1GB"}});
  const JobResult job =
      rig.run(load_pattern(find_builtin_pattern("elastic_training")->source(), parameters));
  EXPECT_THAT(job.warnings, IsEmpty());
  return job.time;
}

TEST(ElasticTraining, LosesOneStepWhereARestartLosesAllSinceItsCheckpoint) {
  EXPECT_NEAR(training_time({}, 0).seconds(), 7.5e-3 + 5 * 4e-3 / 3, 1e-9);
  EXPECT_EQ(training_time({}, 1), 7500_us + 5_ms);
  // A checkpoint after step 4 and 8, of which the first is read again.
  const PatternParameters restart{{"recovery", "restart"},
                                  {"checkpoint_every", "4"},
                                  {"checkpoint_time", "100us"},
                                  {"restart_time", "20ms"}};
  EXPECT_EQ(training_time(restart, 1), 7500_us + 20_ms + 100_us + 6_ms + 100_us);
}

}  // namespace
}  // namespace tryst
