#include <algorithm>

#include <fmt/format.h>

#include "programs/channel/encoding.hpp"
#include "programs/channel/records.hpp"
#include "sim/files/files.hpp"
#include "sim/random.hpp"
#include "sim/text.hpp"
#include "tests/programs/with_program.hpp"

namespace tryst {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Faults : public testing::Test, protected WithProgram {
 protected:
  void SetUp() override { compile("cases.c"); }

  /// The line of the source that has this text.
  static std::string place_of(std::string_view text) {
    const std::string source = read_text(source_path("tests/programs/sources/cases.c"));
    const auto before = std::string_view(source).substr(0, source.find(text));
    return fmt::format("cases.c:{})", 1 + std::ranges::count(before, '\n'));
  }

  std::string complaint(int status, const Words& arguments, int ranks = 2) const {
    const Outcome outcome = run(timeless(ranks) + Words{"--limit", "idle_polls=600000"}, arguments);
    EXPECT_EQ(outcome.status, status) << outcome;
    EXPECT_EQ(outcome.out, "");
    return outcome.err;
  }

  std::string refusal(const Words& arguments) const {
    const Outcome outcome = tryst(Words{"run"} + arguments);
    EXPECT_EQ(outcome.status, 2) << outcome;
    return outcome.err;
  }
};

TEST_F(Faults, ADeadlockNamesEachRanksCall) {
  EXPECT_EQ(run(timeless(4), {"swap", "4096"}).status, 0);
  EXPECT_THAT(complaint(3, {"swap", "4097"}, 4),
              AllOf(HasSubstr("rank 1, MPI_Send at main (" + place_of("the send")),
                    HasSubstr("ranks 2, 3, MPI_Barrier at main (" + place_of("the barrier")),
                    HasSubstr("An eager limit of 4,097 B or more")));
  EXPECT_THAT(complaint(3, {"listen"}), HasSubstr("A larger eager limit would not hide"));
  EXPECT_THAT(complaint(3, {"spin"}), HasSubstr("rank 0, MPI_Test at"));
}

TEST_F(Faults, CallsThatDoNotFitTogetherAreReported) {
  EXPECT_THAT(complaint(2, {"truncate"}),
              AllOf(HasSubstr("truncated receive"), HasSubstr(place_of("MPI_Sendrecv"))));
  EXPECT_THAT(complaint(2, {"roots"}),
              AllOf(HasSubstr("disagree"), HasSubstr(place_of("\"roots"))));
  EXPECT_THAT(complaint(2, {"operations"}), HasSubstr("reduces by another operation"));
}

TEST_F(Faults, ARankThatFailsIsNamed) {
  EXPECT_THAT(complaint(4, {"nobody"}), HasSubstr("rank 0 failed in MPI_Send: there is no rank 2"));
  EXPECT_THAT(complaint(4, {"port"}), HasSubstr("MPI_Open_port"));
  EXPECT_THAT(complaint(4, {"abort"}),
              AllOf(HasSubstr("rank 1 failed in MPI_Abort"), HasSubstr("code 7")));
  EXPECT_THAT(complaint(4, {"crash"}), HasSubstr("rank 1 was ended by signal 6"));
  EXPECT_THAT(complaint(4, {"leave"}), HasSubstr("rank 1 exited without calling MPI_Finalize"));
  EXPECT_THAT(complaint(4, {"status"}), HasSubstr("rank 1 exited with status 3"));
}

TEST_F(Faults, WhatCannotRunIsRefusedWithAdvice) {
  folder.write("heat.c", "int main() {}\n");
  EXPECT_THAT(refusal({"heat.c"}),
              AllOf(HasSubstr("tryst-cc -g -O2 heat.c -o heat"), HasSubstr("-- ./heat")));
  EXPECT_THAT(refusal({"program"}), HasSubstr("-- ./program"));
  EXPECT_THAT(refusal({"--", "program"}), HasSubstr("write ./program"));
  EXPECT_THAT(refusal({"--", "mpirun", "./program"}), HasSubstr("leave the launcher out"));
  EXPECT_THAT(refusal({"halo", "--", "./program"}), HasSubstr("either"));
  EXPECT_THAT(refusal({"halo", "--save-trace", "kept"}), HasSubstr("for a program"));
  ASSERT_EQ(run_program({"cc", "-static", "heat.c", "-o", "fixed"}, folder.path()).status, 0);
  EXPECT_THAT(refusal({"--", "./fixed"}), HasSubstr("linked statically"));
}

TEST_F(Faults, TooManyRanksAreRefusedWithTheNumberThatFits) {
  EXPECT_THAT(refusal(Words{"-m", "loggp", "-n", "5000000", "--ppn", "1000"} + program({"stay"})),
              testing::ContainsRegex("5,000,000 ranks will not fit.*about [0-9,]+ would"));
}

TEST_F(Faults, NothingOutlivesAKilledRun) {
  // Each process of the run holds the pipe open, so `cat` ends when the last has.
  const std::string script = R"sh(
      ("$0" run -n 8 -- sh -c './program stay; true' &
       until [ -e started ] || ! kill -0 $!; do sleep 0.05; done; kill -KILL $!) | timeout 60 cat && [ -e started ])sh";
  EXPECT_EQ(run_program({"sh", "-c", script, built_file("bin/tryst")}, folder.path()).status, 0);
}

/// A program may write anywhere in its own memory, and so in its log.
TEST(Records, ThatAreDamagedAreReadOrRefused) {
  std::vector<std::byte> whole;
  live::append_encoded(live::Record{1, live::record::Wait{{4, 5, 6}}}, whole);
  live::append_encoded(live::Record{2, live::record::NewSite{"MPI_Send"}}, whole);
  EXPECT_THAT(std::get<live::record::Wait>(live::Decoder(whole).take<live::Record>().call).slots,
              testing::ElementsAre(4, 5, 6));

  Random random(1);
  int refusals = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::vector<std::byte> bytes = whole;
    bytes[random.below(bytes.size())] = static_cast<std::byte>(random.below(256));
    try {
      for (live::Decoder decoder(bytes); decoder.left() > 0;) decoder.take<live::Record>();
    } catch (const live::RecordTooLong&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 100);
}

}  // namespace
}  // namespace tryst
