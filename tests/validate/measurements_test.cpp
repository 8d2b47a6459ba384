#include <fmt/format.h>

#include "machine/machine_file.hpp"
#include "tests/support/support.hpp"
#include "validate/fitting/calibrate_from.hpp"
#include "validate/fitting/compare.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

constexpr std::string_view osu_latency_text =
    "# OSU MPI Latency Test v5.6.3\n"
    "# Size          Latency (us)\n"
    "0                       1.00\n"
    "1000                    2.00\n";

constexpr std::string_view osu_allreduce_text =
    "# OSU MPI Allreduce Latency Test v7.1\n"
    "# Datatype: MPI_INT.\n"
    "# Size       Avg Latency(us)   Min Latency(us)   Max Latency(us)  Iterations\n"
    "8                       5.00              4.00              7.00        1000\n";

constexpr std::string_view csv_header = "pattern,algorithm,ranks,ppn,size,time_s\n";

class Tables : public testing::Test {
 protected:
  std::vector<std::string> file(std::string_view text) const { return {folder.write("out", text)}; }

  std::vector<MeasuredCase> read(std::string_view text, const JobShape& shape = {}) const {
    return read_measurements(file(text), shape).cases;
  }

  std::string refusal(std::string_view text) const {
    return error_of([&] { read(text); });
  }

  /// 1 us and 1 GB/s, with no other cost.
  ValidationRequest on_plain_machine() const {
    return {.machine = {folder.write("m.toml",
                                     "format = 1\n[topology]\nkind = 'star'\n[network]\n"
                                     "latency = '1us'\ninjection_bandwidth = '1GB/s'\n")}};
  }

  ScratchFolder folder;
};

TEST_F(Tables, LatencyIsHalfARoundTrip) {
  const Validation validation = validate_from(file(osu_latency_text), on_plain_machine());
  ASSERT_EQ(validation.cases.size(), 2);
  EXPECT_EQ(validation.cases[1].name, "pingpong size=1000 -n 2 --ppn 1");
  EXPECT_EQ(validation.cases[1].measured.median, 2_us);
  EXPECT_LT(validation.max_error, 1e-3);
}

TEST_F(Tables, RatesCountAllPairsAndBothWays) {
  const Validation validation = validate_from(
      file("# OSU MPI Bandwidth Test v5\n# Size Bandwidth (MB/s)\n1000000 1000.00\n"
           "# OSU MPI Bi-Directional Bandwidth Test v5\n# Size Bandwidth (MB/s)\n1000000 2000.00\n"
           "# OSU MPI Multiple Bandwidth / Message Rate Test v5\n"
           "# [ pairs: 4 ] [ window size: 16 ]\n# Size MB/s Messages/s\n1000000 1000.00 1000.00\n"),
      on_plain_machine());
  ASSERT_EQ(validation.cases.size(), 3);
  EXPECT_EQ(validation.cases[2].name, "message_rate size=1000000 window=16 -n 8 --ppn 4");
  EXPECT_EQ(validation.cases[2].measured.median, 4_ms);
  EXPECT_LT(validation.max_error, 0.01);
}

TEST_F(Tables, AnAverageIsOverTheRanks) {
  // The root of a broadcast is done at once, and the other rank after 2 us.
  ValidationRequest request = on_plain_machine();
  request.ranks = 2;
  request.machine.settings = {{"mpi.eager_limit", "4KiB"}};
  const Validation validation = validate_from(
      file("# OSU MPI Broadcast Latency Test v5\n# Size Avg Latency(us)\n1000 1.00\n"), request);
  EXPECT_LT(validation.max_error, 1e-3);
}

TEST_F(Tables, OsuCollectivesTakeTheirRanksFromTheUser) {
  EXPECT_THAT(refusal(osu_allreduce_text), HasSubstr("out:4: the output does not say how many"));
  const auto cases = read(fmt::format("{}{}", osu_allreduce_text, osu_latency_text), {64, 32});
  EXPECT_EQ(cases[0].name(), "allreduce size=8 -n 64 --ppn 32");
  EXPECT_EQ(cases[0].times[0], 7_us);
  EXPECT_FALSE(cases[0].is_mean_of_ranks);
  EXPECT_FALSE(cases[1].is_within_node());
  EXPECT_TRUE(read(osu_latency_text, {.ranks_per_node = 2})[0].is_within_node());
}

