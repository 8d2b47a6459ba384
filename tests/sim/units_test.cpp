#include "sim/units.hpp"

#include "sim/random.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

TEST(Units, TellBitsFromBytesAndDecimalFromBinary) {
  EXPECT_EQ(parse_rate("10GB/s"), Rate(1e10));
  EXPECT_EQ(parse_rate("10 Gb/s"), Rate(1.25e9));
  EXPECT_EQ(parse_rate("25Mbit/s"), Rate(3.125e6));
  EXPECT_EQ(parse_rate("100Gbps"), Rate(12.5e9));
  EXPECT_EQ(parse_bytes("4kB"), 4000_B);
  EXPECT_EQ(parse_bytes("4KiB"), 4096_B);
  EXPECT_EQ(parse_bytes("17"), 17_B);
  EXPECT_EQ(parse_time(" 1.5 µs"), 1500_ns);
  EXPECT_EQ(1_MiB / Rate(1e9), 1048576_ns);
  EXPECT_EQ(1_GiB / Rate(), 0_s);
}

TEST(Units, RefuseWhatIsMissingOrAmbiguous) {
  EXPECT_THAT(error_of([] { parse_time("5"); }), HasSubstr("needs a unit"));
  EXPECT_THAT(error_of([] { parse_rate("5GB"); }), HasSubstr("unknown unit"));
  EXPECT_THAT(error_of([] { parse_bytes("5Mb"); }), HasSubstr("bits or bytes"));
  EXPECT_THAT(error_of([] { parse_bytes("1.5"); }), HasSubstr("whole number"));
  EXPECT_THAT(error_of([] { parse_time("-1s"); }), HasSubstr("negative"));
}

TEST(Units, OverflowIsAnError) {
  EXPECT_THAT(error_of([] { return Time::max() + 1_ps; }), HasSubstr("106 days"));
  EXPECT_THAT(error_of([] { parse_time("1e7s"); }), HasSubstr("106 days"));
}

TEST(Units, PrintForReaders) {
  EXPECT_EQ(to_string(1234567_ns), "1.235 ms");
  EXPECT_EQ(to_string(1536_KiB), "1.5 MiB");
  EXPECT_EQ(to_string(Rate(12.5e9)), "12.5 GB/s");
}

TEST(Units, ExactTextParsesBack) {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto count = random.below(std::int64_t{1} << random.below(50));
    EXPECT_EQ(parse_time(to_exact_string(Time(count))), Time(count));
    EXPECT_EQ(parse_bytes(to_exact_string(Bytes(count))), Bytes(count));
    const Rate rate(1 + random.fraction() * static_cast<double>(count));
    EXPECT_EQ(parse_rate(to_exact_string(rate)), rate);
  }
}

}  // namespace
}  // namespace tryst
