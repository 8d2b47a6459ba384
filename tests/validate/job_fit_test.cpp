#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include <fmt/format.h>

#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "sim/random.hpp"
#include "study/scenario.hpp"
#include "tests/support/support.hpp"
#include "validate/fitting/calibrate_from.hpp"
#include "validate/fitting/costs/posterior.hpp"
#include "validate/fitting/job/size_ranges.hpp"
#include "validate/fitting/rows/prediction.hpp"
#include "validate/fitting/rows/representatives.hpp"
#include "validate/fitting/rows/sampling.hpp"

namespace tryst {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

TEST(SpreadSample, StartsAtTheEndsAndKeepsToItsLimits) {
  const std::vector<std::int64_t> even(9, 10);
  EXPECT_THAT(spread_sample({even}, {30, 10}), ElementsAre(ElementsAre(0, 4, 8)));
  EXPECT_THAT(spread_sample({even, {99, 5}}, {.total = 0, .each = 10, .least = 2}),
              ElementsAre(ElementsAre(0, 8), ElementsAre(1)));

  Random random(16);
  for (int draw = 0; draw < 50; ++draw) {
    std::vector<std::vector<std::int64_t>> efforts(1 + random.below(5));
    for (auto& series : efforts)
      std::generate_n(std::back_inserter(series), random.below(20),
                      [&] { return 1 + random.below(100); });
    const auto sample = spread_sample(efforts, {.total = 300, .each = 80});
    std::int64_t spent = 0;
    for (std::size_t i = 0; i < efforts.size(); ++i) {
      EXPECT_EQ(std::ranges::adjacent_find(sample[i], std::greater_equal()), sample[i].end());
      for (const std::size_t member : sample[i]) spent += efforts[i].at(member);
    }
    EXPECT_LE(spent, 300);
  }
}

TEST(SizeRanges, ChangeOnlyWhereSeveralRowsGain) {
  std::vector<Evidence> evidence;
  for (int power = 0; power < 12; ++power) {
    // The second candidate is right up to 16 B, and by chance a little better at 512 B.
    const double first = power <= 4 ? 0.5 : power == 9 ? 0.1 : 0;
    const double second = power <= 4 || power == 9 ? 0 : 0.5;
    evidence.push_back({Bytes(std::int64_t{1} << power), 8, {first, second}});
  }
  const std::vector<SizeRange> found = best_ranges(evidence, false);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].candidate, 1);
  EXPECT_EQ(found[0].last, 16_B);
  EXPECT_EQ(found[1].candidate, 0);
}

/// Three jobs and twelve sizes, of which one candidate among four explains each.
std::vector<Evidence> evidence_by(const std::function<std::size_t(Bytes, Rank)>& right) {
  std::vector<Evidence> evidence;
  for (Bytes size = 1_B; size < 4_KiB; size = size * 2) {
    for (const Rank ranks : {8, 16, 32}) {
      evidence.push_back({size, ranks, {0.6, 0.5, 0.5, 0.5}});
      evidence.back().errors[right(size, ranks)] = 0;
    }
  }
  return evidence;
}

TEST(SizeRanges, MayEndAtATotalAndThenAtASize) {
  const auto right = [](Bytes size, Rank ranks) {
    return size * ranks <= 128_B ? 1 : size <= 256_B ? 2 : 3;
  };
  EXPECT_THAT(best_ranges(evidence_by(right), true),
              ElementsAre(FieldsAre(1, 128_B, true), FieldsAre(2, 256_B, false),
                          FieldsAre(3, 2_KiB, false)));
}

TEST(SizeRanges, DropATableThatExplainsFewCalls) {
  const auto right = [](Bytes size, Rank /*ranks*/) { return size <= 4_B ? 0 : 2; };
  EXPECT_THAT(best_ranges(evidence_by(right), false), ElementsAre(FieldsAre(2, 2_KiB, false)));
}

