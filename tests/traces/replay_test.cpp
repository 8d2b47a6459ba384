#include <sys/resource.h>

#include "sim/files/files.hpp"
#include "sim/random.hpp"
#include "tests/support/commands.hpp"
#include "traces/model/folder.hpp"
#include "traces/model/trace_builder.hpp"

namespace tryst::trace {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Events = std::vector<Event>;

Event send_to(Rank peer, Tag tag, Time before = {}) {
  return {.kind = Event::Kind::send,
          .function = "MPI_Send",
          .compute = before,
          .peer = peer,
          .tag = tag};
}

Event post_any(RequestNumber request) {
  return {.kind = Event::Kind::receive,
          .function = "MPI_Irecv",
          .request = request,
          .peer = any_source,
          .tag = any_tag,
          .bytes = 4_KiB};
}

Event wait_for(RequestNumber request, Rank source, Tag tag, bool is_poll = false) {
  return {.kind = Event::Kind::complete,
          .function = "MPI_Wait",
          .is_poll = is_poll,
          .completions = {{request, {Result::Outcome::matched, source, tag}}}};
}

Trace trace_of_events(const std::vector<Events>& ranks) {
  TraceBuilder builder("test", {.ranks = static_cast<Rank>(ranks.size())});
  for (Rank rank = 0; rank < std::ssize(ranks); ++rank) {
    for (const Event& event : ranks[rank]) builder.add(rank, event);
    builder.add(rank, {.kind = Event::Kind::end, .function = "MPI_Finalize"});
  }
  return std::move(builder).finish();
}

/// On its machine, a message takes 1 us and all else is free.
class Replaying : public testing::Test, protected InFolder {
 protected:
  Replaying() { folder.write("m.toml", "format = 1\n[network]\nlatency = \"1us\"\n"); }

  void store(const std::vector<Events>& ranks) const {
    std::filesystem::create_directory(folder.path() / "T");
    write_folder(trace_of_events(ranks), folder.path() / "T");
  }

  double microseconds(const std::string& parameter = "compute_scale=1") const {
    return 1e6 * json_of({"run", "T", "-m", "m.toml", "-p", parameter}).value("time_s", 0.0);
  }

