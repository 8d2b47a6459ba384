#include "study/skeleton/laws/law.hpp"

#include <cmath>

#include "sim/random.hpp"
#include "tests/support/support.hpp"

namespace tryst::skeleton {
namespace {

constexpr Axes across_z = 0b011;
constexpr Axes whole = 0b111;

/// The law's value on 32 x 32 x 32 ranks, as a share of the right one.
double far_ratio(Quantity quantity, Axes face, const auto& exact, double noise = 0,
                 std::uint64_t seed = 0) {
  Random random(seed);
  const auto at = [&](const Grid& grid) {
    return exact(grid.extents[0] * 1.0, grid.extents[1] * 1.0, grid.extents[2] * 1.0);
  };
  std::vector<Observation> observations;
  for (const Grid& grid : {Grid{{2, 2, 4}}, Grid{{2, 4, 4}}, Grid{{4, 4, 4}}, Grid{{4, 4, 8}}}) {
    const double error = static_cast<double>(random.bits() % 2001) / 1000 - 1;
    observations.push_back({grid, at(grid) * (1 + noise * error)});
  }
  const Grid far{{32, 32, 32}};
  return fit_law(observations, quantity, face).at(far) / at(far);
}

TEST(Law, FindsExactSizes) {
  const auto ratio = [](Axes face, const auto& exact) {
    return far_ratio(Quantity::size, face, exact);
  };
  EXPECT_NEAR(ratio(across_z, [](double x, double y, double) { return 9e4 / (x * y); }), 1, 1e-6);
  EXPECT_NEAR(
      ratio(across_z, [](double x, double y, double) { return (96 / x + 2) * (96 / y + 2); }), 1,
      1e-4);
  EXPECT_NEAR(
      ratio(whole, [](double x, double y, double z) { return 1e9 / std::pow(x * y * z, 2); }), 1,
      1e-6);
  EXPECT_NEAR(ratio(whole, [](double x, double y, double z) { return 16 + 4 * x * y * z; }), 1,
              1e-6);
}

TEST(Law, FindsASerialPart) {
  const auto amdahl = [](double x, double y, double z) { return 1e-3 + 0.1 / (x * y * z); };
  EXPECT_NEAR(far_ratio(Quantity::time, whole, amdahl), 1, 1e-6);
}

TEST(Law, TakesNoiseForNoGrowth) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const double ratio =
        far_ratio(Quantity::time, whole, [](double, double, double) { return 1e-3; }, 0.1, seed);
    EXPECT_NEAR(ratio, 1, 0.35) << "seed " << seed;
  }
}

}  // namespace
}  // namespace tryst::skeleton
