#include "tests/validate/real_mpi.hpp"

namespace tryst {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const auto was_timed = Field(&CaseResult::samples, Not(IsEmpty()));

TEST_P(RealMpi, RunsEveryOperation) {
  const Case threaded = script_case(R"(
    threads(2, function(thread)
      waitall({ irecv(1 - rank, 8, thread), isend(1 - rank, 8, thread) })
    end))");
  const Results results =
      run({.cases = {file_case("point_to_point.lua"), file_case("one_sided.lua"), threaded},
           .sampling = one_round,
           .has_threads = true});
  EXPECT_THAT(results.cases, Each(was_timed));
  EXPECT_THAT(results.library, HasSubstr(GetParam() == "mpich" ? "MPICH" : "Open MPI"));
}

TEST_P(RealMpi, RunsEveryBuiltInPatternAndTheStandardSuite) {
  Plan plan{.cases = standard_suite(), .sampling = only_warm_up, .has_threads = true};
  for (const BuiltinPattern& pattern : builtin_patterns()) {
    if (pattern.name == "elastic_training") continue;
    plan.cases.push_back(case_of(std::string(pattern.name), {}));
  }
  for (const char* form : {"sendrecv", "put", "persistent"}) {
    plan.cases.push_back(case_of("overlap", {{"form", form}, {"stride", "2"}}));
  }
  EXPECT_NO_THROW(run(plan));
}

TEST_P(RealMpi, SchedulesGiveTheSameDataAsTheLibrary) {
  // MPICH spins while it waits, so ranks that outnumber the cores take very long.
  Plan plan{.ranks = GetParam() == "mpich" ? 2 : 5, .sampling = only_warm_up, .check_data = true};
  for (const char* form : {"blocking", "nonblocking", "persistent"}) {
    plan.cases.push_back(file_case("collectives.lua", {{"form", form}}));
    plan.cases.push_back(file_case("collectives.lua", {{"form", form}, {"block", "100000"}}));
    plan.cases.push_back(file_case("collectives.lua", {{"form", form}, {"algorithm", "library"}}));
  }
  for (const char* algorithm : {"ring", "rabenseifner", "recursive_multiplying"}) {
    plan.cases.push_back(case_of("allreduce", {{"algorithm", algorithm}, {"size", "4004"}}));
  }
  EXPECT_NO_THROW(run(plan));
}

TEST_P(RealMpi, FollowsTheDependenciesOfAGoalFile) {
  const ScratchFolder folder;
  // Taken in the order listed, the receive of tag 2 would never be reached.
  const auto file = folder.write("reply.goal", R"(num_ranks 2
rank 0 {
a: send 100000b to 1 tag 1
b: recv 8b from 1 tag 2
c: calc 2000000 cpu 1
a requires b
c irequires b
}
rank 1 {
a: recv 100000b from -1 tag -1
b: send 8b to 0 tag 2
}
)");
  const Results results = run({.cases = {case_of(file, {})}, .sampling = one_round});
  EXPECT_THAT(results.cases, Each(was_timed));
}

TEST_P(RealMpi, ReportsMatchesAndLeavesNoMessageToTheNextRun) {
  // The long comment makes the plan larger than a pipe holds.
  const Case item = script_case("--" + std::string(200'000, '"') + R"(
    if rank == 0 then
      send(1, 10, 1); send(1, 20, 2); send(1, 30, 1); send(1, 40, 1)
    else
      local late = irecv(0, 30, 2)
      assert(recv(ANY_SOURCE, 30, 1).bytes == 10)
      recv(0, 30, ANY_TAG)
      wait(late)
    end
    barrier())");
  const Results results = run({.cases = {item}, .sampling = {.rounds = 2, .repetitions = 2}});
  EXPECT_THAT(results.cases[0].matches[1],
              ElementsAre(ReceivedMessage{0, 0, 2, 20_B}, ReceivedMessage{1, 0, 1, 10_B},
                          ReceivedMessage{2, 0, 1, 30_B}));
  EXPECT_FALSE(results.cases[0].is_interpreted);
}

TEST_P(RealMpi, InterpretsAScriptWhoseCourseVaries) {
  const Case spinning = script_case(R"(
    local request = compute("300us", { gpu = true })
    while not test(request) do end
    sendrecv(1 - rank, 8, 1 - rank, 8))");
  const Results results = run({.cases = {spinning}, .sampling = {.rounds = 3, .turn = 1_s}});
  EXPECT_TRUE(results.cases[0].is_interpreted);
  EXPECT_EQ(results.cases[0].samples.size(), 15);
}

TEST_P(RealMpi, AnErrorOnOneRankEndsTheRunWithItsMessage) {
  const Case failing = script_case("barrier()\nassert(rank == 0, 'out of luck')\nbarrier()");
  EXPECT_THAT(error_of<RealRunError>([&] { run({.cases = {failing}}); }),
              HasSubstr("test.lua:2: rank 1: out of luck"));
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(Each, RealMpi, testing::ValuesIn(mpi_names()),
                         [](const auto& library) { return library.param; });
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(RealMpi);

}  // namespace tryst
