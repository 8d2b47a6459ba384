// A skeleton is made from small runs of a program, and compared with that program on many ranks.
#include <fmt/format.h>

#include "sim/random.hpp"
#include "study/skeleton/skeleton.hpp"
#include "study/trace_conversion.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Traced {
  std::string name;
  /// In programs/.
  std::string program;
  PatternParameters parameters;
  std::vector<Rank> small;
  Rank large = 0;

  friend std::ostream& operator<<(std::ostream& out, const Traced& traced) {
    return out << traced.name;
  }
};

class Scaling : public testing::Test {
 protected:
  static ScenarioRequest request_for(const Traced& traced, Rank ranks) {
    return {.workload = source_path("tests/skeleton/programs/" + traced.program + ".lua"),
            .parameters = traced.parameters,
            .ranks = ranks};
  }

  Skeleton skeleton_of(const Traced& traced) const {
    SkeletonRequest request{.file = "skeleton.lua"};
    for (const Rank ranks : traced.small) {
      request.traces.push_back(folder.path() / std::to_string(ranks));
      convert_workload(request_for(traced, ranks), trace::Format::tryst, request.traces.back());
    }
    return make_skeleton(request);
  }

  JobResult run(const Skeleton& skeleton, Rank ranks, const PatternParameters& given = {}) const {
    return simulate(prepare({.workload = folder.write("skeleton.lua", skeleton.lua),
                             .parameters = given,
                             .ranks = ranks}))
        .job;
  }

  void expect_to_scale(const Traced& traced) const {
    const Skeleton skeleton = skeleton_of(traced);
    SCOPED_TRACE(skeleton.lua);
    const JobResult right = simulate(prepare(request_for(traced, traced.large))).job;
    const JobResult got = run(skeleton, traced.large);
    EXPECT_EQ(got.messages, right.messages);
    EXPECT_NEAR(static_cast<double>(got.bytes.count()) / static_cast<double>(right.bytes.count()),
                1, 0.02);
    EXPECT_NEAR(got.time.seconds() / right.time.seconds(), 1, 0.05);
    EXPECT_THAT(skeleton.omissions, IsEmpty());
    EXPECT_THAT(got.warnings, IsEmpty());
    EXPECT_LT(std::ranges::count(skeleton.lua, '\n'), 100);
  }

  ScratchFolder folder;
};

class Programs : public Scaling, public testing::WithParamInterface<Traced> {};

TEST_P(Programs, ScaleAsTheirSkeletons) { expect_to_scale(GetParam()); }

std::vector<Traced> traced_programs() {
  const std::vector cubes{8, 16, 32, 64};
  const std::vector squares{4, 16, 36, 64};
  const std::vector few{4, 8, 16, 32};
  std::vector<Traced> all{
      {"weak", "stencil", {}, cubes, 360},
      {"strong", "stencil", {{"side", "192"}}, few, 512},
      {"edges", "stencil", {{"side", "192"}, {"periodic", "nnn"}}, cubes, 216},
      {"corners", "stencil", {{"side", "240"}, {"corners", "true"}}, {8, 27, 64}, 125},
      {"reversed",
       "stencil",
       {{"side", "192"}, {"periodic", "yny"}, {"form", "sendrecv"}, {"reversed", "true"}},
       {16, 32, 64, 128},
       384},
      {"null_peers",
       "stencil",
       {{"axes", "2"}, {"periodic", "yn"}, {"skips_edges", "false"}},
       {6, 12, 20, 30},
       132},
      {"any_source",
       "stencil",
       {{"axes", "2"}, {"periodic", "nn"}, {"form", "any_source"}},
       squares,
       144},
      {"sparse", "stencil", {{"axes", "2"}, {"form", "alltoallv"}}, {16, 36, 64}, 100},
      {"particles", "particles", {}, few, 216},
      {"summa", "rows", {{"form", "summa"}}, {4, 16, 64}, 256},
      {"diagonal", "rows", {{"form", "diagonal"}}, {4, 16, 64}, 256}};
  const auto add = [&](const std::string& program, std::initializer_list<std::string> forms,
                       const std::vector<Rank>& small) {
    for (const std::string& form : forms) {
      all.push_back({fmt::format("{}_{}", program, form), program, {{"form", form}}, small, 128});
    }
  };
  add("transpose", {"alltoall", "alltoallv", "shift", "xor", "all_at_once", "ring"}, few);
  add("rows", {"alltoall", "pairwise", "butterfly"}, cubes);
  add("line",
      {"even_odd", "halving", "dissemination", "gather", "pipeline", "pairs", "half_way", "mirror",
       "levels", "irregular", "put"},
      few);
  return all;
}