TEST_F(Tables, ReadsImbAndSaysWhatItLeavesOut) {
  const Measurements read = read_measurements(
      file("# Benchmarking Exchange\n# #processes = 4\n#bytes t_max[usec]\n8 1.00\n"
           "# Benchmarking Allgather\n# #processes = 4\n"
           " #bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n"
           " 0 1000 0.05 0.06 0.05\n 8 1000 2.00 4.00 3.00\n 16 time-out.; Time limit exceeded\n"
           "# Benchmarking Barrier\n# #processes = 8\n"
           " #repetitions t_min[usec] t_max[usec] t_avg[usec]\n 1000 2.00 5.00 3.00\n"));
  ASSERT_EQ(read.cases.size(), 2);
  EXPECT_EQ(read.cases[0].name(), "allgather size=8 -n 4 --ppn 1");
  EXPECT_EQ(read.cases[0].times[0], 4_us);
  EXPECT_EQ(read.cases[1].name(), "barrier -n 8 --ppn 1");
  EXPECT_THAT(read.warnings, testing::IsSupersetOf(
                                 {HasSubstr("Exchange"), HasSubstr("out:10"), HasSubstr("0 B")}));
}

TEST_F(Tables, ChatterIsPassedOverAndRepeatsAreSamples) {
  const auto cases = read(fmt::format(
      "Job 17 started\n{}srun: step done\n"
      " 0: # OSU MPI Latency Test v7\r\n 0: # Size Avg Latency(us)\r\n 0: 1000 4.00\r\n",
      osu_latency_text));
  ASSERT_EQ(cases.size(), 2);
  EXPECT_THAT(cases[1].times, testing::ElementsAre(2_us, 4_us));
}

TEST_F(Tables, DamagedOutputIsRefusedWithItsLine) {
  const std::string whole(osu_latency_text);
  EXPECT_THAT(refusal(whole + "2000"), HasSubstr("out:5: the row has 1 column"));
  EXPECT_THAT(refusal(whole + "2000 3"), HasSubstr("out:5: the output is cut off"));
  EXPECT_THAT(refusal(whole + "2000 3." + whole), HasSubstr("out:5: the row has"));
  EXPECT_THAT(refusal(whole + "1 6.52\n"), HasSubstr("out:5: the sizes start again"));
  EXPECT_THAT(refusal(whole + "# OSU MPI Bandwidth Test v5\n"),
              HasSubstr("out:5: this test has no"));
  EXPECT_THAT(refusal("# OSU MPI Latency Test v5\n# Size\n"),
              HasSubstr("out:2: the header has no"));
  EXPECT_THAT(refusal("hello\n"), HasSubstr("no table"));
}

TEST_F(Tables, ReadsCsvAsSpreadsheetsSaveIt) {
  const auto cases = read(
      "\xEF\xBB\xBFMy runs\r\n\r\nTime_s;Pattern;Algorithm;Ranks;PPN;Size;k\r\n"
      "1,5E-05;allreduce;recursive_multiplying;16.0;4;1KiB;4\r\n");
  ASSERT_EQ(cases.size(), 1);
  EXPECT_EQ(cases[0].name(),
            "allreduce algorithm=recursive_multiplying k=4 size=1KiB -n 16 --ppn 4");
  EXPECT_EQ(cases[0].times[0], 15_us);
}

TEST_F(Tables, TheTimeShowsWhichMarkGroupsThousands) {
  const std::string header(csv_header);
  for (const char* row :
       {"allreduce,,\"1,024\",1,\"64,000\",0.5\n", "allreduce;;1.024;1;64.000;0,5\n"})
    EXPECT_EQ(read(header + row).at(0).name(), "allreduce size=64000 -n 1024 --ppn 1");
  EXPECT_THAT(refusal(header + "allreduce;;8;1;64.000;5E-05\n"),
              HasSubstr("out:2: size: \"64.000\" is ambiguous"));
}

