#include "validate/calibration/calibrate.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "machine/variables/environment.hpp"
#include "runner/probes/launches.hpp"
#include "sim/files/output_target.hpp"
#include "validate/calibration/behaviour.hpp"
#include "validate/calibration/machine_fit.hpp"
#include "validate/calibration/survey.hpp"
#include "validate/cases/timing.hpp"
#include "validate/launch/real_binding.hpp"
#include "validate/rigs/real_rig.hpp"

namespace tryst {
namespace {

Placement two_ranks(bool share_node) { return {Seat{0, 0}, share_node ? Seat{0, 1} : Seat{1, 0}}; }

/// Where the links between switches are the slower, two nodes show their rate and not the NICs'.
void aim_at_bottleneck(Unknowns& unknowns, const Machine& machine) {
  if (machine.network.link_bandwidth >= machine.network.injection_bandwidth ||
      topology_of(machine, 2)->hops(0, 1) == 0)
    return;
  for (Unknown& unknown : unknowns.values) {
    if (unknown.key == "network.injection_bandwidth") unknown.key = "network.link_bandwidth";
  }
}

class Calibrator {
 public:
  Calibrator(Rig& rig, const Machine& base, const CalibrationOptions& options)
      : rig_(rig), options_(options), calibration_{.machine = base, .base = base.name} {}

  Calibration run() {
    if (options_.ranks_per_node.value_or(1) < 1)
      throw InputError({"--ppn"}, "a node needs at least one rank");
    const std::int64_t ranks = options_.ranks.value_or(2);
    if (ranks < 2) throw InputError({"-n"}, "calibration needs two ranks or more");
    located({"-n"}, [&] { check_rank_count(ranks, {}); });
    // Jitter is found last, and the base's would count twice.
    calibration_.machine.protocols.mpi.wakeup_jitter = Time();
    const WantedPlacement wanted{two_ranks(options_.ranks_per_node.value_or(1) > 1),
                                 options_.ranks_per_node.has_value()};
    const Survey survey = survey_way(rig_, wanted);
    // The host's own costs show best within a node, so that comes first.
    if (!survey.is_within_node && !options_.ranks_per_node) try_within_node();
    calibrate_way(survey, wanted);
    if (ranks > 2) measure_jitter_of_job(static_cast<Rank>(ranks));
    accept_jitter();
    calibration_.machine.description = "Calibrated on " + calibration_.library;
    return calibration_;
  }

 private:
  void try_within_node() {
    if (!rig_.can_place_ranks()) return;
    const WantedPlacement wanted{two_ranks(true)};
    Survey survey;
    try {
      survey = survey_way(rig_, wanted);
    } catch (const RealRunError& error) {
      calibration_.warnings.push_back(fmt::format("With two ranks on a node, {}", error.what()));
    }
    if (survey.is_within_node) calibrate_way(survey, wanted);
  }

  void calibrate_way(const Survey& survey, const WantedPlacement& wanted) {
    const bool with_host = calibration_.ways.empty();
    CalibratedWay& way = calibration_.ways.emplace_back(CalibratedWay{survey.is_within_node});
    const Findings progress = find_progress(rig_, survey, wanted);
    std::vector<Observation> observations;
    if (!survey.is_within_node) observations.push_back(observe_lone_send(survey, wanted));
    std::ranges::copy(observe(survey, probes_for(survey, with_host), wanted),
                      std::back_inserter(observations));

    Unknowns unknowns = unknowns_for(survey, with_host);
    if (survey.is_within_node) {
      std::ranges::copy(cache_unknowns(), std::back_inserter(unknowns.values));
      choose_latency_or_tail(unknowns);
    } else {
      aim_at_bottleneck(unknowns, calibration_.machine);
    }
    accept({unknowns.eager_limit_key, to_exact_string(survey.eager_limit)});
    accept_all(progress);
    const MachineFit fit = survey.is_within_node
                               ? fit_machine(calibration_.machine, unknowns, observations)
                               : fit_what_shows(unknowns, observations);
    accept_all({fit.assignments, fit.intervals});
    add_warnings(calibration_.warnings, fit.warnings);

    std::vector<double> sizes;
    for (std::size_t i = 0; i < observations.size(); ++i) {
      const Observation& seen = observations[i];
      way.cases.push_back({seen.probe.item.name, seen.time, fit.errors[i], seen.low, seen.high});
      sizes.push_back(std::abs(fit.errors[i]));
    }
    way.median_error = quantile(sizes, 0.5);
    way.max_error = quantile(sizes, 1);
  }

