#include "sim/parallel.hpp"

#include "tests/support/support.hpp"

namespace tryst {
namespace {

TEST(Parallel, CallsEachIndexOnce) {
  std::vector<int> calls(1000);
  for_each_in_parallel(calls.size(), [&](std::size_t i) { ++calls[i]; });
  EXPECT_THAT(calls, testing::Each(1));
}

TEST(Parallel, RethrowsTheFirstError) {
  const auto fail_from_seven = [](std::size_t i) {
    if (i >= 7) throw InputError(std::to_string(i));
  };
  EXPECT_EQ(error_of([&] { for_each_in_parallel(100, fail_from_seven); }), "7");
}

}  // namespace
}  // namespace tryst
