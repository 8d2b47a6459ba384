#include <fmt/format.h>

#include "sim/random.hpp"
#include "tests/support/support.hpp"
#include "traces/goal/reader.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Workload goal_of(std::string_view text) {
  const ScratchFolder folder;
  return read_goal(folder.write("a.goal", text));
}

std::vector<Stage> stages_of(const Workload& workload, Rank rank) {
  const auto program = workload.start({});
  std::vector<Stage> stages;
  for (Batch batch; !batch.is_last;) {
    program->next(rank, batch);
    for (const Operation& operation : batch.operations) {
      stages.push_back(*std::get<op::RunStage>(operation.call).stage);
    }
  }
  return stages;
}

/// Rank 0, with a bar between stages.
std::string outline(std::string_view text) {
  std::string result;
  for (const Stage& stage : stages_of(goal_of(text), 0)) {
    if (!result.empty()) result += "| ";
    for (const Step& step : stage.steps) {
      result += step.kind == Step::Kind::compute
                    ? fmt::format("calc({}", to_exact_string(step.duration))
                    : fmt::format("{}({},{},{}", step.kind == Step::Kind::send ? "send" : "recv",
                                  step.bytes.count(), step.peer, step.tag);
      result += step.cpu == 0 ? ") " : fmt::format(")@{} ", step.cpu);
    }
    for (const Dependency& edge : stage.dependencies) {
      result += fmt::format("{}{}{} ", edge.before, edge.on_start ? '~' : '>', edge.after);
    }
  }
  return result;
}

std::string only_rank(std::string_view body) {
  return fmt::format("num_ranks 1\nrank 0 {{\n{}\n}}\n", body);
}

TEST(Goal, ReadsEveryKindOfStatement) {
  EXPECT_EQ(outline("num_ranks 2\nrank 1 {\n}\nrank 0 {\n"
                    "a: send 5000000000b to 1 tag 2147483647 cpu 3 nic 0\n"
                    "b: recv 8b from -1 tag -1\n"
                    "calc 700 cpu 255\n"
                    "b irequires a\n}"),
            "send(5000000000,1,2147483647)@3 recv(8,-1,-1) calc(700ns)@255 0~1 ");
}

TEST(Goal, ReadsFilesAsPeopleWriteThem) {
  const std::string clean = outline(only_rank("a: send 8b to 0 tag 1\nb: calc 5\nb irequires a"));
  for (const std::string_view text : {
           "\xEF\xBB\xBFnum_ranks 1\r\n\r\nrank 0 {\r\na: send 8b to 0 tag 1\r\nb: calc 5\r\nb "
           "irequires a\r\n}",
           "NUM_RANKS\t1\nRank 0\n{\n\ta : SEND 8 B TO 0 Tag 1\n  b:calc5\n  b irequiresa }",
           "// x\n/* y\n*/ num_ranks 1 rank 0{ a:send8bto0tag1 // z\nb: /* * */ calc 5\n\nb "
           "irequires a\n} //",
           "num_ranks 1\nrank 0 {\na_long_label_2 irequires send\nsend: send 8b to 0 tag "
           "1\na_long_label_2: calc 5\n}",
       }) {
    EXPECT_EQ(outline(text), clean) << text;
  }
}