INSTANTIATE_TEST_SUITE_P(All, Programs, testing::ValuesIn(traced_programs()),
                         [](const auto& traced) { return traced.param.name; });

TEST_F(Scaling, HoldsForStencilsDrawnAtRandom) {
  Random random(18);
  const auto either = [&](const char* one, const char* other) {
    return std::string(random.bits() % 2 == 0 ? one : other);
  };
  for (int round = 0; round < 8; ++round) {
    std::string periodic = either("y", "n");
    periodic += either("y", "n");
    const PatternParameters drawn{{"axes", "2"},
                                  {"periodic", periodic},
                                  {"corners", either("true", "false")},
                                  {"reversed", either("true", "false")},
                                  {"side", either("0", "720")},
                                  {"form", either("isend", "sendrecv")}};
    SCOPED_TRACE(testing::PrintToString(drawn));
    expect_to_scale({"", "stencil", drawn, {12, 16, 30, 48}, 180});
  }
}

TEST_F(Scaling, TakesAnyStepsAndAnyGrid) {
  const Skeleton skeleton = skeleton_of({"", "particles", {}, {16, 32, 64, 128}});
  EXPECT_EQ(skeleton.steps, 20);
  EXPECT_THAT(skeleton.sources.back().grid, ElementsAre(4, 4, 8));
  EXPECT_THAT(skeleton.lua, HasSubstr("if step % 10 == 0 then"));

  // A step has twelve messages from each rank, and every fifth has six more.
  const auto messages = [&](const char* steps) {
    return run(skeleton, 64, {{"steps", steps}, {"grid", "2x2x16"}}).messages;
  };
  EXPECT_EQ(messages("4") - messages("0"), 64 * 4 * 12);
  EXPECT_EQ(messages("9") - messages("0"), 64 * (9 * 12 + 6));
  EXPECT_THAT(error_of([&] { run(skeleton, 64, {{"grid", "2x2x2"}}); }), HasSubstr("-p grid"));
}

TEST_F(Scaling, NamesTrafficWithNoStructureAndInventsNone) {
  // Each step has a shift of 3,000 bytes, and 1,000 bytes to a rank drawn at random.
  const Skeleton skeleton = skeleton_of({"", "line", {{"form", "random"}}, {8, 16, 32}});
  ASSERT_EQ(skeleton.omissions.size(), 1);
  EXPECT_THAT(skeleton.omissions[0].site, HasSubstr("line.lua:"));
  EXPECT_DOUBLE_EQ(skeleton.omissions[0].share_of_calls, 0.5);
  EXPECT_DOUBLE_EQ(skeleton.omissions[0].share_of_bytes, 0.25);
  EXPECT_THAT(skeleton.lua, HasSubstr("25.0% of the bytes"));
  EXPECT_EQ(run(skeleton, 100).bytes, 3000_B * 100 * 12);
}

TEST_F(Scaling, KeepsTheLargestTraceOutOfItsCheck) {
  // Two traces can show a law, but the one that is left for the check cannot.
  const Skeleton skeleton = skeleton_of({"", "transpose", {{"form", "shift"}}, {8, 16}});
  const auto bytes_with_block = [](std::int64_t block) { return block * 4 * 16 * 15; };
  const std::int64_t right_block = (1 << 22) / (16 * 16);
  EXPECT_EQ(skeleton.fitted.bytes, skeleton.replayed.bytes);
  ASSERT_TRUE(skeleton.predicted);
  EXPECT_EQ(skeleton.predicted->bytes - skeleton.replayed.bytes,
            Bytes(bytes_with_block(4 * right_block) - bytes_with_block(right_block)));
}

TEST_F(Scaling, WarnsOfAnAxisOfTwoRanks) {
  EXPECT_THAT(skeleton_of({"", "stencil", {}, {8, 16, 32}}).warnings, Contains(HasSubstr("4x4x2")));
  EXPECT_THAT(skeleton_of({"", "stencil", {}, {8, 27}}).warnings,
              Not(Contains(HasSubstr("guessed"))));
}

}  // namespace
}  // namespace tryst
