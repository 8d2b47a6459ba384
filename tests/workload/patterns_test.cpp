#include "tests/workload/fake_executor.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;

FakeResult run_builtin(std::string_view name, Rank ranks, const PatternParameters& given = {}) {
  FakeResult result = execute(find_builtin_pattern(name).value().source(), {ranks, given});
  EXPECT_TRUE(result.is_balanced) << name << " on " << ranks << " ranks";
  return result;
}

TEST(Patterns, EachRunsWithItsDefaultsAtAnyRankCount) {
  for (const BuiltinPattern& pattern : builtin_patterns()) {
    EXPECT_TRUE(pattern.text.starts_with("-- ") &&
                pattern.summary.ends_with(pattern.name == "overlap" ? '?' : '.'))
        << pattern.name;
    for (const Rank ranks : {1, 2, 3, 7, 12}) run_builtin(pattern.name, ranks);
  }
  for (const std::string_view collective : collective_names) {
    EXPECT_TRUE(find_builtin_pattern(collective)) << collective;
  }
}

TEST(Patterns, HaloHasSixNeighboursInAPeriodicCube) {
  const FakeResult run = run_builtin("halo", 27, {{"iterations", "2"}, {"size", "1KiB"}});
  EXPECT_EQ(run.bytes, 27 * 6 * 2 * 1_KiB);
  std::vector<Rank> peers;
  for (const op::Send& send : run.all<op::Send>(0)) peers.push_back(send.peer);
  peers.resize(6);
  EXPECT_THAT(peers, ElementsAre(18, 9, 6, 3, 2, 1));
  // A 4 x 3 grid has 3 x 3 + 4 x 2 inner edges.
  EXPECT_EQ(
      run_builtin("halo", 12, {{"iterations", "1"}, {"dims", "4x3"}, {"periodic", "no"}}).messages,
      2 * 17);
}

TEST(Patterns, RingAndOverlapHaveEachOfTheirForms) {
  for (const char* form : {"sendrecv", "isend", "send_first", "token"}) {
    EXPECT_EQ(run_builtin("ring", 5, {{"form", form}, {"iterations", "3"}}).messages, 15);
  }
  for (const char* form : {"sendrecv", "isend", "persistent"}) {
    EXPECT_EQ(run_builtin("overlap", 5, {{"form", form}, {"iterations", "3"}}).messages, 12);
  }
  const FakeResult put =
      run_builtin("overlap", 2, {{"form", "put"}, {"skew", "2ms"}, {"stride", "11"}});
  EXPECT_EQ(put.all<op::Access>(0).at(0).stride, 11);
  EXPECT_EQ(put.all<op::Compute>(1).at(0).duration - put.all<op::Compute>(0).at(0).duration, 2_ms);
}

}  // namespace
}  // namespace tryst