TEST(Goal, StepsKeepTheirLinesAcrossBlocksOfALargeFile) {
  const std::string comment =
      "/*" + std::string(300'000, '\n') + std::string(300'000, 'x') + "*/\n";
  std::string body = comment;
  for (int i = 0; i < 30'000; ++i) body += fmt::format("l{}: calc {}\n", i, i);
  const auto stages = stages_of(goal_of(only_rank(body)), 0);
  ASSERT_EQ(stages.at(0).steps.size(), 30'000);
  EXPECT_EQ(stages[0].steps.back().duration, 29'999_ns);
  EXPECT_EQ(stages[0].steps.back().line, 2 + 300'001 + 30'000);
}

TEST(Goal, CutsWhereAllLaterStepsWaitForAllEarlierOnes) {
  EXPECT_EQ(outline(only_rank("a: calc 1\nb: calc 2\nc: calc 3\nd: calc 4\n"
                              "d requires c\nd requires b\nb requires a\nc requires a")),
            "calc(1ns) | calc(2ns) calc(3ns) | calc(4ns) ");
  EXPECT_EQ(outline(only_rank("a: calc 1\nb: calc 2\nc: calc 3\nb requires a")),
            "calc(1ns) calc(2ns) calc(3ns) 0>1 ");
}

/// When each step ends if nothing but its dependencies delays it.
void append_ends(const Stage& stage, std::vector<Time>& ends) {
  std::vector<Time> starts(stage.steps.size(), ends.empty() ? Time() : std::ranges::max(ends));
  for (std::size_t pass = 0; pass < starts.size(); ++pass) {
    for (const auto [before, after, on_start] : stage.dependencies) {
      const Time ready = starts[before] + (on_start ? Time() : stage.steps[before].duration);
      starts[after] = std::max(starts[after], ready);
    }
  }
  for (std::size_t i = 0; i < starts.size(); ++i)
    ends.push_back(starts[i] + stage.steps[i].duration);
}

TEST(Goal, CuttingNeverChangesWhenAStepMayStart) {
  std::size_t cuts = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    Stage whole;
    std::string body;
    std::vector<std::uint32_t> order;
    for (std::uint32_t i = 0; i < 7; ++i) {
      const int duration = 1 + random.below(100);
      order.push_back(whole.add({.duration = 1_ns * duration}));
      body += fmt::format("s{}: calc {}\n", i, duration);
    }
    std::swap(order[random.below(7)], order[random.below(7)]);
    for (std::size_t before = 0; before < 7; ++before) {
      for (std::size_t after = before + 1; after < 7; ++after) {
        if (random.below(2 * (after - before)) > 1) continue;
        const bool on_start = random.below(4) == 0;
        whole.dependencies.push_back({order[before], order[after], on_start});
        body +=
            fmt::format("s{} {}requires s{}\n", order[after], on_start ? "i" : "", order[before]);
      }
    }
    std::vector<Time> expected;
    std::vector<Time> actual;
    append_ends(whole, expected);
    const auto stages = stages_of(goal_of(only_rank(body)), 0);
    for (const Stage& stage : stages) append_ends(stage, actual);
    ASSERT_EQ(actual, expected) << body;
    cuts += stages.size() - 1;
  }
  EXPECT_GT(cuts, 200);
}

TEST(Goal, WarnsThatANicCannotBeChosen) {
  EXPECT_THAT(goal_of(only_rank("send 1b to 0 nic 0\nrecv 1b from 0 nic 1")).warnings,
              ElementsAre(HasSubstr("a.goal:4: \"nic\" is ignored on 1 step")));
}

TEST(Goal, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "a.goal: it is empty"},
      {"rank 0 {\n}", "a.goal:1: expected num_ranks"},
      {"num_ranks 0", ":1: a run needs at least one rank"},
      {"num_ranks 4000000000", ":1: 4,000,000,000 ranks pass the limit"},
      {"\nnum_ranks 3\nrank 1 {\n}", ":2: num_ranks is 3, but rank 0 is missing, with 1 other"},
      {"num_ranks 2\nrank 1 {\n}\nrank 1 {\n}", ":4: rank 1 is already given on line 2"},
      {"num_ranks 1\nrank 0 {\ncalc 1\n", ":2: the file ends before the } of rank 0"},
      {"num_ranks 1\n/* a\nb", ":2: this comment is never closed"},
      {"num_ranks 2\nrank 0 {\na: calc 1\n}\nrank 1 {\nb: calc 1\nb requires a\n}",
       ":7: rank 1 has no step with the label a"},
      {only_rank("send 8b to 1"), ":3: rank 1 is out of range: num_ranks is 1"},
      {only_rank("send 8b to -1"), ":3: expected a rank, not \"-1\""},
      {only_rank("recv 8b from -12"), ":3: expected the end of the line"},
      {only_rank("send 8 to 0"), ":3: expected b after the size"},
      {only_rank("calc 1.5"), ":3: expected the end of the line, not \".5\""},
      {only_rank("calc 18446744073709551617"), ":3: expected a time in nanoseconds of at most"},
      {only_rank("a: wait 1"), ":3: expected send, recv or calc, not \"wait 1\""},
      {only_rank("long_label_1: calc 1\nlong_label_1: calc 2"),
       ":4: the label long_label_1 is already used on line 3"},
      {only_rank("a: calc 1\nb: calc 1\na requires b\nb irequires a"),
       ":6: the dependencies of rank 0 form a cycle: a requires b requires a"},
      {only_rank("a: calc 1\na requires a"), ":4: the dependencies of rank 0 form a cycle"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT(error_of([&] { goal_of(bad.first); }), HasSubstr(bad.second));
  }
}

}  // namespace
}  // namespace tryst
