#include <fmt/format.h>

#include "tests/protocols/rig.hpp"

namespace tryst {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

std::string send_first_ring(int bytes) {
  return fmt::format("send((rank + 1) % nranks, {0}, 7)\nrecv((rank - 1) % nranks, {0}, 7)", bytes);
}

TEST(Deadlock, ASendFirstRingRunsAtTheEagerLimitAndNotAbove) {
  Rig rig;
  rig.ranks = 3;
  EXPECT_EQ(rig.run(send_first_ring(1000)).time, 2_us);
  rig.mpi.long_protocol = LongProtocol::put;
  EXPECT_THAT(rig.deadlock(send_first_ring(1001)),
              AllOf(HasSubstr("A cycle of 3 ranks"),
                    HasSubstr("rank 2, test.lua:1, in send(to 0, tag 7, 1,001 B)"),
                    HasSubstr("waits for permission to send the data (CTS)"),
                    HasSubstr("above the eager limit (mpi.eager_limit = 1,000 B)")));
}

TEST(Deadlock, AWrongTagIsPointedOut) {
  EXPECT_THAT(Rig().deadlock(by_rank({"send(1, 8, 3)", "recv(0, 8, 4)"})),
              AllOf(HasSubstr("recv(from 0, tag 4, 8 B)"), HasSubstr("its tag is 3"),
                    HasSubstr("rank 0 has finished")));
}

TEST(Deadlock, ARankMissingFromACollectiveIsFound) {
  EXPECT_THAT(Rig().deadlock(by_rank({"barrier()", "recv(0, 8)"})),
              AllOf(HasSubstr("A cycle of 2"), HasSubstr("rank 0, test.lua:1, in barrier()")));
}

TEST(Errors, ATruncatedReceiveNamesBothCalls) {
  EXPECT_EQ(
      Rig().error(by_rank({"send(1, 9)", "recv(0, 8)"})),
      "test.lua:2: truncated receive: rank 1 receives 8 B, but rank 0 sent 9 B at test.lua:1");
}

TEST(Errors, WhatIsLeftUnmatchedIsReported) {
  EXPECT_THAT(Rig().run(by_rank({"send(1, 8, 3) isend(1, 5000, 3)", "irecv(0, 8, 4)"})).warnings,
              ElementsAre(HasSubstr("test.lua:1: 2 messages were never received"),
                          HasSubstr("test.lua:2: 1 receive was never matched")));
}

TEST(Errors, AForgottenWaitAndAMisspeltNameAreReported) {
  EXPECT_THAT(
      Rig().run("local request = ibarrier() count = (count or 0) + 1\nwait(reqest)").warnings,
      ElementsAre(HasSubstr("test.lua:1: 2 requests were never waited for"),
                  HasSubstr("test.lua:2: reqest is never set")));
}

TEST(Reasons, NameWhoWasLate) {
  const JobResult late_sender =
      Rig().run(by_rank({"compute('50us') send(1, 100000)", "recv(0, 100000)"}));
  EXPECT_EQ(late_sender.ranks[1].reasons[Reason::late_sender], 50_us);
  EXPECT_EQ(late_sender.ranks[1].reasons[Reason::transfer], 103_us);

  const JobResult late_receiver =
      Rig().run(by_rank({"send(1, 100000)", "compute('50us') recv(0, 100000)"}));
  EXPECT_EQ(late_receiver.ranks[0].reasons[Reason::late_receiver], 50_us);
  EXPECT_EQ(late_receiver.ranks[0].reasons[Reason::transfer], 103_us);
}

const std::string half_hidden =
    by_rank({"send(1, 100000)", "local r = irecv(0, 100000) compute('41us') wait(r)"});

TEST(Reasons, MissingProgressIsWhatProgressWouldSave) {
  Rig rig;
  const JobResult polling = rig.run(half_hidden);
  rig.mpi.progress = Progress::thread;
  const JobResult thread = rig.run(half_hidden);
  for (const Rank rank : {0, 1}) {
    EXPECT_EQ(polling.ranks[rank].reasons[Reason::missing_progress], 40_us);
    EXPECT_EQ(polling.ranks[rank].finish - thread.ranks[rank].finish, 40_us);
    EXPECT_EQ(thread.ranks[rank].reasons[Reason::missing_progress], 0_us);
  }
}

TEST(Explanation, OverlapIsTheComputeWhileThePayloadMoves) {
  Rig rig;
  rig.options.explain = true;
  EXPECT_EQ(rig.run(half_hidden).explanation->overlap, 0);
  rig.nic.matching = NicMatching::expected;
  // The data moves from 2 to 103, and one of its two ranks computes until 41.
  EXPECT_DOUBLE_EQ(rig.run(half_hidden).explanation->overlap, 39.0 / (2 * 101));
}

TEST(Explanation, TheCriticalPathFollowsTheLatestChain) {
  Rig rig;
  rig.ranks = 3;
  rig.options.explain = true;
  const CriticalPath path =
      rig.run(by_rank({"compute('50us') send(1, 1000)",
                       "compute('20us') recv(0, 1000) compute('30us') send(2, 0)",
                       "compute('70us') recv(1, 0)"}))
          .explanation->critical_path;
  EXPECT_THAT(
      path.parts,
      ElementsAre(FieldsAre(1, Reason::compute, 50_us), FieldsAre(2, Reason::compute, 30_us),
                  FieldsAre(1, Reason::transfer, 2_us), FieldsAre(2, Reason::transfer, 1_us)));
  EXPECT_THAT(path.last_ranks, ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace tryst