  /// Timings show only the difference between the two: a tail is a negative latency. If it is
  /// there, a swap takes longer than a message one way.
  void choose_latency_or_tail(Unknowns& unknowns) {
    const std::string_view zero =
        senders_linger_ ? "shared_memory.latency" : "shared_memory.send_tail";
    std::erase_if(unknowns.values, [&](const Unknown& unknown) { return unknown.key == zero; });
    accept({zero, to_string(Time())});
  }

  /// A slow link hides the host's copies. A rate fitted to its noise would decide races wrongly.
  MachineFit fit_what_shows(Unknowns unknowns, const std::vector<Observation>& observations) {
    MachineFit fit = fit_machine(calibration_.machine, unknowns, observations);
    const auto is_hidden = [&](const Unknown& unknown) {
      return unknown.is_rate && unknown.key.starts_with("mpi.") &&
             std::ranges::count(fit.vague, unknown.key) > 0;
    };
    if (std::ranges::none_of(unknowns.values, is_hidden)) return fit;
    for (const Unknown& unknown : unknowns.values | std::views::filter(is_hidden)) {
      calibration_.warnings.push_back(
          fmt::format("The timings do not show {}, so it stays as it was.", unknown.key));
    }
    std::erase_if(unknowns.values, is_hidden);
    return fit_machine(calibration_.machine, unknowns, observations);
  }

  Observation observe_lone_send(const Survey& survey, const WantedPlacement& wanted) {
    const Results results = rig_.measure(lone_send_plan(survey), wanted).results;
    return {lone_send_probe(survey), two_ranks(false), timing_of(results.cases[0]).median};
  }

  std::vector<Observation> observe(const Survey& survey, const std::vector<Probe>& probes,
                                   const WantedPlacement& wanted) {
    const Measurement measurement =
        rig_.measure(probe_plan(survey, probes, options_.sampling), wanted);
    const Placement placement = two_ranks(survey.is_within_node);
    if (nodes_of(measurement.placement).size() != nodes_of(placement).size()) {
      throw RealRunError(
          "the launcher put the two ranks on one node in one run, and on two in another");
    }
    take_note(measurement);

    const Mode mode = choose_mode(measurement.results.cases.front());
    if (const auto sentence = describe(mode)) calibration_.warnings.push_back(*sentence);
    jitter_ = find_jitter(measurement.results.cases.back(), 2, mode.rounds);
    if (survey.is_within_node) {
      const CaseResult& swaps = measurement.results.cases[probes.size() + 1];
      senders_linger_ = timing_of(swaps, mode.rounds).median > mode.sentinel.scaled(1.1);
    }
    std::vector<Observation> observations;
    for (const Probe& probe : probes) {
      const CaseResult& result = measurement.results.cases[observations.size() + 1];
      const Timing timing = timing_of(result, mode.rounds);
      observations.push_back({probe, placement, timing.median, false, timing.low, timing.high});
    }
    return observations;
  }

  /// Ranks that share cores wake later than two alone, which decides other races.
  void measure_jitter_of_job(Rank ranks) {
    const std::int32_t per_node = options_.ranks_per_node.value_or(1);
    WantedPlacement wanted;
    for (Rank rank = 0; rank < ranks; ++rank)
      wanted.placement.push_back({rank / per_node, rank % per_node});
    const Plan plan{.ranks = ranks,
                    .cases = {token_case(ranks)},
                    .sampling = {.rounds = 50, .budget = std::min(options_.sampling.budget, 2_s)}};
    const Measurement measurement = rig_.measure(plan, wanted);
    add_warnings(calibration_.warnings, measurement.warnings);
    jitter_ = find_jitter(measurement.results.cases.front(), ranks);
    ranks_share_cores_ = is_oversubscribed(measurement.results);
  }

  /// The fitted latencies hold the mean wait of a rank that has a core to itself, so that is taken
  /// out of them. What else makes a token's time vary is no wake-up, and they bound the jitter too.
  void accept_jitter() {
    if (ranks_share_cores_) {
      accept_all(jitter_);
      return;
    }
    Time jitter = parse_time(jitter_.values.front().value);
    for (const CalibratedWay& way : calibration_.ways) jitter = std::min(jitter, latency_of(way));
    for (CalibratedWay& way : calibration_.ways) shorten_latency(way, jitter / 2);
    Interval interval = jitter_.intervals.front();
    if (parse_time(interval.low) > jitter) interval.low = to_string(Time());
    accept_all({{{interval.key, to_string(jitter)}}, {interval}});
  }

