// Hand-worked times. In microseconds, a packet takes 1 and 100,000 bytes take 100 more.
#include <array>

#include "tests/protocols/rig.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

using Finishes = std::array<double, 2>;

struct Expected {
  Finishes polling, thread, expected_nic, full_nic;
};

void check_each_progress(const Rig& rig, const std::string& script, const Expected& expected) {
  for (const NetworkModel model : {NetworkModel::latency, NetworkModel::flow}) {
    Rig variant = rig;
    variant.network.model = model;
    EXPECT_THAT(variant.finishes(script), ElementsAreArray(expected.polling)) << "polling";
    variant.nic.matching = NicMatching::expected;
    EXPECT_THAT(variant.finishes(script), ElementsAreArray(expected.expected_nic)) << "expected";
    variant.nic.matching = NicMatching::full;
    EXPECT_THAT(variant.finishes(script), ElementsAreArray(expected.full_nic)) << "full";
    variant.nic.matching = NicMatching::software;
    variant.mpi.progress = Progress::thread;
    EXPECT_THAT(variant.finishes(script), ElementsAreArray(expected.thread)) << "thread";
  }
}

/// Both post at 0 and compute until 500. Polling starts the handshake only then.
void check_early_receive(const Rig& rig, Finishes polling) {
  constexpr Finishes hidden{500, 500};
  check_each_progress(rig,
                      by_rank({"local r = isend(1, 100000) compute('500us') wait(r)",
                               "local r = irecv(0, 100000) compute('500us') wait(r)"}),
                      {polling, hidden, hidden, hidden});
}

/// The receive is posted at 200, and polling reads the message at 400. It came first, so a NIC that
/// matches only expected messages is no help.
void check_late_receive(const Rig& rig, Finishes polling, Finishes at_once) {
  check_each_progress(
      rig,
      by_rank({"send(1, 100000)",
               "compute('200us') local r = irecv(0, 100000) compute('200us') wait(r)"}),
      {polling, at_once, polling, at_once});
}

void check_blocking(const Rig& rig, Finishes all) {
  check_each_progress(rig, by_rank({"send(1, 100000)", "recv(0, 100000)"}), {all, all, all, all});
}

Rig with_protocol(LongProtocol protocol) {
  Rig rig;
  rig.mpi.long_protocol = protocol;
  return rig;
}

TEST(Protocols, Eager) {
  Rig rig;
  rig.mpi.eager_limit = 100000_B;
  check_blocking(rig, {0, 101});
  check_early_receive(rig, {500, 500});
  check_late_receive(rig, {0, 400}, {0, 400});
}

TEST(Protocols, Get) {
  const Rig rig = with_protocol(LongProtocol::get);
  check_blocking(rig, {104, 103});  // RTS 1, read 2, data 103, FIN 104
  check_early_receive(rig, {603, 602});
  check_late_receive(rig, {503, 502}, {303, 400});
}

TEST(Protocols, Put) {
  const Rig rig = with_protocol(LongProtocol::put);
  check_blocking(rig, {102, 103});  // RTS 1, CTS 2, the last byte leaves at 102
  check_early_receive(rig, {601, 602});
  check_late_receive(rig, {501, 502}, {301, 400});
}

TEST(Protocols, EagerLong) {
  const Rig rig = with_protocol(LongProtocol::eager);
  check_blocking(rig, {102, 101});  // payload 101, ACK 102
  check_early_receive(rig, {501, 500});
  check_late_receive(rig, {503, 502}, {303, 400});
}

TEST(Protocols, Pipelined) {
  Rig rig = with_protocol(LongProtocol::pipelined);
  rig.mpi.fragment_size = 50000_B;
  rig.mpi.pipeline_depth = 1;
  check_blocking(rig, {106, 105});  // CTS 2, fragment 53, ACK 54, fragment 105, ACK 106
  check_early_receive(rig, {605, 604});
  check_late_receive(rig, {505, 504}, {305, 400});
  rig.mpi.pipeline_depth = 2;
  check_blocking(rig, {104, 103});  // the link never rests
}

TEST(Protocols, OnlyAGetMovesWhileTheSenderComputes) {
  const std::string script =
      by_rank({"local r = isend(1, 100000) compute('500us') wait(r)", "recv(0, 100000)"});
  EXPECT_THAT(with_protocol(LongProtocol::get).finishes(script), ElementsAre(500, 103));
  EXPECT_THAT(with_protocol(LongProtocol::put).finishes(script), ElementsAre(600, 601));
}

TEST(Protocols, EveryPacketCostsItsOverheads) {
  Rig rig;
  rig.mpi.send_overhead = 2_us;
  rig.mpi.recv_overhead = 3_us;
  EXPECT_THAT(rig.finishes(by_rank({"send(1, 1000)", "recv(0, 1000)"})), ElementsAre(2, 7));
  // RTS 2+1+3, read 2+1, data 101+3, FIN 2+1+3
  EXPECT_THAT(rig.finishes(by_rank({"send(1, 100000)", "recv(0, 100000)"})), ElementsAre(119, 115));
}

TEST(Protocols, PutCompletesWhenTheRestFitsTheSocketBuffer) {
  Rig rig = with_protocol(LongProtocol::put);
  rig.mpi.socket_buffer = 30000_B;
  check_blocking(rig, {72, 103});
}

TEST(Protocols, PartOfARendezvousCanTravelWithItsRts) {
  Rig rig;
  rig.nic.rendezvous_eager_size = 2000_B;
  // The RTS has long arrived; the read at 200 fetches 98,000 bytes.
  EXPECT_THAT(rig.finishes(by_rank({"send(1, 100000)", "compute('200us') recv(0, 100000)"})),
              ElementsAre(301, 300));
}