TEST(Representatives, IncludeADearRowThatNoCheapOneIsLike) {
  const MeasuredCase job{.ranks = 64, .ranks_per_node = 64};
  std::vector<Row> rows;
  for (Bytes size = 1_B; size <= 1_MiB; size = size * 2)
    rows.push_back({.measured = &job, .size = size, .effort = size <= 1_KiB ? 400 : 4000});
  std::vector<const Row*> all;
  all.reserve(rows.size());
  for (const Row& row : rows) all.push_back(&row);

  const std::vector<Representative> few = representatives_of(all, 6000);
  std::int64_t spent = 0;
  for (const Representative& each : few) spent += each.row->effort;
  EXPECT_LE(spent, 6000);
  EXPECT_GT(few.back().row->size, 4_KiB);
  EXPECT_GT(few.back().weight, 4);

  const std::vector<Representative> every = representatives_of(all, 1'000'000);
  EXPECT_EQ(every.size(), rows.size());
  for (const Representative& each : every) EXPECT_DOUBLE_EQ(each.weight, 1);
}

TEST(Posterior, FindsALineDespiteAnOutlierAndLeavesAnIdleCostAtItsPrior) {
  const std::vector<double> sizes{1, 3, 10, 30, 100, 300, 1000, 3000};
  const auto times_at = [&](const Posterior::Column& costs) {
    Posterior::Column times;
    for (const double size : sizes) times.push_back(costs[0] + costs[1] * size);
    return times;
  };
  const auto slopes_at = [&](const Posterior::Point& /*point*/) {
    return std::vector{times_at({1, 0}), times_at({0, 1}), times_at({0, 0})};
  };
  std::vector<Target> targets;
  targets.reserve(sizes.size());
  for (const double size : sizes) targets.push_back({(7 + 0.2 * size) * (size == 30 ? 50 : 1)});
  Posterior::Point point{{1, 1, 5}, times_at({1, 1, 5})};
  Posterior({{1}, {1}, {5}}, targets).descend(point, 8, times_at, slopes_at);
  EXPECT_NEAR(point.values[0], 7, 0.07);
  EXPECT_NEAR(point.values[1], 0.2, 0.002);
  EXPECT_DOUBLE_EQ(point.values[2], 5);
}

/// Measures a known machine by simulation, and fits what a user would write of it.
class KnownMachine : public testing::Test {
 protected:
  Measurements measure(std::string_view rows) const {
    Measurements table = read_measurements({folder.write(
        "t.csv", fmt::format("pattern,algorithm,ranks,ppn,size,time_s,bind\n{}", rows))});
    const std::vector<CasePrediction> runs = predict(table.cases, load_machine({base, truth}));
    for (std::size_t i = 0; i < runs.size(); ++i) table.cases[i].times = {runs[i].timing.median};
    return table;
  }

  static std::string series(std::string_view pattern, int nodes, int per_node,
                            std::string_view bind = "cores") {
    std::string rows;
    for (int size = 16; size <= 1 << 20; size *= 4)
      rows += fmt::format("{},,{},{},{},1,{}\n", pattern, nodes * per_node, per_node, size, bind);
    return rows;
  }

  static std::string small_jobs() {
    return series("pingpong", 2, 1) + series("pingpong", 1, 2) +
           series("pingpong", 1, 2, "sockets") + series("ring", 1, 4, "sockets") +
           series("alltoall", 2, 4) + series("allreduce", 1, 4) + series("allreduce", 2, 4);
  }

