#include <fmt/format.h>

#include "sim/random.hpp"
#include "tests/support/support.hpp"
#include "validate/fitting/calibrate_from.hpp"
#include "validate/fitting/compare.hpp"

namespace tryst {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* osu_rows = "# Size Latency (us)\n1000 3.00\n";
constexpr const char* imb_rows =
    " #bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n 1024 1000 1.00 3.00 2.00\n";

std::string osu_text(std::string_view title, std::string_view comments = "",
                     std::string_view rows = osu_rows) {
  return fmt::format("# OSU {} Test v7.4\n{}{}", title, comments, rows);
}

std::string imb_text(std::string_view version, std::string_view options, std::string_view test,
                     std::string_view heading = "# #processes = 4\n",
                     std::string_view rows = imb_rows) {
  return fmt::format(
      "#    Intel(R) MPI Benchmarks {} part\n# Calling sequence was:\n\n# ./IMB {}\n\n"
      "# Minimum message length in bytes: 0\n#---\n# Benchmarking {}\n{}#---\n{}",
      version, options, test, heading, rows);
}

class BenchmarkTables : public testing::Test {
 protected:
  std::vector<std::string> file(std::string_view text) const { return {folder.write("out", text)}; }

  MeasuredCase only_case(std::string_view text, const JobShape& shape = {4}) const {
    const Measurements measurements = read_measurements(file(text), shape);
    EXPECT_EQ(measurements.cases.size(), 1) << text;
    return measurements.cases.at(0);
  }

  std::string name_of(std::string_view text) const { return only_case(text).item.name; }

  std::string refusal(std::string_view text) const {
    return error_of([&] { read_measurements(file(text), {4}); });
  }

  /// On a machine of 1 us and 1 GB/s, with no other cost.
  double predicted_us(std::string_view text, std::optional<int> ranks_per_node = {}) const {
    ValidationRequest request{
        .machine = {folder.write("m.toml",
                                 "format = 1\n[topology]\nkind = 'star'\n[network]\n"
                                 "latency = '1us'\ninjection_bandwidth = '1GB/s'\n")}};
    request.ranks = 4;
    request.ranks_per_node = ranks_per_node;
    return validate_from(file(text), request).cases.at(0).predicted.seconds() * 1e6;
  }

  ScratchFolder folder;
};

TEST_F(BenchmarkTables, AnAccessAndItsFlushTakeARoundTrip) {
  const std::string flush = "# Synchronization: MPI_Win_flush\n";
  EXPECT_EQ(name_of(osu_text("MPI_Put Latency", flush)),
            "rma operation=put origins=1 size=1000 sync=flush");
  EXPECT_NEAR(predicted_us(osu_text("MPI_Put Latency", flush)), 3, 0.06);
  EXPECT_NEAR(predicted_us(osu_text("MPI_Get latency", flush)), 3, 0.06);
  // A window of 64 shares one round trip.
  const std::string stream =
      osu_text("MPI_Put Bandwidth", flush, "# Size Bandwidth (MB/s)\n1000 500.00\n");
  EXPECT_EQ(only_case(stream).times[0], 2_us);
  EXPECT_NEAR(predicted_us(stream), 1 + 2.0 / 64, 0.02);
  EXPECT_THAT(refusal(osu_text("MPI_Put Latency", "# Synchronization: MPI_Win_fence\n")),
              HasSubstr("MPI_Win_fence"));
}

TEST_F(BenchmarkTables, ImbsOneSidedTestsHaveTwoModes) {
  const auto text = [](const char* part, const char* mode) {
    return imb_text(part, "", "Unidir_put", fmt::format("# #processes = 2\n# MODE: {}\n", mode),
                    " #bytes #repetitions t[usec] Mbytes/sec\n 1000 100 3.00 333.33\n");
  };
  EXPECT_NEAR(predicted_us(text("2021.7, MPI-RMA", "NON-AGGREGATE")), 3, 0.06);
  EXPECT_NEAR(predicted_us(text("2021.7, MPI-RMA", "AGGREGATE")), 1 + 2.0 / 100, 0.02);
  EXPECT_THAT(refusal(text("2021.7, MPI-2", "AGGREGATE")), HasSubstr("no pattern"));
}

TEST_F(BenchmarkTables, TellWhereTheirBuffersAre) {
  const auto buffers = [](const char* first, const char* second) {
    return fmt::format("# Send Buffer on {} and Receive Buffer on {}\n", first, second);
  };
  EXPECT_THAT(refusal(osu_text("MPI-CUDA Latency", buffers("HOST (H)", "DEVICE (D)"))),
              HasSubstr("one buffer on a GPU"));
  EXPECT_THAT(refusal(osu_text("MPI Latency", buffers("MANAGED (MH)", "MANAGED (MH)"))),
              HasSubstr("managed"));
  EXPECT_EQ(name_of(osu_text("MPI-CUDA Latency", buffers("DEVICE (D)", "DEVICE (D)"))),
            "pingpong buffer=gpu size=1000");
  EXPECT_THAT(name_of(osu_text("MPI-ROCM Allreduce Latency")), HasSubstr("buffer=gpu"));
  EXPECT_THAT(name_of(osu_text("NCCL Allreduce Latency")), HasSubstr("library=nccl"));
  EXPECT_THAT(name_of(imb_text("2021.7, MPI-1 (GPU)", "", "Allreduce")), HasSubstr("buffer=gpu"));
  EXPECT_EQ(name_of(osu_text("MPI-CUDA Latency", buffers("HOST (H)", "HOST (H)"))),
            "pingpong size=1000");
}

TEST_F(BenchmarkTables, WhatNoPatternDoesIsNamed) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {osu_text("OpenSHMEM Allreduce Latency"), "OpenSHMEM"},
      {osu_text("MPI Multi-threaded Latency"), "Multi-threaded"},
      {osu_text("MPI Latency Persistent"), "Persistent"},
      {osu_text("MPI Neighborhood Alltoall Latency"), "Neighborhood"},
      {osu_text("MPI Latency", "", "# Size Latency (us) Transmit Size\n8 1.00 4\n"), "derived"},
      {osu_text("MPI Latency", "", "# Size Latency (us) Validation\n8 1.00 Fail\n"), "validation"},
      {osu_text("MPI Multiple Bandwidth / Message Rate", "# [ pairs: 1 ] [ window size: varied ]\n",
                "#  1 2 4\n8 1.00 2.00 4.00\n"),
       "varied"},
      {imb_text("2021.7, MPI-1", "-contig_type resize", "Allreduce"), "derived"},
      {imb_text("2021.7, MPI-1", "-root_shift on", "Bcast"), "root"},
      {imb_text("4.1, MPI-1", "", "Bcast"), "root"},
      {imb_text("2021.7, MPI-1", "-multi 0", "Multi-Allreduce",
                "# ( 2 groups of 2 processes each running simultaneous )\n"),
       "several groups"}};
  for (const auto& [text, cause] : causes) EXPECT_THAT(refusal(text), HasSubstr(cause)) << text;
}

