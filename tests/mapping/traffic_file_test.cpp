#include "mapping/traffic_files/traffic_file.hpp"

#include <fmt/format.h>

#include "sim/random.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

TrafficMatrix read_traffic(std::string_view text, const std::string& file = "t") {
  std::vector<std::string> warnings;
  return parse_traffic(text, file, warnings);
}

std::string rows_of(std::string_view text, const std::string& file = "t") {
  const std::string csv = format_traffic(read_traffic(text, file));
  return csv.substr(csv.find('\n') + 1);
}

std::string profile(const std::string& rows, const std::string& world = "0,1") {
  return "# POINT TO POINT\n" + rows + "# OSC\n# COLLECTIVES\nD\tMPI_COMM_WORLD\tprocs: " + world +
         "\nO2A\t0\t9 bytes\t1 msgs sent\n";
}

TEST(TrafficFile, EveryFormGivesTheSameMatrix) {
  for (const char* text : {
           "0,1,2048\n2,0,5\n",
           "2 0 5.000e+00 3\n0 1 2.048e+03 1\n",
           "Run 7, Monday\r\n\r\nsrc;dst;bytes;\r\n0;1;1024;\r\n;;\r\n2;0;5;\r\n0;1;1KiB;\r\n",
           "# note\n\"Hop bytes\",\"Bytes\",To,From,note\n9,2048,1,0,\"a,b\"\n9,5,0,2,\n",
           ",source,destination,bytes\n0,0,1,2048.0\n1,2,0,5.0\n",
           "0\t1\t2048\n2\t0\t5\n1\t2\t0",
           "%%MatrixMarket matrix coordinate integer general\n3 3 2\n3 1 5\n1 2 2048\n",
       }) {
    const TrafficMatrix traffic = read_traffic(text);
    EXPECT_EQ(traffic.ranks, 3) << text;
    EXPECT_EQ(format_traffic(traffic), "source,destination,bytes\n0,1,2048\n2,0,5\n") << text;
  }
}

TEST(TrafficFile, ErrorsNameTheLine) {
  const auto error = [](const char* text) { return error_of([&] { read_traffic(text); }); };
  EXPECT_THAT(error("0,1,8\n1,-1,8\n"), HasSubstr("t:2: \"-1\" is not a rank"));
  EXPECT_THAT(error("0,1,8\n#N/A,1,8\n"), HasSubstr("t:2: \"#N/A\" is not a rank"));
  EXPECT_THAT(error("x,1,8\n"), HasSubstr("t:1: \"x\" is not a rank"));
  EXPECT_THAT(error("0,1,-8\n"), HasSubstr("t:1: a rank cannot send -8 bytes"));
  EXPECT_THAT(error("0,1,8\n1,0,1,024\n"), HasSubstr("t:2: expected 3 columns, found 4"));
  EXPECT_THAT(error("0;1;1.024\n"), HasSubstr("t:1: \"1.024\" is ambiguous"));
  EXPECT_THAT(error("from,to,size (kB)\n0,1,8\n"), HasSubstr("total, in bytes"));
  EXPECT_THAT(error("src,dst,count,avg_size\n0,1,2,8\n"), HasSubstr("total, in bytes"));
  EXPECT_THAT(error("bytes,a,b\n8,0,1\n"), HasSubstr("name the columns"));
  EXPECT_THAT(error("source,destination,bytes\n"), HasSubstr("no rows"));
}

TEST(TrafficFile, ObeysItsHeaderEvenInAComment) {
  for (const char* text :
       {"# src dst messages bytes\n0 1 3 2048\n", "# dst src bytes\n1 0 2048\n",
        "#dst,src,bytes\n# of run 7\n1,0,2048\n",
        "% Columns: dest rank source rank size (bytes)\n1 0 2048\n",
        "src,dst,total_time,size\n0,1,3,2048\n", "srcRank,dstRank,size,TotalBytes\n0,1,3,2048\n",
        "# bytes that went to a rank from another\n0 1 2048\n", "# src dst bytes\n0 1 2048 3\n",
        "My own traffic\n0,1,2048\n", "i j bytes\n0 1 2048\n"}) {
    EXPECT_EQ(rows_of(text), "0,1,2048\n") << text;
  }
}

TEST(TrafficFile, TakesNoOtherColumnForBytes) {
  for (const std::string header :
       {"src,dst,sizeMB", "src,dst,TB", "src,dst,seconds", "a,b,seconds", "src,dst,bytes/s",
        "src,dst,total", "src dst size (MB)", "# src dst size in MB", "# src dst messages bytes"}) {
    EXPECT_THAT(error_of([&] { read_traffic(header + "\n0,1,8\n"); }),
                HasSubstr("t:1: no column is known"))
        << header;
  }
  EXPECT_THAT(error_of([] { read_traffic("dst,src,bytes\n0,1,8,2\n"); }),
              HasSubstr("name the columns"));
  EXPECT_THAT(error_of([] { read_traffic("src,dst,bytes,total bytes\n0,1,8,16\n"); }),
              HasSubstr("both"));
}

