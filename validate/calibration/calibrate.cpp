#include "validate/calibration/calibrate.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "study/machine/checks.hpp"
#include "study/machine/machine_file.hpp"
#include "study/machine/settings.hpp"
#include "validate/calibration/machine_fit.hpp"
#include "validate/calibration/survey.hpp"
#include "validate/timing.hpp"

namespace tryst {
namespace {

Placement two_ranks(bool share_node) { return {Seat{0, 0}, share_node ? Seat{0, 1} : Seat{1, 0}}; }

class Calibrator {
 public:
  Calibrator(Rig& rig, const Machine& base, const CalibrationOptions& options)
      : rig_(rig), options_(options), calibration_{.machine = base, .base = base.name} {}

  Calibration run() {
    if (options_.ranks_per_node.value_or(1) < 1)
      throw InputError({"--ppn"}, "a node needs at least one rank");
    const WantedPlacement wanted{two_ranks(options_.ranks_per_node.value_or(1) > 1),
                                 options_.ranks_per_node.has_value()};
    const Survey survey = survey_way(rig_, wanted);
    // The host's own costs show best within a node, so that comes first.
    if (!survey.is_within_node && !options_.ranks_per_node) try_within_node();
    calibrate_way(survey, wanted);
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
    const std::vector<Observation> observations =
        observe(survey, probes_for(survey, with_host), wanted);

    const Unknowns unknowns = unknowns_for(survey, with_host);
    accept({unknowns.eager_limit_key, to_exact_string(survey.eager_limit)});
    const MachineFit fit = fit_machine(calibration_.machine, unknowns, observations);
    for (const Assignment& assignment : fit.assignments) accept(assignment);

    std::vector<double> sizes;
    for (std::size_t i = 0; i < observations.size(); ++i) {
      way.cases.push_back({observations[i].probe.item.name, observations[i].time, fit.errors[i]});
      sizes.push_back(std::abs(fit.errors[i]));
    }
    way.median_error = quantile(sizes, 0.5);
    way.max_error = quantile(sizes, 1);
  }

  std::vector<Observation> observe(const Survey& survey, const std::vector<Probe>& probes,
                                   const WantedPlacement& wanted) {
    Plan plan{.cases = {sentinel_case()}, .sampling = options_.sampling};
    for (const Probe& probe : probes) plan.cases.push_back(probe.item);
    const Measurement measurement = rig_.measure(plan, wanted);
    const Placement placement = two_ranks(survey.is_within_node);
    if (nodes_of(measurement.placement).size() != nodes_of(placement).size()) {
      throw RealRunError(
          "the launcher put the two ranks on one node in one run, and on two in another");
    }
    take_note(measurement);

    const Mode mode = choose_mode(measurement.results.cases.front());
    if (const auto sentence = describe(mode)) calibration_.warnings.push_back(*sentence);
    std::vector<Observation> observations;
    for (const Probe& probe : probes) {
      const CaseResult& result = measurement.results.cases[observations.size() + 1];
      observations.push_back({probe, placement, timing_of(result, mode.rounds).median});
    }
    return observations;
  }

  void take_note(const Measurement& measurement) {
    calibration_.library = measurement.results.library;
    for (const std::string& warning : measurement.warnings)
      calibration_.warnings.push_back(warning);
    CalibratedWay& way = calibration_.ways.back();
    for (const Site& site : measurement.results.sites) way.hosts.push_back(site.host);
    // The base's count of cores stands, unless it has just proved too small.
    if (way.is_within_node && calibration_.machine.node.cores < 2) {
      accept({"node.cores", std::to_string(std::max(2, measurement.results.sites.front().cores))});
    }
  }

  void accept(const Assignment& assignment) {
    set_parameter(calibration_.machine, assignment.key, {assignment.value},
                  {Origin::measured, calibration_.library, {"calibration"}});
    calibration_.ways.back().values.push_back(assignment);
  }

  Rig& rig_;
  const CalibrationOptions& options_;
  Calibration calibration_;
};

}  // namespace

Calibration calibrate(Rig& rig, const Machine& base, const CalibrationOptions& options) {
  return Calibrator(rig, base, options).run();
}

Calibration calibrate_to_file(Rig& rig, const Machine& base, const CalibrationOptions& options,
                              const std::filesystem::path& file) {
  // Mistakes should show before the measuring, which may have waited in a queue.
  check_machine(base);
  if (file.empty() || is_directory(file) || !is_directory(absolute(file).parent_path())) {
    throw InputError({file.empty() ? "-o" : file.string()},
                     "cannot write it: it must be a file in a folder that exists");
  }
  Calibration calibration = calibrate(rig, base, options);
  write_machine(file, calibration.machine);
  return calibration;
}

}  // namespace tryst
