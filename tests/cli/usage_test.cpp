#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

TEST(Usage, PrintsItsVersion) {
  EXPECT_THAT(run_tryst({"--version"}).out,
              testing::MatchesRegex("tryst [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST(Usage, AMissingOrUnknownCommandExits2) {
  EXPECT_EQ(run_tryst({}).status, 2);
  const Outcome outcome = run_tryst({"machine", "shw"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("did you mean \"show\"?"));
}

/// Checks the help of a command, and of each command that it lists.
void check_help(const std::vector<std::string>& command, const std::string& reference) {
  std::vector<std::string> arguments = command;
  arguments.emplace_back("--help");
  const Outcome help = run_tryst(arguments);
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("Example:\n  "));
  bool lists_commands = false;
  for (const std::string_view line : split_lines(help.out)) {
    if (!line.starts_with("  ")) lists_commands = line == "Commands:";
    if (!lists_commands || !line.starts_with("  ")) continue;
    arguments.back() = split_words(line).front();
    EXPECT_THAT(reference, HasSubstr(" " + arguments.back()))
        << "docs/reference/commands.md lacks a command";
    check_help(arguments, reference);
  }
}

TEST(Usage, EveryCommandHasAnExampleAndIsInTheReference) {
  check_help({}, read_text(source_path("docs/reference/commands.md")));
}

}  // namespace
}  // namespace tryst
