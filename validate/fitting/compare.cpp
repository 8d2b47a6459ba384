#include "validate/fitting/compare.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "validate/fitting/calibrate_from.hpp"
#include "validate/fitting/rows/prediction.hpp"
#include "validate/rigs/simulated_rig.hpp"
#include "workload/path_parameters.hpp"

namespace tryst {
namespace {

void refuse_launch_options(const ValidationRequest& request) {
  const auto refuse = [](bool is_given, const char* option) {
    if (is_given) throw InputError({option}, "with --from, the files say what ran");
  };
  refuse(!request.workload.empty(), "WORKLOAD");
  refuse(!request.parameters.empty(), "-p");
  refuse(!request.variations.empty(), "--vary");
  refuse(request.mapping.has_value(), "--map");
  refuse(!request.launcher.command.empty(), "--launcher");
  refuse(!request.launcher.hosts.empty(), "--hosts");
  refuse(request.library_collectives, "--library-collectives");
  refuse(request.injects_noise, "--inject-noise");
}

/// In a table, the alternatives are the algorithms for one call on the same ranks, and on a GPU
/// also the libraries.
Ranking ranking_of_algorithms(const std::vector<MeasuredCase>& cases,
                              const std::vector<Comparison>& comparisons) {
  std::deque<Case> named;
  std::map<std::string, std::vector<Contender>> by_call;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    MeasuredCase call = cases[i];
    const bool is_on_gpu = call.path() != DataPath::host;
    if (call.item.parameters.erase("algorithm") == 0 && !is_on_gpu) continue;
    if (is_on_gpu) set_path(call.item.parameters, DataPath::gpu);
    call.item.name = case_name(call.item.source.file, call.item.parameters);
    named.emplace_back(cases[i].item).name = comparisons[i].name;
    by_call[call.name()].push_back(
        {&named.back(), comparisons[i].measured, comparisons[i].predicted});
  }
  Ranking all;
  for (const auto& [call, contenders] : by_call) {
    const Ranking ranking = ranking_of(contenders);
    all.right += ranking.right;
    all.too_close += ranking.too_close;
    std::ranges::copy(ranking.wrong, std::back_inserter(all.wrong));
  }
  return all;
}

}  // namespace

Validation validate_from(const std::vector<std::string>& files, const ValidationRequest& request) {
  refuse_launch_options(request);
  const Machine machine = load_machine(request.machine);
  Measurements measurements = read_measurements(files, {request.ranks, request.ranks_per_node});
  if (measurements.cases.empty())
    throw InputError({files.front()}, "a peer-to-peer test has no case: only calibrate reads it");
  if (machine.protocols.gpu.node.count == 0) measurements.leave_out_gpus();
  place_cases(measurements.cases, machine);
  const std::vector<MeasuredCase>& cases = measurements.cases;
  const std::vector<CasePrediction> predictions =
      predict(cases, machine, request.seed, default_seeds);

  Validation validation{.machine = machine.name, .library = measurements.source};
  validation.placement = placement_of(*std::ranges::max_element(cases, {}, &MeasuredCase::ranks));
  std::vector<double> sizes;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Timing& predicted = predictions[i].timing;
    Comparison& item = validation.cases.emplace_back(
        Comparison{cases[i].name(), cases[i].timing(), predicted.median});
    if (predicted.samples > 1) item.over_seeds = predicted;
    item.is_fitted = was_calibrated_on(machine, cases[i]);
    item.job = job_of_measured(cases[i]);
    sizes.push_back(std::abs(item.error()));
    for (const std::string& warning : predictions[i].warnings) measurements.warn(warning);
  }
  validation.median_error = quantile(sizes, 0.5);
  validation.max_error = quantile(sizes, 1);
  validation.ranking = ranking_of_algorithms(cases, validation.cases);
  validation.warnings = measurements.warnings;
  return validation;
}

}  // namespace tryst