TEST_F(BenchmarkTables, ReduceScattersSizeDependsOnTheVersion) {
  for (const char* version : {"2017,", "2018 Update 1,", "2019,"})
    EXPECT_EQ(name_of(imb_text(version, "", "Reduce_scatter")), "reduce_scatter size=256");
  for (const char* version : {"2019 Update 1,", "2021.10,"})
    EXPECT_EQ(name_of(imb_text(version, "", "Reduce_scatter")), "reduce_scatter size=1024");
  EXPECT_THAT(refusal(std::string("# Benchmarking Reduce_scatter\n# #processes = 4\n") + imb_rows),
              HasSubstr("banner"));
  EXPECT_EQ(name_of(osu_text("MPI Reduce_scatter_block Latency")),
            "reduce_scatter block=true size=250");
}

TEST_F(BenchmarkTables, OptionsKeepCasesApart) {
  EXPECT_EQ(name_of(imb_text("2021.7,", "-sync off", "Alltoall")),
            "alltoall iterations=16 size=1024");
  EXPECT_EQ(only_case(imb_text("2021.7,", "-off_cache -1", "Alltoall")).name(),
            "alltoall size=1024 -n 4 --ppn 1 (-off_cache -1)");
  const std::string types = osu_text("MPI Allreduce Latency", "# Datatype: MPI_CHAR.\n") +
                            "# Datatype: MPI_INT.\n" + osu_rows;
  const std::vector<MeasuredCase> cases = read_measurements(file(types), {4}).cases;
  EXPECT_EQ(cases.at(0).item.name, "allreduce element_size=1 size=1000");
  EXPECT_EQ(cases.at(1).item.name, "allreduce size=1000");
}

TEST_F(BenchmarkTables, ANonblockingCollectiveGivesItsPureTime) {
  const std::string rows =
      "# Size Overall(us) Compute(us) Pure Comm.(us) Overlap(%)\n1000 11.00 6.20 6.00 20.00\n";
  for (const char* test : {"Non-blocking Allreduce", "Non-Blocking Broadcast",
                           "Non-blocking All-to-Allv Personalized Exchange", "Non-blocking Gatherv",
                           "Non-blocking Reduce_scatter_block", "Scatterv Persistent"}) {
    const std::string text = osu_text(fmt::format("MPI {} Latency", test), "", rows);
    EXPECT_EQ(only_case(text).times[0], 6_us) << test;
    EXPECT_GT(predicted_us(text), 0) << test;
  }
  // Two rounds of one latency.
  const std::string barrier =
      imb_text("2021.7, MPI-NBC", "", "Ibarrier", "# #processes = 4\n",
               "#repetitions t_ovrl[usec] t_pure[usec] t_CPU[usec] overlap[%]\n"
               "1000 9.00 5.00 5.00 20.00\n");
  EXPECT_EQ(only_case(barrier).times[0], 5_us);
  EXPECT_NEAR(predicted_us(barrier), 2, 0.01);
}

