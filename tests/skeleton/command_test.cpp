#include "sim/files/files.hpp"
#include "tests/support/commands.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

class SkeletonCommand : public testing::Test, protected InFolder {
 protected:
  void trace(const std::string& workload, int ranks, const std::string& name) const {
    const Outcome outcome = tryst(
        {"trace", "convert", workload, "-n", std::to_string(ranks), "--to", "tryst", "-o", name});
    ASSERT_EQ(outcome.status, 0) << outcome;
  }

  std::string refusal(std::vector<std::string> traces) const {
    traces.insert(traces.begin(), {"skeleton", "-o", "out.lua"});
    const Outcome outcome = tryst(traces);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "out.lua"));
    return outcome.err;
  }
};

TEST_F(SkeletonCommand, WritesAPatternAndPrintsItsCheck) {
  trace("halo", 64, "large");
  trace("halo", 8, "small");
  trace("halo", 27, "middle");
  const auto result = json_of({"skeleton", "large", "small", "middle", "-o", "out.lua"});
  EXPECT_EQ(result["steps"], 10);
  EXPECT_EQ(result["traces"][1]["grid"], nlohmann::json({3, 3, 3}));
  EXPECT_EQ(result["check"]["predicted"]["messages"], 64 * 6 * 10);
  EXPECT_EQ(result["check"]["predicted"]["errors"]["bytes"], 0);
  EXPECT_EQ(json_of({"run", "out.lua", "-n", "1000", "-p", "steps=2"})["bytes"],
            1000 * 6 * 2 * 8192);
  EXPECT_THAT(read_text(folder.path() / "out.lua"), HasSubstr("-- halo.lua:"));
  EXPECT_THAT(tryst({"skeleton", "middle", "large", "-o", "out.lua"}).out,
              HasSubstr("Predicted without it"));
}

TEST_F(SkeletonCommand, KeepsATracesNameInItsComment) {
  trace("halo", 8, "small");
  trace("halo", 27, "two\nlines");
  json_of({"skeleton", "small", "two\nlines", "-o", "out.lua"});
  EXPECT_EQ(json_of({"run", "out.lua", "-n", "27"})["messages"], 27 * 6 * 10);
}

TEST_F(SkeletonCommand, RefusesTracesThatDoNotGoTogether) {
  trace("halo", 8, "eight");
  trace("halo", 8, "again");
  trace("halo", 1, "one");
  trace("allreduce", 16, "other");
  folder.write("mine.lua", "barrier()");
  EXPECT_THAT(refusal({"eight"}), HasSubstr("at least two"));
  EXPECT_THAT(refusal({"eight", "again"}), HasSubstr("again: it has 8 ranks, as eight has"));
  EXPECT_THAT(refusal({"eight", "one"}), HasSubstr("one: a trace of one rank"));
  EXPECT_THAT(refusal({"eight", "other"}), HasSubstr("one program"));
  EXPECT_THAT(refusal({"eight", "mine.lua"}), HasSubstr("mine.lua: it is not a trace"));
  EXPECT_THAT(refusal({"eight", "absent"}), HasSubstr("absent"));
  std::filesystem::resize_file(folder.path() / "other/rank3.tryst", 90);
  EXPECT_THAT(refusal({"eight", "other"}), HasSubstr("other"));
}

}  // namespace
}  // namespace tryst
