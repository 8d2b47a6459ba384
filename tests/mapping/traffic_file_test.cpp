#include "mapping/traffic_file.hpp"

#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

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
    const TrafficMatrix traffic = parse_traffic(text, "t");
    EXPECT_EQ(traffic.ranks, 3) << text;
    EXPECT_EQ(format_traffic(traffic), "source,destination,bytes\n0,1,2048\n2,0,5\n") << text;
  }
}

TEST(TrafficFile, ErrorsNameTheLine) {
  const auto error = [](const char* text) { return error_of([&] { parse_traffic(text, "t"); }); };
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

}  // namespace
}  // namespace tryst
