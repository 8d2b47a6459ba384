// Where the model follows what the real libraries do.
#include <fmt/format.h>

#include "tests/protocols/rig.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;

/// Rank 1 holds 100 unexpected messages from `source`, and then receives one from rank 0.
Time matching_behind(Rig rig, Rank source, const char* comm, const char* wanted = "0") {
  rig.ranks = 3;
  rig.mpi.match_cost = 10_ns;
  const std::string script = fmt::format(R"(
    local on = {{ comm = {1} }}
    if rank == {0} then for _ = 1, 100 do send(1, 0, 1, on) end end
    if rank == 0 then compute("20us") send(1, 0, 2) end
    if rank == 1 then
      compute("10us") iprobe({0}, 1, on) recv({2}, 0, 2)
      for _ = 1, 100 do recv({0}, 0, 1, on) end
    end)",
                                         source, comm, wanted);
  return rig.run(script).ranks[1].reasons[Reason::matching];
}

TEST(MatchQueues, AReceivePassesOnlyEntriesOfItsCommunicatorAndPeer) {
  Rig rig;
  EXPECT_EQ(matching_behind(rig, 0, "COMM_WORLD"), 100 * 10_ns);
  EXPECT_EQ(matching_behind(rig, 0, "comm_dup()"), 0_ns);
  EXPECT_EQ(matching_behind(rig, 2, "COMM_WORLD"), 0_ns);
  EXPECT_EQ(matching_behind(rig, 2, "COMM_WORLD", "ANY_SOURCE"), 100 * 10_ns);
  rig.mpi.match_queues = MatchQueues::single;
  EXPECT_EQ(matching_behind(rig, 2, "COMM_WORLD"), 100 * 10_ns);
}

TEST(Cassini, EachNicHasAListOfItsOwn) {
  Rig rig;
  rig.ranks = 4;
  rig.ranks_per_node = 2;
  rig.nic.matching = NicMatching::full;
  rig.nic.list_size = 4;
  const std::string script = R"(
    local r = {}
    for tag = 1, 3 do r[tag] = rank < 2 and irecv(rank + 2, 8, tag) or isend(rank - 2, 8, tag) end
    waitall(r))";
  EXPECT_THAT(rig.deadlock(script), testing::HasSubstr("rank 1 cannot post"));
  rig.topology.nics_per_node = 2;
  EXPECT_EQ(rig.run(script).offload->offloaded, 6);
}

TEST(Constructors, OnlyASplitGathersFromAllRanks) {
  Rig rig;
  rig.ranks = 64;
  // Six rounds of 8 bytes each, or of 8 bytes for each of the other 63 ranks.
  for (const char* call : {"comm_dup()", "cart_create({ 8, 8 })", "win_create(8)"}) {
    const JobResult job = rig.run(call);
    EXPECT_EQ(job.messages, 64 * 6) << call;
    EXPECT_EQ(job.bytes, 8_B * 64 * 6) << call;
  }
  const JobResult split = rig.run("comm_split(rank % 2)");
  EXPECT_EQ(split.messages, 64 * 6);
  EXPECT_EQ(split.bytes, 8_B * 64 * 63);
}

TEST(FreePolls, ALoopThatEndsByItselfTakesNoTime) {
  for (const char* loop :
       {"for _ = 1, 5000 do if iprobe(1) then break end end",
        "local left = { 5000 } while left[1] > 0 and not iprobe(1) do left[1] = left[1] - 1 end",
        "tries = 0 repeat tries = tries + 1 until iprobe(1) or tries == 5000",
        "loop(5000, function() iprobe(1) end)",
        "while not iprobe(1) and math.random(1000) > 1 do end"}) {
    EXPECT_THAT(Rig().finishes(by_rank({fmt::format("{} compute('1ms') recv(1, 0)", loop),
                                        "compute('1ms') send(0, 0)"})),
                ElementsAre(1001, 1000))
        << loop;
  }
}

TEST(FreePolls, ALoopThatOnlyCountsThemSleepsOnceItsPatienceIsOut) {
  Rig rig;
  rig.options.limits.idle_polls = 8000;
  const std::string counting = "local n = 0 while not iprobe(1) do n = n + 1 end recv(1, 0)";
  EXPECT_THAT(rig.finishes(by_rank({counting, "compute('1ms') send(0, 0)"})),
              ElementsAre(1001, 1000));
  EXPECT_THAT(rig.deadlock(by_rank({counting})), testing::HasSubstr("--limit idle_polls"));
}

/// Ranks 1 to 8 each send 1,000 B to rank 0, which comes late.
Shortage shortage_in_fan_in(Rig rig) {
  rig.ranks = 9;
  const JobResult job = rig.run(R"(
    if rank > 0 then send(0, 1000) return end
    compute("100us")
    for _ = 1, 8 do recv(ANY_SOURCE, 1000) end)");
  EXPECT_EQ(job.shortages.size(), 1);
  EXPECT_EQ(job.shortages.at(0).worst_place, 0);
  return job.shortages.at(0);
}

MATCHER_P2(is_shortage, key, count, "") { return arg.key == key && arg.count == count; }

TEST(Shortages, NameTheKeyThatRanOutAndWhere) {
  Rig eager;
  eager.mpi.eager_buffer = 3000_B;
  EXPECT_THAT(shortage_in_fan_in(eager), is_shortage("mpi.eager_buffer", 5));

  Rig overflow;
  overflow.nic.matching = NicMatching::full;
  Rig list = overflow;
  overflow.nic.overflow_buffer = 5000_B;
  EXPECT_THAT(shortage_in_fan_in(overflow), is_shortage("nic.overflow_buffer", 3));
  list.nic.list_size = 6;
  EXPECT_THAT(shortage_in_fan_in(list), is_shortage("nic.list_size", 2));
  list.nic.match_mode = MatchMode::hybrid;
  EXPECT_THAT(shortage_in_fan_in(list), is_shortage("nic.list_size", 1));
}

TEST(EagerBuffer, ARefusedPayloadIsReadAgainAfterItsMatch) {
  Rig rig;
  rig.ranks = 3;
  rig.mpi.eager_buffer = 1000_B;
  // The read request takes 1 us, and the data 2 us.
  EXPECT_THAT(rig.finishes(by_rank({"compute('100us') recv(1, 1000) recv(2, 1000)", "send(0, 1000)",
                                    "send(0, 1000)"})),
              ElementsAre(103, 0, 0));
}

}  // namespace
}  // namespace tryst
