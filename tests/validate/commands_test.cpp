#include <csignal>

#include <nlohmann/json.hpp>

#include "machine/machine_file.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "tests/support/process.hpp"
#include "tests/validate/real_mpi.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

class RealCommand : public testing::Test {
 protected:
  void SetUp() override {
    if (mpi_libraries().empty()) GTEST_SKIP() << "no MPI";
  }

  Outcome tryst(const std::vector<std::string>& arguments) const {
    return run_tryst(arguments, folder.path());
  }

  /// The local mpirun, with each rank's process id added to the file "pids".
  std::string noting_launcher(const std::string& ranks) const {
    const MpiLibrary library = mpi_libraries().front();
    const std::string options = library.name == "mpich"
                                    ? " -iface lo -genv UCX_TLS self,sm"
                                    : " --allow-run-as-root --oversubscribe --mca "
                                      "oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader";
    folder.write("note", "echo $$ >>pids; exec \"$@\"");
    return std::string(library.mpirun) + options + " -n " + ranks + " sh ./note";
  }

  void expect_processes_gone(std::size_t count) const {
    const std::string text = read_text(folder.path() / "pids");
    const auto pids = split_words(text, "\n");
    EXPECT_EQ(pids.size(), count);
    for (const std::string_view pid : pids) {
      EXPECT_NE(kill(static_cast<pid_t>(to_integer(pid).value()), 0), 0) << pid;
    }
  }

  ScratchFolder folder;
};

TEST_F(RealCommand, CalibratesAndThenValidates) {
  const Outcome calibrated = tryst({"calibrate", "-o", "m.toml", "--budget", "0s"});
  ASSERT_EQ(calibrated.status, 0) << calibrated;
  const Machine machine = load_machine((folder.path() / "m.toml").string());
  EXPECT_EQ(machine.provenance_of("shared_memory.eager_limit").origin, Origin::measured);
  EXPECT_EQ(machine.provenance_of("network.latency").origin, Origin::published);

  ASSERT_EQ(tryst({"calibrate", "-o", "again.toml", "--from", "m.toml.samples"}).status, 0);
  EXPECT_EQ(read_text(folder.path() / "again.toml"), read_text(folder.path() / "m.toml"));

  const Outcome validated = tryst({"validate", "-m", "m.toml", "--budget", "0s", "--json"});
  ASSERT_EQ(validated.status, 0) << validated;
  const auto json = nlohmann::json::parse(validated.out);
  EXPECT_EQ(json.at("cases").size(), standard_suite().size());
  double worst = 0;
  for (const auto& item : json.at("cases")) {
    const double measured = item.at("measured_s");
    worst = std::max(worst, std::abs(item.at("predicted_s").get<double>() / measured - 1));
  }
  EXPECT_NEAR(json.at("max_error"), worst, 1e-9);
}

TEST_F(RealCommand, ExitsOneAboveTheMaxError) {
  const Outcome outcome = tryst({"validate", "pingpong", "--set", "shared_memory.latency=1000s",
                                 "--budget", "0s", "--max-error", "10%"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("2 ranks on 1 node"));
  // Rank 0's send is eager, and so returns in time.
  EXPECT_THAT(outcome.out, HasSubstr("first differs from the prediction at"));
  EXPECT_THAT(outcome.out, HasSubstr("in operation 1 of rank 1"));
}

TEST_F(RealCommand, AnInterruptedCalibrationKeepsItsSamplesAndTheOldFiles) {
  const auto file = folder.write("m.toml", "old");
  const auto samples = folder.write("m.toml.samples", "older");
  // The second launch interrupts tryst, which is the parent of its supervisor.
  const Outcome outcome =
      tryst({"calibrate", "-o", "m.toml", "--launcher",
             "test -e pids && kill -TERM $(cut -d' ' -f4 /proc/$PPID/stat) && sleep 100; " +
                 noting_launcher("{n}")});
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_EQ(read_text(file), "old");
  EXPECT_EQ(read_text(samples), "older");
  EXPECT_THAT(read_text(folder.path() / "m.toml.samples.partial"), HasSubstr("times_s"));
  const Outcome refitted = tryst({"calibrate", "-o", "m.toml", "--from", "m.toml.samples.partial"});
  EXPECT_EQ(refitted.status, 2);
  EXPECT_THAT(refitted.err, HasSubstr("was interrupted"));
}

TEST_F(RealCommand, AFailedLaunchKeepsTheOldMachineFile) {
  const auto file = folder.write("m.toml", "old");
  const Outcome outcome =
      tryst({"calibrate", "-o", "m.toml", "--launcher", "echo no slots left >&2; false"});
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.err, HasSubstr("| no slots left"));
  EXPECT_EQ(read_text(file), "old");
}

TEST_F(RealCommand, ALauncherThatStartsNothingHasFailed) {
  const Outcome outcome = tryst({"validate", "--launcher", "true", "--json"});
  EXPECT_EQ(outcome.status, 4);
  EXPECT_EQ(outcome.out, "");
}

TEST_F(RealCommand, AWrongWorldSizeExitsFour) {
  const Outcome outcome = tryst({"validate", "--launcher", noting_launcher("1")});
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.err, HasSubstr("a world of 1 rank instead of 2"));
  expect_processes_gone(1);
}

TEST_F(RealCommand, AHangExitsFourAndLeavesNoProcess) {
  // The machine takes the messages for eager, and the real library does not.
  const Outcome outcome =
      tryst({"validate", "ring", "-p", "form=send_first", "-p", "size=1MiB", "--set",
             "mpi.eager_limit=1MiB", "--timeout", "2s", "--launcher", noting_launcher("{n}")});
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.err, HasSubstr("did not end within 2"));
  expect_processes_gone(2);
}

TEST_F(RealCommand, AnInterruptLeavesNoProcessAndNoHostfile) {
  // The shell's parent is the supervisor, and that one's is tryst.
  const Outcome outcome = tryst({"validate", "--launcher",
                                 "echo {hostfile} >name; setsid sleep 100 & echo $! >pids; "
                                 "kill -TERM $(cut -d' ' -f4 /proc/$PPID/stat); wait; :"});
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  expect_processes_gone(1);
  EXPECT_FALSE(std::filesystem::exists(trim(read_text(folder.path() / "name"))));
}

TEST_F(RealCommand, APlacementThatContradictsPpnIsRefused) {
  const Outcome outcome = tryst({"validate", "pingpong", "--ppn", "1"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--ppn"));
}

TEST(ValidateCommand, FindsMistakesBeforeItLaunches) {
  const auto status_of = [](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--launcher", "false"});
    return run_tryst(arguments).status;
  };
  EXPECT_EQ(status_of({"validate", "ring", "-p", "form=send_first", "-p", "size=1MiB"}), 3);
  EXPECT_EQ(status_of({"validate", "pingpong", "-p", "peer=5"}), 2);
  EXPECT_EQ(status_of({"validate", "--max-error", "10"}), 2);
  EXPECT_EQ(status_of({"validate", "ring", "--vary", "colour=1,2"}), 2);
  EXPECT_EQ(status_of({"validate", "--mpi", "lam"}), 2);
  EXPECT_EQ(status_of({"calibrate", "-o", "no/such/folder.toml"}), 2);
}

}  // namespace
}  // namespace tryst
