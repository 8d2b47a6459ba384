#include <cstring>

#include "sim/random.hpp"
#include "tests/support/commands.hpp"
#include "traces/format/encoder.hpp"
#include "traces/format/tail.hpp"
#include "traces/model/folder.hpp"
#include "traces/model/trace_builder.hpp"
#include "traces/replay/replay.hpp"
#include "traces/summary.hpp"

namespace tryst::trace {
namespace {

using Kind = Event::Kind;
using Calls = std::vector<Event>;

Event with_peer(Kind kind, Rank peer, RequestNumber request = 0) {
  return {.kind = kind, .function = "MPI", .request = request, .peer = peer};
}

Event never_returning(Event event) {
  event.is_unfinished = true;
  return event;
}

Event never_completing(op::Wait::Until until) {
  return never_returning({.kind = Kind::complete, .until = until, .completions = {{1}, {2}}});
}

Trace cut_trace(const std::vector<Calls>& ranks) {
  TraceBuilder builder("test", {.ranks = static_cast<Rank>(ranks.size())});
  for (Rank rank = 0; rank < std::ssize(ranks); ++rank) {
    for (const Event& event : ranks[rank]) builder.add(rank, event);
  }
  return std::move(builder).finish();
}

class Stopped : public testing::Test, protected InFolder {
 protected:
  static constexpr int finishes = 0;
  static constexpr int deadlocks = 3;

  int replay_of(const std::vector<Calls>& ranks) const {
    std::filesystem::remove_all(folder.path() / "T");
    std::filesystem::create_directory(folder.path() / "T");
    write_folder(cut_trace(ranks), folder.path() / "T");
    return tryst({"run", "T", "-p", "partial=true"}).status;
  }

  static Event receiving(Rank peer) { return never_returning(with_peer(Kind::receive, peer)); }
  static Event sending(Rank peer) { return never_returning(with_peer(Kind::send, peer)); }

  const Event in_barrier = never_returning({.kind = Kind::collective});
  const Event computing{.function = "MPI_Init"};
  const Event ended{.kind = Kind::end};
};

TEST_F(Stopped, RanksThatWaitForEachOtherAreADeadlock) {
  EXPECT_EQ(replay_of({{sending(1)}, {sending(0)}}), deadlocks);
  EXPECT_EQ(replay_of({{receiving(1)}, {receiving(0)}, {computing}}), deadlocks);
  EXPECT_EQ(replay_of({{in_barrier}, {receiving(any_source)}}), deadlocks);
  EXPECT_EQ(replay_of({{never_returning(with_peer(Kind::probe, 1))}, {ended}}), deadlocks);
  EXPECT_EQ(replay_of({{never_returning({.kind = Kind::create, .creation = {1}})}, {receiving(0)}}),
            deadlocks);
}

TEST_F(Stopped, RanksThatCouldHaveGoneOnAreNone) {
  EXPECT_EQ(replay_of({{receiving(1)}, {receiving(2)}, {computing}}), finishes);
  EXPECT_EQ(replay_of({{in_barrier}, {in_barrier}}), finishes);
  EXPECT_EQ(replay_of({{in_barrier}, {receiving(any_source)}, {computing}}), finishes);
  // Rank 0 was killed with its message on the way, and rank 1 went on until it needed an answer.
  for (const Rank source : {1, any_source}) {
    EXPECT_EQ(replay_of({{receiving(source)}, {with_peer(Kind::send, 0), receiving(0)}}), finishes);
  }
}

TEST_F(Stopped, AWaitForAnyNeedsOnlyOneRankToGoOn) {
  for (const auto& [until, status] :
       {std::pair{op::Wait::Until::any, finishes}, {op::Wait::Until::all, deadlocks}}) {
    const Calls waiter{with_peer(Kind::receive, 1, 1), with_peer(Kind::receive, 2, 2),
                       never_completing(until)};
    EXPECT_EQ(replay_of({waiter, {ended}, {computing}}), status);
  }
}

TEST_F(Stopped, ACallThatAbortedItsRankSpoilsNoOtherEvent) {
  const Trace trace = cut_trace({{computing, sending(5)}});
  EXPECT_EQ(summarise(trace).calls, 1);
  EXPECT_THAT(trace.describe_cuts(), testing::HasSubstr("rank 5 is out of range"));
}

/// As the recorder left it, so it is never edited: two ranks were killed in sends to each other.
TEST_F(Stopped, AStoredHangOfFormat2Opens) {
  const std::string hang = source_path("tests/stored/format2/hang");
  EXPECT_EQ(json_of({"trace", "info", hang})["calls"], 2 * 4);
  EXPECT_EQ(tryst({"run", hang, "-p", "partial=true"}).status, deadlocks);
}

/// Two events in a block, and then three in a tail whose block was being written.
struct KilledRank {
  KilledRank() {
    Encoder encoder;
    std::vector<std::uint8_t> bytes(4096);
    const auto encode = [&](int events) {
      std::uint8_t* end = bytes.data();
      for (int i = 0; i < events; ++i) end = encoder.encode(with_peer(Kind::send, 0), end);
      return static_cast<std::size_t>(end - bytes.data());
    };
    file = first_line_of({}) + packed_block(bytes.data(), encode(2));
    const TailHead head{file.size(), encode(3)};
    next_block = packed_block(bytes.data(), head.length);
    tail.resize(sizeof head);
    std::memcpy(tail.data(), &head, sizeof head);
    tail.append(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(head.length) + 8);
  }

  Trace read(std::size_t written, const std::string& with_tail) const {
    return survey("T", {{"T", std::make_shared<std::string>(file + next_block.substr(0, written)),
                         std::make_shared<std::string>(with_tail)}});
  }

  std::string file;
  std::string next_block;
  std::string tail;
};

TEST(Tail, GivesEachEventOnceWhereverTheWritingStopped) {
  const KilledRank rank;
  for (std::size_t written = 0; written <= rank.next_block.size(); ++written) {
    EXPECT_EQ(rank.read(written, rank.tail).ranks[0].events, 5) << written;
  }
}

TEST(Tail, IsSurvivedWhenDamaged) {
  const KilledRank rank;
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::string tail = rank.tail;
    tail[random.bits() % tail.size()] = static_cast<char>(random.bits());
    tail.resize(tail.size() - random.bits() % 2 * (random.bits() % tail.size()));
    const std::string error = error_of(
        [&] { EXPECT_GE(replayable(rank.read(0, tail), {.partial = true}).ranks[0].events, 2); });
    EXPECT_THAT(error, testing::AnyOf(testing::StartsWith("no error"), testing::StartsWith("T:")));
  }
}

}  // namespace
}  // namespace tryst::trace