  /// Each cost is within a factor of two of a usual one.
  void draw(Random& random) {
    const auto near = [&](double usual, std::string_view unit) {
      return fmt::format("{:.3f}{}", usual * std::exp2(2 * random.fraction() - 1), unit);
    };
    truth = {{"shared_memory.eager_limit", "8KiB"},
             {"mpi.eager_limit", "16KiB"},
             {"nic.inline_limit", "192B"}};
    for (const auto& [key, nanoseconds] : {std::pair("shared_memory.latency", 150),
                                           {"shared_memory.send_overhead", 60},
                                           {"shared_memory.recv_overhead", 60},
                                           {"shared_memory.single_copy_setup", 500},
                                           {"node.socket_link_latency", 150},
                                           {"network.latency", 1000},
                                           {"mpi.send_overhead", 200},
                                           {"mpi.recv_overhead", 200},
                                           {"nic.fetch_latency", 400},
                                           {"nic.gap", 50}})
      truth.emplace_back(key, near(nanoseconds, "ns"));
    for (const auto& [key, rate] : {std::pair("shared_memory.copy_bandwidth", 10),
                                    {"shared_memory.single_copy_bandwidth", 12},
                                    {"network.injection_bandwidth", 8},
                                    {"mpi.copy_bandwidth", 10},
                                    {"mpi.reduce_bandwidth", 5},
                                    {"mpi.eager_copy_bandwidth", 10}})
      truth.emplace_back(key, near(rate, "GB/s"));
  }

  double median_error_on(const Machine& machine, std::string_view rows) const {
    const Measurements table = measure(rows);
    std::vector<double> sizes;
    for (const CasePrediction& run : predict(table.cases, machine))
      sizes.push_back(std::abs(relative_error(run, table.cases[sizes.size()])));
    return quantile(sizes, 0.5);
  }

  ScratchFolder folder;
  std::string base = folder.write("m.toml", "[node]\ncores = 4\nsockets = 2\n");
  SettingTexts truth;
};

TEST_F(KnownMachine, AFitRecoversItsValuesAndItsNics) {
  Random random(16);
  for (const int nics : {1, 2, 4}) {
    draw(random);
    truth.emplace_back("nic.per_node", std::to_string(nics));
    const Machine real = load_machine({base, truth});
    const Machine found = calibrate_from(measure(small_jobs()), load_machine({base})).machine;
    EXPECT_EQ(found.topology.nics_per_node, nics) << describe_machine(found);
    const auto ratio = [](Rate a, Rate b) { return a.bytes_per_second() / b.bytes_per_second(); };
    EXPECT_NEAR(ratio(found.network.injection_bandwidth, real.network.injection_bandwidth), 1,
                0.03);
    EXPECT_NEAR(ratio(found.protocols.shared_memory.single_copy_bandwidth,
                      real.protocols.shared_memory.single_copy_bandwidth),
                1, 0.05);
    EXPECT_NEAR(found.protocols.node.socket_link.latency.seconds() /
                    real.protocols.node.socket_link.latency.seconds(),
                1, 0.1);
    // It has none of these limits.
    EXPECT_TRUE(found.protocols.node.coherence_bandwidth.is_unlimited());
    EXPECT_TRUE(found.protocols.shared_memory.pinning_bandwidth.is_unlimited());
    EXPECT_NE(found.provenance_of("node.socket_link_bandwidth").origin, Origin::measured);
    EXPECT_LT(median_error_on(found, series("allreduce", 16, 4) + series("alltoall", 8, 4)), 0.05);
  }
}

TEST_F(KnownMachine, AFitFindsTheUndisclosedAlgorithm) {
  Random random(17);
  draw(random);
  truth.emplace_back("collectives.selection",
                     folder.write("t.table", "format 1\nallreduce size>16KiB ring\n"));
  const Machine found =
      calibrate_from(measure(small_jobs() + series("allreduce", 4, 4)), load_machine({base}))
          .machine;
  EXPECT_THAT(found.collectives.selection, HasSubstr("allreduce size>16KiB ring\n"));
  EXPECT_EQ(parse_machine(machine_file_text(found, folder.path()), "f.toml").collectives.selection,
            found.collectives.selection);
  // Every third size of the largest job was kept back.
  ASSERT_FALSE(found.trust.checks.empty());
  EXPECT_EQ(found.trust.checks.front().work, "allreduce");
  EXPECT_EQ(found.trust.checks.front().cases, 3);
}

