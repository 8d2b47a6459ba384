#include <map>

#include <nlohmann/json.hpp>

#include "sim/files/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// On a star where a byte takes 1 ns and a packet 1 us more. Up to 1,000 bytes go eagerly.
class Pictures : public testing::Test {
 protected:
  Pictures() {
    folder_.write("hand.toml", R"(format = 1
      network = { latency = "1us", injection_bandwidth = "1GB/s" }
      mpi = { eager_limit = 1000, long_protocol = "put" })");
    folder_.write("late.lua",
                  "if rank == 0 then send(1, 1000 * 10) else compute('5us') recv(0, 10000) end");
    folder_.write("swap.lua", "send(1 - rank, 2048) recv(1 - rank, 2048)");
  }

  Outcome run(const std::string& workload, std::vector<std::string> options) const {
    options.insert(options.begin(), {"run", workload, "-m", "hand.toml", "-n", "2"});
    return run_tryst(options, folder_.path());
  }
  std::string file(const std::string& name) const { return read_text(folder_.path() / name); }
  const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
};

TEST_F(Pictures, TheDiagramShowsTheHandshakeAndTheWaits) {
  EXPECT_THAT("\n" + run("late.lua", {"--diagram"}).out, testing::StartsWith(R"(
      time  rank 0                   rank 1
       0 s  ┊ send(to 1, 9.766 KiB)  █ compute(5 us)
            ┊─ RTS ─────────────────▶█ arrives 1 us, unread until 5 us
            ┊ late receiver 5 us     █
      5 us  ┊                        ┊ recv(from 0)
            ┊◀───────────────── CTS ─┊ arrives 6 us
            ┊ transfer 11 us         ┊ transfer 12 us
      6 us  ┊─ data 9.766 KiB ──────▶┊ arrives 17 us
     16 us  ┴ done                   ┊
     17 us                           ┴ done

            █ computes   ┃ works in MPI   ┊ waits, for the reason beside it
            RTS: request to send   CTS: clear to send
)"));
}

TEST_F(Pictures, ADeadlockStillHasItsPicturesAndNoTime) {
  const Outcome outcome = run("swap.lua", {"--diagram", "--svg", "a.svg", "--perfetto", "a.json"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("never matched"), HasSubstr("╳ stuck in send"),
                                 Not(HasSubstr("Time"))));
  EXPECT_THAT(outcome.err, HasSubstr("deadlock"));
  EXPECT_THAT(file("a.svg"), AllOf(HasSubstr("stuck in send"), HasSubstr("RTS: request to send")));
  EXPECT_THAT(file("a.json"), AllOf(HasSubstr("stuck in send"), HasSubstr(R"("depth":1)"),
                                    Not(HasSubstr(R"("depth":0)"))));
}

TEST_F(Pictures, ADeadRankIsMarkedUntilTheEnd) {
  folder().write("work.lua", "try(function() compute('9us') end)");
  const Outcome outcome = run(
      "work.lua", {"--set", "failures.kill=rank 0 at 2us", "--diagram", "--perfetto", "a.json"});
  EXPECT_THAT(outcome.out, HasSubstr("died"));
  const auto events = nlohmann::json::parse(file("a.json"))["traceEvents"];
  const auto dead = std::ranges::find_if(events, [](const auto& e) { return e["name"] == "dead"; });
  ASSERT_NE(dead, events.end());
  EXPECT_EQ((*dead)["ts"], 2);
  EXPECT_EQ((*dead)["dur"], 7);
}

TEST_F(Pictures, ALargeChartSaysWhatItLeavesOut) {
  EXPECT_THAT(run("halo", {"-n", "64", "--diagram"}).out,
              HasSubstr("Shows the first 150 events: ranks 0-7 of 64, from 0 s to"));
  EXPECT_THAT(run("late.lua", {"--diagram", "--show-ranks", "1", "--window", "4us.."}).out,
              AllOf(HasSubstr("CTS to 0"), HasSubstr("Shows rank 1 of 2, from 4 us to 17 us"),
                    Not(HasSubstr("compute("))));
}

TEST_F(Pictures, EachFlowJoinsTwoSlicesOfTheTrace) {
  ASSERT_EQ(run("late.lua", {"--perfetto", "a.json"}).status, 0);
  const auto events = nlohmann::json::parse(file("a.json"))["traceEvents"];
  std::map<std::string, std::vector<double>> flows;
  for (const auto& flow : events) {
    if (flow["ph"] != "s" && flow["ph"] != "f") continue;
    flows[flow["name"]].push_back(flow["ts"]);
    EXPECT_TRUE(std::ranges::any_of(events, [&](const auto& slice) {
      return slice["ph"] == "X" && slice["tid"] == flow["tid"] && slice["ts"] == flow["ts"];
    })) << flow;
  }
  // A packet that leaves as another arrives stands a nanosecond later.
  EXPECT_EQ(flows, (decltype(flows){{"RTS", {0, 1}}, {"CTS", {5, 6}}, {"data", {6.001, 17}}}));
}

TEST_F(Pictures, VersusRunsAgainWithOtherOptions) {
  const std::vector<std::string> eager{"--versus", "--set mpi.eager_limit=1MiB"};
  EXPECT_THAT(run("late.lua", eager).out, HasSubstr("11 us against 17 us, 1.55 times as fast"));

  const Outcome outcome = run("late.lua", {eager[0], eager[1], "--json", "--diagram"});
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_DOUBLE_EQ(json["time_s"], 17e-6);
  EXPECT_DOUBLE_EQ(json["versus"]["time_s"], 11e-6);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("CTS"), HasSubstr("payload")));
}

TEST_F(Pictures, NamesStayTextInSvg) {
  folder().write("<b>&\"\x01\xff.lua", "compute('1us')");
  ASSERT_EQ(run("<b>&\"\x01\xff.lua", {"--svg", "a.svg"}).status, 0);
  EXPECT_THAT(file("a.svg"),
              AllOf(HasSubstr("&#60;b&#62;&#38;&#34;\uFFFD\uFFFD.lua"), Not(HasSubstr("<b>"))));
}

TEST_F(Pictures, BadRequestsAreRefusedBeforeAnythingIsWritten) {
  const std::map<std::string, std::vector<std::string>> cases{
      {"--svg would replace an input", {"--svg", "late.lua"}},
      {"no such folder", {"--perfetto", "missing/a.json"}},
      {"cannot share one file", {"--svg", "a", "--perfetto", "./a"}},
      {"there is no rank 2", {"--svg", "a", "--show-ranks", "1-2"}},
      {"need --diagram", {"--window", "1us..2us"}},
      {"--versus: unknown option \"--mop\"", {"--svg", "a", "--versus", "--mop random"}},
  };
  for (const auto& [message, options] : cases) {
    const Outcome outcome = run("late.lua", options);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(folder().path() / "a"));
}

}  // namespace
}  // namespace tryst
