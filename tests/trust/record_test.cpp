#include <fmt/format.h>

#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "machine/trust_record.hpp"
#include "tests/support/mutated.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view recorded = R"([network]
latency = "1us"
[trust]
checks = [["allreduce", 24, 32, 128, "4.5%", "12%"], ["PingPong", 3, 1, 2, "0%", "1.5 %"]]
unexplained = ["bcast: 1 MiB and up, 40% too slow"]
)";

TEST(TrustRecord, IsRead) {
  const Machine machine = parse_machine(recorded, "m.toml");
  EXPECT_THAT(machine.trust.checks, ElementsAre(Check{"allreduce", 24, 32, 128, 0.045, 0.12},
                                                Check{"pingpong", 3, 1, 2, 0, 0.015}));
  EXPECT_THAT(machine.trust.unexplained, ElementsAre("bcast: 1 MiB and up, 40% too slow"));
  EXPECT_THAT(changed_since_check(machine), IsEmpty());
  EXPECT_FALSE(machine.trust.is_edited);
}

TEST(TrustRecord, AnyOutlastsWritingAndShowing) {
  Random random(16);
  const std::vector<std::string> presets = preset_names();
  for (int round = 0; round < 30; ++round) {
    Machine machine = load_machine(presets[random.below(presets.size())]);
    std::vector<HeldOutCase> cases(1 + random.below(20));
    for (HeldOutCase& item : cases) {
      item = {std::string(collective_names[random.below(3)]), 1 + random.below(3),
              1 + random.below(3), (random.below(2001) - 1000) / 777.0};
    }
    machine.trust = {checks_from(cases), {"bcast: \"né\\\" ± 2%"}};
    for (const std::string& text : {machine_file_text(machine, "."), describe_machine(machine)}) {
      const Machine again = parse_machine(text, "m.toml");
      EXPECT_EQ(again.trust.checks, machine.trust.checks);
      EXPECT_EQ(again.trust.unexplained, machine.trust.unexplained);
      EXPECT_FALSE(again.trust.is_edited) << machine.name;
    }
  }
}

TEST(TrustRecord, ChecksAreByPatternAndShapeOfJob) {
  const std::vector<HeldOutCase> cases{{"ring.lua", 8, 4, -0.1}, {"ring", 2, 4, 0.3},
                                       {"ring", 4, 4, 0.02},     {"ring", 4, 4, -0.04},
                                       {"ring", 1, 2, 0.5},      {"ring", 16, 1, -0.25}};
  EXPECT_THAT(checks_from(cases),
              ElementsAre(Check{"ring", 1, 1, 2, 0.5, 0.5}, Check{"ring", 1, 16, 1, 0.25, 0.25},
                          Check{"ring", 4, 8, 4, 0.07, 0.3}));
}

TEST(TrustRecord, IsInheritedWithWhatTheHeirChanges) {
  const ScratchFolder folder;
  folder.write("base.toml", recorded);
  const auto heir = [&](const std::string& text) {
    return load_machine(folder.write("heir.toml", "extends = \"base.toml\"\n" + text));
  };
  EXPECT_THAT(changed_since_check(heir("[network]\nlatency = \"1000ns\"")), IsEmpty());
  const Machine changed = heir("[mpi]\neager_limit = 64");
  EXPECT_EQ(changed.trust.checks.size(), 2);
  EXPECT_THAT(changed_since_check(changed), ElementsAre("mpi.eager_limit"));
  // Writing it out does not launder the change.
  EXPECT_THAT(changed_since_check(parse_machine(machine_file_text(changed, "."), "m.toml")),
              ElementsAre("mpi.eager_limit"));
  EXPECT_TRUE(heir("[trust]").trust.is_empty());
}

TEST(TrustRecord, AnEditShowsAndStays) {
  std::string text = machine_file_text(parse_machine(recorded, "m.toml"), ".");
  EXPECT_FALSE(parse_machine("# A comment\n" + text, "m.toml").trust.is_edited);
  text.replace(text.find("1us"), 3, "2us");
  const Machine edited = parse_machine(text, "m.toml");
  EXPECT_TRUE(edited.trust.is_edited);
  EXPECT_TRUE(parse_machine(machine_file_text(edited, "."), "m.toml").trust.is_edited);
}

TEST(TrustRecord, AStoredOneStillHolds) {
  const Machine machine = load_machine(source_path("tests/stored/format1/checked.toml"));
  EXPECT_THAT(machine.trust.checks, ElementsAre(Check{"pingpong", 1, 2, 1, 0.25, 0.25}));
  EXPECT_FALSE(machine.trust.is_edited);
}

TEST(TrustRecord, NewChecksReplaceThoseAlikeAndThoseOfOtherValues) {
  Machine machine = parse_machine(recorded, "m.toml");
  const Check newer{"allreduce", 2, 4, 8, 0.2, 0.3};
  add_checks(machine, {&newer, 1});
  EXPECT_THAT(machine.trust.checks, ElementsAre(Check{"pingpong", 3, 1, 2, 0, 0.015}, newer));
  set_from_options(machine, {{"network.latency", "3us"}});
  add_checks(machine, {&newer, 1});
  EXPECT_THAT(machine.trust.checks, ElementsAre(newer));
  EXPECT_THAT(changed_since_check(machine), IsEmpty());
}

TEST(TrustRecord, MistakesHaveTheirLineAndCause) {
  for (const auto& [entry, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"(checks = "ring")", "expected a list"},
           {R"(checks = [["ring", 1, 1, 1, "1%"]])", "row 1: expected pattern, cases"},
           {R"(checks = [["ring", 0, 1, 1, "1%", "2%"]])", "at least 1"},
           {R"(checks = [["ring", 1, 1, 1, 0.1, "2%"]])", "write it as in \"4.5%\""},
           {R"(checks = [["ring", 1, 1, 1, "nan%", "2%"]])", "write it as in \"4.5%\""},
           {R"(checks = [["ring", 1, 1, 1, "3%", "2%"]])", "above the largest"},
           {R"(unexplained = ["ring: a\nb"])", "one line"},
           {R"(changed = ["mpi.eager"])", "unknown key \"mpi.eager\""},
           {R"(check = [])", "did you mean \"trust.checks\""}}) {
    const std::string text = "[trust]\n" + entry;
    EXPECT_THAT(error_of([&] { parse_machine(text, "m.toml"); }),
                testing::AllOf(HasSubstr("m.toml:2"), HasSubstr(cause)));
  }
}

TEST(TrustRecord, ADamagedOneIsRefusedOrCanBeWrittenAgain) {
  Random random(7);
  int accepted = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string text = mutated(std::string(recorded), random);
    Machine machine;
    try {
      machine = parse_machine(text, "m.toml");
    } catch (const InputError&) {
      continue;
    }
    ++accepted;
    EXPECT_EQ(parse_machine(machine_file_text(machine, "."), "m.toml").trust.checks,
              machine.trust.checks)
        << text;
  }
  EXPECT_GT(accepted, 50);
}

}  // namespace
}  // namespace tryst
