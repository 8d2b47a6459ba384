#include "validate/measurements/compare.hpp"

#include <algorithm>
#include <cmath>

#include "validate/measurements/prediction.hpp"

namespace tryst {
namespace {

void refuse_launch_options(const ValidationRequest& request) {
  const auto refuse = [](bool is_given, const char* option) {
    if (is_given) throw InputError({option}, "with --from, the files say what ran");
  };
  refuse(!request.workload.empty(), "WORKLOAD");
  refuse(!request.parameters.empty(), "-p");
  refuse(request.mapping.has_value(), "--map");
  refuse(!request.launcher.command.empty(), "--launcher");
}

}  // namespace

Validation validate_from(const std::vector<std::string>& files, const ValidationRequest& request) {
  refuse_launch_options(request);
  const Machine machine = load_machine(request.machine);
  Measurements measurements = read_measurements(files, {request.ranks, request.ranks_per_node});
  const std::vector<MeasuredCase>& cases = measurements.cases;
  const std::vector<CasePrediction> predictions = predict(cases, machine, request.seed);

  Validation validation{.machine = machine.name, .library = measurements.source};
  validation.placement = placement_of(*std::ranges::max_element(cases, {}, &MeasuredCase::ranks));
  std::vector<double> sizes;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    validation.cases.push_back({cases[i].name(), cases[i].timing(), predictions[i].time});
    sizes.push_back(std::abs(validation.cases.back().error()));
    for (const std::string& warning : predictions[i].warnings) measurements.warn(warning);
  }
  validation.median_error = quantile(sizes, 0.5);
  validation.max_error = quantile(sizes, 1);
  validation.warnings = measurements.warnings;
  return validation;
}

}  // namespace tryst