  Time latency_of(const CalibratedWay& way) const {
    const Machine& machine = calibration_.machine;
    return way.is_within_node ? machine.protocols.shared_memory.latency : machine.network.latency;
  }

  void shorten_latency(CalibratedWay& way, Time by) {
    const auto shortened = [&](const std::string& text) {
      return text == "unlimited" ? text : to_string(std::max(Time(), parse_time(text) - by));
    };
    const std::string_view key = latency_key(way.is_within_node);
    const auto value = std::ranges::find(way.values, key, &Assignment::key);
    if (value == way.values.end()) return;
    value->value = shortened(value->value);
    assign(calibration_, *value);
    for (Interval& interval : way.intervals) {
      if (interval.key == key) interval = {key, shortened(interval.low), shortened(interval.high)};
    }
  }

  void take_note(const Measurement& measurement) {
    calibration_.library = measurement.results.library;
    add_warnings(calibration_.warnings, measurement.warnings);
    CalibratedWay& way = calibration_.ways.back();
    for (const Site& site : measurement.results.sites) way.hosts.push_back(site.host);
    // The base's count of cores stands, unless it has just proved too small.
    if (way.is_within_node && calibration_.machine.node.cores < 2) {
      accept({"node.cores", std::to_string(std::max(2, measurement.results.sites.front().cores))});
    }
  }

  void accept(const Assignment& assignment) {
    assign(calibration_, assignment);
    // It replaces what was found for that key before.
    const auto has_key = [&](const auto& entry) { return entry.key == assignment.key; };
    for (CalibratedWay& way : calibration_.ways) {
      std::erase_if(way.values, has_key);
      std::erase_if(way.intervals, has_key);
    }
    calibration_.ways.back().values.push_back(assignment);
  }

  void accept_all(const Findings& findings) {
    for (const Assignment& assignment : findings.values) accept(assignment);
    std::ranges::copy(findings.intervals, std::back_inserter(calibration_.ways.back().intervals));
  }

  Rig& rig_;
  const CalibrationOptions& options_;
  Calibration calibration_;
  Findings jitter_;
  bool ranks_share_cores_ = false;
  bool senders_linger_ = false;
};

}  // namespace

Calibration calibrate(Rig& rig, const Machine& base, const CalibrationOptions& options) {
  return Calibrator(rig, base, options).run();
}

void assign(Calibration& calibration, const Assignment& assignment) {
  const Provenance measured{Origin::measured, calibration.library, {"calibration"}};
  const Provenance assumed{Origin::assumed, "a usual value", {"calibration"}};
  // A record that was read is the base's, whose values these replace.
  if (calibration.machine.trust.checked_values) calibration.machine.trust = {};
  set_parameter(calibration.machine, assignment.key, {assignment.value},
                assignment.is_assumed ? assumed : measured);
}

Calibration calibrate_to_file(Rig& rig, const Machine& base, const CalibrationOptions& options,
                              const std::filesystem::path& file) {
  check_machine(base);
  Calibration calibration = calibrate(rig, base, options);
  write_machine(file, calibration.machine);
  return calibration;
}

Calibration calibrate_by_launching(Launcher launcher, const Machine& base,
                                   const CalibrationOptions& options,
                                   const std::filesystem::path& file) {
  if (launcher.hosts.empty()) launcher.hosts = base.topology.graph.hosts;
  launcher.environment = exported_variables(base);
  launcher.binding = binding_for(base, std::max<std::int64_t>(options.ranks.value_or(2), 2));
  if (OutputTarget(file).is_stream()) {
    RealRig rig(std::move(launcher));
    return calibrate_to_file(rig, base, options, file);
  }
  const std::string samples = file.string() + ".samples";
  SampleLog log(samples);
  RealRig rig(std::move(launcher), &log);
  Calibration calibration = calibrate_to_file(rig, base, options, file);
  log.keep();
  calibration.samples = samples;
  return calibration;
}

Calibration calibrate_from_samples(const std::filesystem::path& samples, const Machine& base,
                                   CalibrationOptions options, const std::filesystem::path& file) {
  SavedRig rig(samples);
  options.ranks = rig.most_ranks();
  return calibrate_to_file(rig, base, options, file);
}

}  // namespace tryst