TEST(Protocols, IncastSharesTheReceiversLink) {
  Rig rig;
  rig.ranks = 5;
  const std::string script = R"(
    if rank > 0 then send(0, 100000) return end
    waitall({ irecv(1, 100000), irecv(2, 100000), irecv(3, 100000), irecv(4, 100000) }))";
  for (const NetworkModel model : {NetworkModel::latency, NetworkModel::flow}) {
    rig.network.model = model;
    EXPECT_EQ(rig.run(script).ranks[0].finish, 403_us);
  }
}

TEST(Protocols, WaitingBehindOwnDataToThePeerIsNotContention) {
  Rig rig;
  const std::string script = R"(
    local requests = {}
    for i = 1, 4 do requests[i] = rank == 0 and isend(1, 100000) or irecv(0, 100000) end
    waitall(requests))";
  for (const NetworkModel model : {NetworkModel::latency, NetworkModel::flow}) {
    rig.network.model = model;
    const JobResult result = rig.run(script);
    EXPECT_EQ(result.ranks[1].finish, 403_us);
    EXPECT_EQ(result.ranks[1].reasons[Reason::contention], Time());
  }
}

TEST(Protocols, TwoMessagesOnOneLinkTakeTwiceAsLong) {
  Rig rig;
  rig.ranks = 8;
  rig.topology = {.kind = TopologyKind::torus, .dims = {8}};
  rig.network.link_bandwidth = Rate(1e9);
  const JobResult result = rig.run(
      by_rank({"send(2, 100000)", "send(3, 100000)", "recv(0, 100000)", "recv(1, 100000)"}));
  EXPECT_EQ(result.ranks[2].finish, 203_us);
  EXPECT_EQ(result.ranks[2].reasons[Reason::contention], 100_us);
  EXPECT_EQ(result.hop_bytes, 400000_B);
}

TEST(SharedMemory, CopiesAreTheCpusWork) {
  Rig rig;
  rig.ranks_per_node = 2;
  rig.nic.matching = NicMatching::full;
  rig.shared_memory = {.latency = 500_ns,
                       .copy_bandwidth = Rate(1e9),
                       .single_copy_bandwidth = Rate(2e9),
                       .single_copy_setup = 3_us,
                       .fragment_size = 25000_B};
  EXPECT_THAT(rig.finishes(by_rank({"send(1, 1000)", "recv(0, 1000)"})), ElementsAre(1, 2.5));
  const std::string script = by_rank({"send(1, 100000)", "recv(0, 100000)"});
  EXPECT_THAT(rig.finishes(script), ElementsAre(54, 53.5));
  EXPECT_THAT(rig.finishes(by_rank(
                  {"send(1, 100000)", "local r = irecv(0, 100000) compute('500us') wait(r)"})),
              ElementsAre(553.5, 553));
  // CTS 1; the four copies in and the four out overlap but for one.
  rig.shared_memory.copy = CopyMethod::double_copy;
  EXPECT_THAT(rig.finishes(script), ElementsAre(127, 126.5));
}

TEST(SharedMemory, CopiesShareTheNodesBandwidth) {
  Rig rig;
  rig.ranks = rig.ranks_per_node = 4;
  rig.shared_memory = {.single_copy_bandwidth = Rate(1e9), .memory_bandwidth = Rate(1.25e9)};
  EXPECT_EQ(rig.run("sendrecv(rank ~ 1, 100000, rank ~ 1, 100000)").time, 320_us);
}

// Measured with Open MPI over TCP on a 25 Mbit/s link. Nothing here is fitted: the rate is the
// link's, less the headers, and the limit is Open MPI's.
TEST(SharedChannel, TheOrderOfCallsDecidesWhetherTheTwoDirectionsTakeTurns) {
  Rig rig = with_protocol(LongProtocol::put);
  rig.mpi.control_channel = ControlChannel::shared;
  rig.mpi.eager_limit = 65480_B;
  rig.mpi.poll_cost = 1_us;
  rig.network = {.latency = 50_us, .injection_bandwidth = Rate(25e6 / 8 * 1448 / 1514)};
  const auto exchange_ms = [&](const std::string& skew, const std::string& calls) {
    const std::string start = "local peer = 1 - rank if rank == 1 then " + skew + " end ";
    return rig.run(start + "waitall({" + calls + "})").time.seconds() * 1e3;
  };
  const std::string probing = "for _ = 1, 3000 do iprobe(ANY_SOURCE) end";
  const std::string send_first = "isend(peer, '256KiB'), irecv(peer, '256KiB')";
  const std::string receive_first = "irecv(peer, '256KiB'), isend(peer, '256KiB')";
  EXPECT_NEAR(exchange_ms("", send_first) / 87.9, 1, 0.05);
  EXPECT_NEAR(exchange_ms("", receive_first) / 87.9, 1, 0.05);
  EXPECT_NEAR(exchange_ms(probing, send_first) / 89.7, 1, 0.05);
  EXPECT_NEAR(exchange_ms(probing, receive_first) / 176.1, 1, 0.05);
  EXPECT_NEAR(exchange_ms("compute('3ms')", receive_first) / 90, 1, 0.05);
  rig.mpi.control_channel = ControlChannel::separate;
  EXPECT_LT(exchange_ms(probing, receive_first), 92);
}

}  // namespace
}  // namespace tryst
