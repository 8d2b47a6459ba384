#include "study/tolerance/tolerance.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "sim/error.hpp"
#include "sim/parallel.hpp"
#include "study/summary.hpp"
#include "study/tolerance/strain_search.hpp"

namespace tryst {
namespace {

/// One way to make the network worse. Its strain is 0 as given, and adds to a transfer's time in
/// proportion.
struct NetworkStrain {
  void (*apply)(NetworkConfig& network, double strain);
  double (*value_of)(double strain);
  double first = 0;
  double most = 0;
  /// Those that the user wants on the curve.
  std::vector<double> wanted;
};

NetworkStrain latency_strain(const ToleranceRequest& request, const Scenario& scenario, Time time,
                             double slowdown) {
  NetworkStrain strain{
      [](NetworkConfig& network, double seconds) {
        network.latency += Time::from_seconds(seconds);
      },
      [](double seconds) { return seconds; },
      std::max(scenario.machine.network.latency, 1_us).seconds(),
      // If the run waits for even one message, that alone then takes longer than is allowed.
      2 * (1 + slowdown) * time.seconds()};
  for (const Time added : request.added_latencies) strain.wanted.push_back(added.seconds());
  return strain;
}

void divide_bandwidth(NetworkConfig& network, double divisor) {
  const auto divide = [&](Rate& rate) { rate = Rate(rate.bytes_per_second() / divisor); };
  divide(network.injection_bandwidth);
  divide(network.link_bandwidth);
  if (network.global_bandwidth) divide(*network.global_bandwidth);
  network.own_rate_factor /= divisor;
}

NetworkStrain bandwidth_strain(const ToleranceRequest& request) {
  NetworkStrain strain{
      [](NetworkConfig& network, double excess) { divide_bandwidth(network, 1 + excess); },
      [](double excess) { return 1 / (1 + excess); }, 0.25, 1e6};
  for (const double fraction : request.bandwidth_fractions)
    strain.wanted.push_back(1 / fraction - 1);
  return strain;
}

std::vector<ToleranceCurve::SiteGrowth> grown_sites(const Explanation& before,
                                                    const Explanation& after) {
  constexpr std::size_t most_sites = 5;
  std::map<CallSite, double> added;
  for (const SiteUse& use : after.sites) added[use.site] += use.time_s();
  for (const SiteUse& use : before.sites) added[use.site] -= use.time_s();
  double all = 0;
  for (const auto& [site, seconds] : added) all += std::max(seconds, 0.0);

  std::vector<ToleranceCurve::SiteGrowth> sites;
  for (const auto& [site, seconds] : added) {
    if (seconds > all / 100) sites.push_back({site, seconds, seconds / all});
  }
  std::ranges::stable_sort(sites, std::greater(), &ToleranceCurve::SiteGrowth::added_s);
  sites.resize(std::min(sites.size(), most_sites));
  return sites;
}

class ToleranceRuns {
 public:
  ToleranceRuns(const Scenario& scenario, const std::function<void()>& on_run)
      : scenario_(scenario),
        on_run_(on_run),
        given_(simulate(scenario, {.job = {.explain = true}})) {}

  const RunResult& given() const { return given_; }

  ToleranceCurve curve(const NetworkStrain& strain, const std::vector<double>& slowdowns) {
    constexpr int even_points = 6;
    const Time time = given_.job.time;
    StrainSearch search(
        [&](double amount) {
          return run(strain, amount, false).time.seconds() / time.seconds() - 1;
        },
        strain.first, strain.most);
    ToleranceCurve curve;
    std::vector<double> limits;
    for (const double slowdown : slowdowns) {
      const std::optional<double> limit = search.limit(slowdown);
      curve.limits.push_back(limit ? std::optional(strain.value_of(*limit)) : std::nullopt);
      if (limit) limits.push_back(*limit);
    }

    std::vector<double> shown = strain.wanted;
    shown.push_back(0);
    if (!limits.empty()) {
      curve.sites =
          grown_sites(given_.job.explanation.value_or(Explanation()),
                      run(strain, limits.front(), true).explanation.value_or(Explanation()));
      for (int point = 1; point <= even_points; ++point) {
        shown.push_back(1.5 * limits.back() * point / even_points);
      }
    }
    std::ranges::sort(shown);
    shown.erase(std::ranges::unique(shown).begin(), shown.end());
    for (const double amount : shown) {
      curve.points.push_back({strain.value_of(amount), time.scaled(1 + search.sample(amount))});
    }
    return curve;
  }

 private:
  JobResult run(const NetworkStrain& strain, double amount, bool explain) {
    {
      const std::scoped_lock lock(mutex_);
      on_run_();
    }
    Scenario strained = scenario_;
    strain.apply(strained.machine.network, amount);
    return simulate(strained, {.job = {.explain = explain}}).job;
  }

  const Scenario& scenario_;
  const std::function<void()>& on_run_;
  std::mutex mutex_;
  RunResult given_;
};

}  // namespace

Tolerance find_tolerance(const ToleranceRequest& request, const std::function<void()>& on_run) {
  Tolerance tolerance{.scenario = prepare(request.scenario), .slowdowns = request.slowdowns};
  const Scenario& scenario = tolerance.scenario;
  std::ranges::sort(tolerance.slowdowns);
  ToleranceRuns runs(scenario, on_run);
  tolerance.time = runs.given().job.time;
  tolerance.trust = trust_in(scenario, runs.given());
  tolerance.warnings = runs.given().job.warnings;
  if (tolerance.time == Time()) {
    throw InputError({scenario.workload.file}, "it takes no time, so it cannot slow by a fraction");
  }

  std::array strains{latency_strain(request, scenario, tolerance.time, tolerance.slowdowns.back()),
                     bandwidth_strain(request)};
  if (nodes_used(scenario.placement) == 1) {
    tolerance.warnings.emplace_back("All ranks are on one node, so the network plays no part.");
    for (NetworkStrain& strain : strains) strain.most = 0;
  }
  const std::array curves{&tolerance.latency, &tolerance.bandwidth};
  // Two scripts would print into each other's lines.
  for_each_in_parallel(
      curves.size(),
      [&](std::size_t i) { *curves[i] = runs.curve(strains[i], tolerance.slowdowns); },
      scenario.workload.may_print ? 1 : usable_cores());
  return tolerance;
}

}  // namespace tryst