TEST(TrafficFile, ReadsASquareOfRanksByRanks) {
  for (const char* text :
       {"0 110 120 \n200 0 0\n300 310 0\n", "r0,r1,r2\r\n0,110,120\r\n200,0,0\r\n300,310,0\r\n",
        "0,1,2\n0,110,120\n200,0,0\n300,310,0\n", ",0,1,2\n0,0,110,120\n1,200,0,0\n2,300,310,0\n",
        "0 1 2\n0 0 110 120\n1 200 0 0\n2 300 310 0\n"}) {
    EXPECT_EQ(rows_of(text), "0,1,110\n0,2,120\n1,0,200\n2,0,300\n2,1,310\n") << text;
  }
  EXPECT_THAT(error_of([] { read_traffic("0 50 60 70\n50 0 60 70\n50 60 0 70\n"); }),
              HasSubstr("has 3 rows of 4 cells"));
  EXPECT_EQ(rows_of("7 8\n9 0\n"), "0,0,7\n0,1,8\n1,0,9\n");
  EXPECT_THAT(error_of([] { read_traffic("0 8\n9 0\n", "job_msg.mat"); }), HasSubstr("_size.mat"));
}

TEST(TrafficFile, RandomSquaresComeBackWhole) {
  Random random(1);
  for (int ranks = 2; ranks <= 12; ++ranks) {
    std::string text;
    std::string rows;
    for (int cell = 0; cell < ranks * ranks; ++cell) {
      const auto bytes = cell % (ranks + 1) == 0 ? 0 : 16 + random.bits() % 100'000'000;
      text += fmt::format("{}{}", bytes, (cell + 1) % ranks == 0 ? '\n' : ' ');
      if (bytes > 0) rows += fmt::format("{},{},{}\n", cell / ranks, cell % ranks, bytes);
    }
    EXPECT_EQ(rows_of(text), rows);
  }
}

TEST(TrafficFile, SaysIfASmallSquareCouldBeEither) {
  const auto warnings_of = [](const char* text) {
    std::vector<std::string> warnings;
    parse_traffic(text, "t", warnings);
    return warnings.size();
  };
  EXPECT_EQ(warnings_of("0,1,8\n1,2,8\n2,0,8\n"), 0);
  EXPECT_EQ(warnings_of("0,64,8\n1,65,8\n2,66,8\n"), 1);
  EXPECT_EQ(warnings_of("src,dst,bytes\n0,4096,8\n1,65,8\n2,66,8\n"), 0);
  EXPECT_THAT(error_of([] { read_traffic("8,4096,8\n1,65,8\n2,66,8\n"); }), HasSubstr("ambiguous"));
  EXPECT_THAT(error_of([] { read_traffic("0;1.000;8\n"); }), HasSubstr("ambiguous"));
}

TEST(TrafficFile, AddsUpOpenMpisMonitoring) {
  const std::string first = profile(
      "E\t0\t1\t100 bytes\t3 msgs sent\t0,3,0\nI\t0\t1\t20 bytes\t1 msgs sent\n"
      "S\t0\t1\t3 bytes\t2 msgs sent\nR\t0\t1\t7 bytes\t1 msgs sent\n"
      "C\t0\t1\t20 bytes\t1 msgs sent\n");
  const std::string second = profile("E\t1\t0\t50 bytes\t1 msgs sent\t0,1,0\n");
  EXPECT_EQ(rows_of(first + second), "0,1,123\n1,0,57\n");
  EXPECT_THAT(error_of([&] { read_traffic(first); }), HasSubstr("1 of 2 ranks"));
  EXPECT_THAT(error_of([&] { read_traffic(first + second.substr(0, 28)); }), HasSubstr("t:12:"));

  const ScratchFolder folder;
  const std::string file = folder.write("job.1.prof", second);
  EXPECT_THAT(error_of([&] { read_traffic(second, file); }), HasSubstr("job.0.prof: cannot read"));
  folder.write("job.0.prof", first);
  EXPECT_EQ(rows_of(second, file), "0,1,123\n1,0,57\n");
}

TEST(TrafficFile, DamagedFilesGiveAMatrixOrAnInputError) {
  constexpr std::string_view letters = "0159 ,.;\t\n-#ER";
  Random random(1);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = trial % 2 == 0 ? ",0,1,2\n0,0,110,120\n1,200,0,0\n2,300,310,0\n"
                                      : profile("E\t0\t0\t100 bytes\t3 msgs sent\n", "0");
    for (int edit = 0; edit < 3; ++edit)
      text.replace(random.bits() % text.size(), random.bits() % 3, 1,
                   letters[random.bits() % letters.size()]);
    refused += error_of([&] { read_traffic(text); }).starts_with("t:") ? 1 : 0;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 3000);
}

}  // namespace
}  // namespace tryst
