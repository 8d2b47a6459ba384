#include <nlohmann/json.hpp>

#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

TEST(MachineCommand, WhatItShowsIsAMachineFile) {
  const ScratchFolder folder;
  EXPECT_THAT(run_tryst({"machine", "list"}).out, HasSubstr("lumi "));
  const auto file =
      folder.write("m.toml", run_tryst({"machine", "show", "lumi", "--set", "nic.gap=9ns"}).out);
  const auto json = nlohmann::json::parse(run_tryst({"machine", "show", "-m", file, "--json"}).out);
  EXPECT_EQ(json["nic"]["gap"], "9ns");
  EXPECT_EQ(json["topology"]["groups"], 8);
  EXPECT_EQ(json["origins"]["nic.gap"]["origin"], "set");
  EXPECT_EQ(json["origins"]["mpi.eager_limit"]["origin"], "published");
}

TEST(MachineCommand, TheReferencePageIsCurrent) {
  EXPECT_EQ(read_text(source_path("docs/reference/machine-keys.md")),
            run_tryst({"machine", "keys"}).out)
      << "Run: tryst machine keys > docs/reference/machine-keys.md";
}

TEST(MachineCommand, TheExampleInTheManualRuns) {
  const std::string page = read_text(source_path("docs/reference/machine-file.md"));
  const std::size_t start = page.find('\n', page.find("```toml"));
  const ScratchFolder folder;
  const auto file = folder.write("m.toml", page.substr(start, page.find("```", start) - start));
  const Outcome outcome = run_tryst({"run", "halo", "-m", file});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
}

TEST(MachineCommand, AnImportedFabricKeepsTheRestOfItsBase) {
  const ScratchFolder folder;
  folder.write("topology.conf",
               "SwitchName=a Nodes=n1\nSwitchName=b Nodes=n2\nSwitchName=c Switches=a,b");
  const Outcome outcome = run_tryst({"machine", "import", "topology.conf", "-m", "loggp", "-o",
                                     "m.toml", "--set", "network.hop_latency=1us"},
                                    folder.path());
  EXPECT_EQ(outcome.out,
            "m.toml: 3 switches with 2 links between them, and 2 adapters in 2 nodes\n");
  folder.write("one.lua", "if rank == 0 then send(1, 0) else recv(0, 0) end");
  const auto json = nlohmann::json::parse(
      run_tryst({"run", "one.lua", "-m", "m.toml", "--json"}, folder.path()).out);
  EXPECT_DOUBLE_EQ(json["time_s"].get<double>(), (1.5 + 2.5 + 2 * 1 + 1.5) * 1e-6);
}

/// Replays one message of 1 GB from node 0 to node 2 on the exported ring.
double simgrid_seconds(int nodes) {
  const ScratchFolder folder;
  run_tryst({"machine", "export", "torus", "--set", "topology.dims=" + std::to_string(nodes), "-o",
             "ring.xml"},
            folder.path());
  folder.write("index", "trace\n");
  folder.write("hosts", "node-0\nnode-2\n");
  folder.write(
      "trace",
      "0 init\n0 send 1 0 1000000000\n0 finalize\n1 init\n1 recv 0 0 1000000000\n1 finalize\n");
  const Outcome outcome = run_program(
      {"smpirun", "-np", "2", "-platform", "ring.xml", "-hostfile", "hosts", "-replay", "index",
       "--cfg=network/model:CM02", "--cfg=network/crosstraffic:0", "--cfg=network/TCP-gamma:0"},
      folder.path());
  const std::size_t found = outcome.err.find("Simulation time ");
  EXPECT_NE(found, std::string::npos) << outcome;
  return *to_real(split_words(std::string_view(outcome.err).substr(found), " \n").at(2));
}

TEST(MachineCommand, SimGridLoadsAnExportedPlatform) {
  if (run_program({"smpirun", "-version"}).status != 0) GTEST_SKIP();
  const double expected = 1 / 12.5 + 1.2e-6;
  EXPECT_NEAR(simgrid_seconds(6), expected, 1e-6);
  EXPECT_NEAR(simgrid_seconds(300), expected, 1e-6);
}

}  // namespace
}  // namespace tryst