TEST_F(BenchmarkTables, PairsPlayAtOnce) {
  const std::string text = osu_text("MPI Multi Latency");
  EXPECT_EQ(only_case(text).name(), "pingpong pairs=2 size=1000 -n 4 --ppn 2");
  EXPECT_NEAR(predicted_us(text, 1), 2, 0.01);
  EXPECT_EQ(name_of(imb_text("2021.7, IMB-P2P", "", "PingPong")), "pingpong pairs=2 size=1024");
}

TEST_F(BenchmarkTables, ImbsGroupsArePlacedAsListed) {
  const auto text = [](const char* options, const char* groups, const char* rows = imb_rows) {
    return imb_text(
        "2021.7,", options, "Multi-PingPong",
        std::string("# ( 2 groups of 2 processes each running simultaneous )\n") + groups, rows);
  };
  const char* in_order = "# Group  0:  0  1\n#\n# Group  1:  2  3\n";
  EXPECT_TRUE(only_case(text("-multi 0", in_order), {.ranks_per_node = 2}).is_within_node());
  EXPECT_NEAR(predicted_us(text("-multi 0", in_order)), 2.024, 0.01);
  const MeasuredCase across =
      only_case(text("-multi 0 -map 2x2", "# Group 0: 0 2\n# Group 1: 1 3\n"));
  EXPECT_FALSE(across.is_within_node());
  EXPECT_THAT(across.placement, ElementsAre(Seat{0, 0}, Seat{1, 0}, Seat{0, 1}, Seat{1, 1}));

  const std::string rows = "Group #bytes #repetitions t[usec] Mbytes/sec\n0 8 1000 5.00 1.60\n";
  EXPECT_EQ(only_case(text("-multi 1", in_order, (rows + "1 8 1000 4.00 2.00\n").c_str())).times[0],
            5_us);
  EXPECT_THAT(refusal(text("-multi 1", in_order, rows.c_str())), HasSubstr("lacks some groups"));
}

TEST_F(BenchmarkTables, ImbsMapMayPutAPairOnTwoNodes) {
  const MeasuredCase pair =
      only_case(imb_text("2021.7,", "-map 2x2", "PingPong",
                         "# #processes = 2; rank order (rowwise):\n#  0  2\n"
                         "# ( 2 additional processes waiting in MPI_Barrier)\n"),
                {.ranks_per_node = 2});
  EXPECT_EQ(pair.name(), "pingpong size=1024 -n 2 --ppn 1");
}

TEST_F(BenchmarkTables, ImbsStreamsCountAllPairs) {
  const auto text = [](const char* version, const char* options, const char* test) {
    return imb_text(version, options, test, "# #processes = 4\n",
                    " #bytes #repetitions Mbytes/sec Msg/sec\n 8 1000 32.00 4000000\n");
  };
  EXPECT_EQ(only_case(text("2021.1,", "", "Uniband")).times[0], 500_ns);
  EXPECT_EQ(name_of(text("2021.1,", "", "Uniband")), "bandwidth size=8");
  EXPECT_EQ(name_of(text("2021.10,", "", "Uniband")), "bandwidth size=8 window=256");
  EXPECT_EQ(name_of(text("2021.10,", "-window_size 8", "Biband")),
            "bandwidth both_ways=true size=8 window=8");
}

TEST_F(BenchmarkTables, OneSidedTimesDoNotMoveTheFitOfMessages) {
  const std::string pingpong = osu_text("MPI Latency");
  const std::string put = osu_text("MPI_Put Latency", "# Synchronization: MPI_Win_flush\n",
                                   "# Size Latency (us)\n1000 90.00\n");
  const Calibration calibration =
      calibrate_from(read_measurements(file(pingpong + put)), load_machine(MachineRequest{}));
  EXPECT_NEAR(calibration.ways.at(0).cases.at(0).error, 0, 0.02);
  EXPECT_THAT(calibration.warnings, Contains(HasSubstr("one-sided")));
}

TEST_F(BenchmarkTables, DamagedOutputGivesCasesOrAnInputError) {
  constexpr std::string_view letters = "0129 \n#:;-x";
  const std::string whole =
      imb_text("2021.7,", "-multi 1 -map 2x2", "Multi-PingPong",
               "# ( 2 groups of 2 processes )\n# Group 0: 0 2\n# Group 1: 1 3\n",
               "Group #bytes #repetitions t[usec]\n0 8 10 5.00\n1 8 10 4.00\n") +
      osu_text("MPI_Get Latency", "# Synchronization: MPI_Win_flush\n");
  Random random(1);
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = whole;
    for (int edit = 0; edit < 3; ++edit) {
      const std::size_t at = random.below(text.size());
      const std::size_t length = random.below(4);
      text.replace(at, length, 1, letters[random.below(letters.size())]);
    }
    refused += refusal(text).starts_with(folder.path().string()) ? 1 : 0;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 1000);
}

}  // namespace
}  // namespace tryst