TEST_F(Tables, DamagedCsvIsRefusedWithItsLine) {
  const std::string header(csv_header);
  EXPECT_THAT(refusal("pattern,algorithm,ranks,ppn,size\n"),
              HasSubstr("out:1: the header has no column time_s"));
  EXPECT_THAT(refusal(header + "allreduce,ring,8,1"), HasSubstr("out:2: the row has no size"));
  EXPECT_THAT(refusal(header + "allreduce,ring,8,1,8,-1\n"), HasSubstr("out:2: a time of -1 s"));
  EXPECT_THAT(refusal(header + "alreduce,ring,8,1,8,1\n"), HasSubstr("out:2:"));
}

TEST_F(Tables, CollectivesAloneGiveTheEagerLimit) {
  // Each step of a ring takes 2 us and 1 ns a byte, and above 2 KiB three more latencies.
  const auto table = [](int ranks) {
    std::string text(csv_header);
    for (int size = 16; size <= 1 << 20; size *= 2) {
      const double step = (size > 2048 ? 8e-6 : 2e-6) + size * 1e-9;
      text += fmt::format("allgather,ring,{},1,{},{}\n", ranks, size, (ranks - 1) * step);
    }
    return text;
  };
  // One number of ranks could not tell the first copy from the transfers.
  const Calibration calibration =
      calibrate_from(read_measurements(file(table(2) + table(5))), load_machine(MachineRequest{}));
  EXPECT_EQ(calibration.machine.protocols.mpi.eager_limit, 2_KiB);

  write_machine(folder.path() / "fitted.toml", calibration.machine);
  const Validation larger =
      validate_from(file(table(12)), {.machine = {folder.path() / "fitted.toml"}});
  EXPECT_LT(larger.max_error, 0.05);
}

TEST_F(Tables, AMapColumnSaysWhereTheRanksRan) {
  ValidationRequest request = on_plain_machine();
  request.machine.settings = {
      {"topology.kind", "torus"}, {"topology.dims", "[8]"}, {"network.hop_latency", "1us"}};
  folder.write("far.map", "1\n4\n");
  const std::string table = "pattern,algorithm,ranks,ppn,size,time_s,map\npingpong,,2,1,0,1,";
  // There and back, with a latency and three hops each way.
  EXPECT_EQ(validate_from(file(table + "far.map\n"), request).cases.at(0).predicted, 8_us);
  EXPECT_THAT(refusal(table + "near.map\n"), HasSubstr("out:2: map is \"near.map\""));
}

TEST_F(Tables, AlgorithmsAreRanked) {
  // On 8 ranks a ring takes 7 steps, and recursive doubling 3.
  const Ranking ranking =
      validate_from(file(std::string(csv_header) +
                         "allgather,ring,8,1,4,7e-6\nallgather,recursive_doubling,8,1,4,3e-6\n"
                         "allgather,ring,8,1,8,1e-6\nallgather,recursive_doubling,8,1,8,3e-6\n"),
                    on_plain_machine())
          .ranking;
  EXPECT_EQ(ranking.right, 1);
  ASSERT_EQ(ranking.wrong.size(), 1);
  EXPECT_EQ(ranking.wrong[0].faster, "allgather algorithm=ring size=8 -n 8 --ppn 1");
}

TEST_F(Tables, TheFilesThatWereFittedAreKnownByTheirContents) {
  const std::string machine = folder.path() / "fitted.toml";
  const Calibration calibration =
      calibrate_from_files(file(osu_latency_text), load_machine(MachineRequest{}), {}, machine);
  EXPECT_THAT(calibration.warnings, testing::Contains(HasSubstr("only the larger overhead")));
  const auto is_fitted = [&](const std::string& text) {
    return validate_from(file(text), {.machine = {machine}}).cases.at(0).is_fitted;
  };
  EXPECT_TRUE(is_fitted(std::string(osu_latency_text)));
  EXPECT_FALSE(is_fitted(std::string(osu_latency_text) + "2000 3.00\n"));
}

}  // namespace
}  // namespace tryst