  std::string refusal(const std::vector<std::string>& arguments = {"run", "T"}) const {
    const Outcome outcome = tryst(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome;
    return outcome.err;
  }
};

TEST_F(Replaying, KeepsTheRecordedMatchHoweverFarAheadItIs) {
  for (const int between : {0, 255, 256, 1000}) {
    // Rank 2's message comes first, but the first receive got rank 1's, after 50 us.
    Events receiver(between + 1, {.function = "MPI_Cancel"});
    receiver.front() = post_any(1);
    receiver.insert(receiver.end(), {wait_for(1, 1, 5), post_any(2), wait_for(2, 2, 6)});
    receiver[between + 2].compute = 100_us;
    store({receiver, {send_to(0, 5, 50_us)}, {send_to(0, 6)}});
    EXPECT_DOUBLE_EQ(microseconds(), 151) << between;
  }
  EXPECT_DOUBLE_EQ(microseconds("compute_scale=0.5"), 76);
  EXPECT_THAT(tryst({"run", "T", "--set", "nic.matching=expected"}).out, HasSubstr("ANY_SOURCE"));
}

TEST_F(Replaying, TakesASpinForAWaitAndKeepsWorkBetweenPolls) {
  const Event polls{
      .kind = Event::Kind::polls, .function = "MPI_Test", .polls = {9000, 900_us, 30_us, 3}};
  store({{post_any(1), polls, wait_for(1, 1, 0, true)}, {send_to(0, 0)}});
  EXPECT_DOUBLE_EQ(microseconds(), 30);
  store({{post_any(1), polls, wait_for(1, 1, 0)}, {send_to(0, 0)}});
  EXPECT_DOUBLE_EQ(microseconds(), 930);
}

TEST_F(Replaying, ACancelledReceiveTakesNoMessage) {
  Event cancelled = wait_for(1, 0, 0);
  cancelled.compute = 10_us;
  cancelled.completions[0].result = {Result::Outcome::cancelled};
  store({{post_any(1), cancelled, post_any(2), wait_for(2, 1, 0)}, {send_to(0, 0)}});
  EXPECT_DOUBLE_EQ(microseconds(), 10);
}

TEST_F(Replaying, UsesTheAlgorithmAskedFor) {
  store(std::vector(8, Events{{.kind = Event::Kind::collective,
                               .bytes = 1_KiB,
                               .collective = CollectiveKind::allreduce}}));
  EXPECT_EQ(json_of({"run", "T", "-p", "allreduce=recursive_doubling"})["messages"], 24);
  EXPECT_EQ(json_of({"run", "T", "-p", "allreduce=ring"})["messages"], 112);
  EXPECT_THAT(refusal({"run", "T", "-p", "allreduce=rign"}), HasSubstr("ring"));
  EXPECT_THAT(refusal({"run", "T", "-p", "compute_scal=2"}), HasSubstr("compute_scale"));
}

TEST_F(Replaying, GivesTheRadixToTheTablesAlgorithm) {
  store(std::vector(8, Events{{.kind = Event::Kind::collective,
                               .bytes = 8_B,
                               .collective = CollectiveKind::allreduce}}));
  folder.write("table", "format 1\nallreduce ranks>=2 recursive_multiplying\n");
  // Each of 8 ranks sends k - 1 messages in each of log_k(8) rounds.
  for (const auto& [radix, messages] : {std::pair{"k=2", 8 * 3}, {"k=8", 8 * 7}}) {
    EXPECT_EQ(
        json_of({"run", "T", "--set", "collectives.selection=table", "-p", radix})["messages"],
        messages);
  }
  EXPECT_THAT(tryst({"run", "T", "-p", "bcast=binomial"}).err, HasSubstr("has no bcast"));
}

TEST_F(Replaying, DuplicatesTwoCommunicatorsInEitherOrder) {
  std::vector<Events> ranks;
  for (const Rank rank : {0, 1}) {
    const auto copy = [&](CommNumber parent, CommNumber number, RequestNumber request) {
      return Event{.kind = Event::Kind::create,
                   .comm = parent,
                   .request = request,
                   .creation = {number, 2, rank}};
    };
    ranks.push_back({copy(0, 1, 0),
                     copy(rank, 2, 1),
                     copy(1 - rank, 3, 2),
                     {.kind = Event::Kind::complete, .completions = {{1}, {2}}},
                     {.kind = Event::Kind::collective, .comm = 2 + rank}});
  }
  store(ranks);
  EXPECT_EQ(tryst({"run", "T"}).status, 0);
}

TEST_F(Replaying, NamesAWrongCountAMissingRankAndANewerFormat) {
  store({{}, {}, {}});
  EXPECT_THAT(refusal({"run", "T", "-n", "4"}), HasSubstr("it has 3 ranks, but -n asks for 4"));
  std::filesystem::remove(folder.path() / "T/rank1.tryst");
  EXPECT_THAT(refusal(), HasSubstr("the file of rank 1, rank1.tryst, is missing"));
  folder.write("T/rank0.tryst", "tryst-trace 3 rank=0 ranks=3\n");
  EXPECT_THAT(refusal(), HasSubstr("format 3, and this Tryst reads formats 1 to 2"));
}

TEST_F(Replaying, ReplaysEveryCutOfAFileOnRequestOnly) {
  ASSERT_EQ(tryst({"trace", "convert", "halo", "-n", "8", "-p", "iterations=40", "-o", "T", "--to",
                   "tryst"})
                .status,
            0);
  const auto file = folder.path() / "T/rank3.tryst";
  std::int64_t messages = json_of({"run", "T"})["messages"];
  for (auto size = std::filesystem::file_size(file) - 1; size > 90; size = size * 2 / 3) {
    std::filesystem::resize_file(file, size);
    EXPECT_THAT(refusal(), AllOf(HasSubstr("cut short"), HasSubstr("rank 3: ")));
    EXPECT_LE(json_of({"run", "T", "-p", "partial=true"})["messages"], messages);
    messages = json_of({"run", "T", "-p", "partial=true"})["messages"];
  }
  // Rank 3 has lost everything: its 6 sends and 6 receives in each step.
  EXPECT_EQ(messages, 40 * (8 * 6 - 12));
}

TEST_F(Replaying, NeedsNoOpenFilePerRank) {
  store(std::vector(300, Events{{.kind = Event::Kind::collective}}));
  rlimit before{};
  getrlimit(RLIMIT_NOFILE, &before);
  const rlimit few{32, before.rlim_max};
  setrlimit(RLIMIT_NOFILE, &few);
  const double time = microseconds();
  setrlimit(RLIMIT_NOFILE, &before);
  EXPECT_DOUBLE_EQ(time, 9);
}

TEST_F(Replaying, OpensTheSamples) {
  const auto melt = json_of({"trace", "info", source_path("traces/samples/melt")});
  EXPECT_EQ(melt["ranks"], 8);
  EXPECT_GT(json_of({"run", source_path("traces/samples/melt")})["bytes"], melt["bytes"]);
  EXPECT_EQ(tryst({"run", source_path("traces/samples/every_call")}).status, 0);
}

TEST(TraceFormat, RefusesEventsThatCannotBeReplayed) {
  const auto error = [](const Events& events) {
    return error_of([&] { trace_of_events({events}); });
  };
  EXPECT_THAT(error({send_to(1, 0)}), HasSubstr("rank 0, event 1: rank 1 is out of range"));
  EXPECT_THAT(error({post_any(1), wait_for(2, 0, 0)}),
              HasSubstr("event 2: it completes a request"));
  EXPECT_THAT(error({{.kind = Event::Kind::access}}), HasSubstr("needs a window"));
}

TEST(TraceFormat, GivesBackRandomEvents) {
  Random random(1);
  Events events;
  for (RequestNumber request = 1; request <= 5000; ++request) {
    Event& event = events.emplace_back(
        send_to(0, static_cast<Tag>(random.bits() >> 40), 1_ns * (random.bits() >> 34)));
    event.bytes = Bytes(random.bits() >> (20 + request % 40));
    event.request = request;
  }
  RankReader reader(trace_of_events({events}).ranks[0].file);
  Event read;
  for (const Event& written : events) {
    ASSERT_TRUE(reader.next(read));
    ASSERT_EQ(
        std::tie(read.tag, read.compute, read.bytes, read.request, read.function),
        std::tie(written.tag, written.compute, written.bytes, written.request, written.function));
  }
}

}  // namespace
}  // namespace tryst::trace