TEST_F(KnownMachine, AFitFindsAnOlderOpenMpiAndTheLatencyOfCollectives) {
  Random random(20);
  draw(random);
  base = folder.write("o.toml",
                      "node = { cores = 4, sockets = 2 }\ncollectives.selection = 'openmpi'\n");
  truth.emplace_back("collectives.selection", "openmpi3");
  truth.emplace_back("mpi.collective_latency", "700ns");
  const Measurements table = measure(small_jobs() + series("bcast", 1, 4) + series("bcast", 2, 4));
  const Machine found = calibrate_from(table, load_machine({base})).machine;
  EXPECT_THAT(found.collectives.selection, HasSubstr("openmpi3"));
  EXPECT_NEAR(found.protocols.mpi.collective_latency.seconds(), 700e-9, 100e-9);
  EXPECT_LT(median_error_on(found, series("bcast", 16, 4)), 0.05);
}

TEST_F(KnownMachine, ChecksTellAUsersScriptFromThePatternOfItsName) {
  Random random(21);
  draw(random);
  const std::string script = folder.write("halo.lua", "allreduce(param('size', 8))");
  const Measurements table = measure(series(script, 1, 4) + series(script, 2, 4));
  const Machine found = calibrate_from(table, load_machine({base})).machine;
  ASSERT_EQ(found.trust.checks.size(), 1);
  EXPECT_THAT(found.trust.checks.front().work, testing::StartsWith("./halo"));
}

TEST(BatchRows, KeepTheNicsThatTheirWholeLaunchGaveThem) {
  const Machine machine = load_machine({"loggp", {{"nic.per_node", "2"}, {"nic.policy", "block"}}});
  EXPECT_THAT(machine_for({.launched_per_node = 6}, machine).protocols.nic.assignment,
              ElementsAre(0, 0, 0, 1, 1, 1));
}

TEST_F(KnownMachine, AFitNamesTheRowsThatItCannotExplain) {
  Random random(18);
  draw(random);
  Measurements table = measure(small_jobs());
  const auto odd = std::ranges::find(table.cases, "alltoall size=4096 -n 8 --ppn 4 --bind cores",
                                     &MeasuredCase::name);
  ASSERT_NE(odd, table.cases.end());
  odd->times.front() = odd->times.front() * 100;
  const Calibration fit = calibrate_from(table, load_machine({base}));
  EXPECT_THAT(fit.machine.trust.unexplained,
              ElementsAre("alltoall: 4 KiB with -n 8 --ppn 4 --bind cores, off by up to -99%"));
  EXPECT_THAT(fit.warnings, Contains(HasSubstr("cannot explain alltoall: 4 KiB")));
}

TEST_F(KnownMachine, AFitNoticesPingPongsCopiedAsHalfRoundTrips) {
  Random random(19);
  draw(random);
  Measurements table = measure(small_jobs());
  const auto says_half = Contains(HasSubstr("half a round trip"));
  EXPECT_THAT(calibrate_from(table, load_machine({base})).warnings, testing::Not(says_half));
  for (MeasuredCase& measured : table.cases) {
    if (measured.ranks == 2) measured.times.front() = measured.times.front() / 2;
  }
  const Calibration fit = calibrate_from(table, load_machine({base}));
  EXPECT_THAT(fit.warnings, says_half);
  EXPECT_LT(median_error_on(fit.machine, series("pingpong", 2, 1)), 0.05);
}

TEST_F(KnownMachine, SlowCollectivesDoNotHalvePingPongsThatMatchTheLinkRate) {
  Random random(22);
  draw(random);
  truth.emplace_back("network.injection_bandwidth", "8GB/s");
  Measurements table = measure(small_jobs());
  for (MeasuredCase& measured : table.cases) {
    if (measured.ranks > 2) measured.times.front() = measured.times.front() * 2;
  }
  const Machine known = load_machine({base, {{"network.injection_bandwidth", "8GB/s"}}});
  EXPECT_THAT(calibrate_from(table, known).warnings,
              testing::Not(Contains(HasSubstr("half a round trip"))));
}

}  // namespace
}  // namespace tryst
