#include "validate/calibration/machine_fit.hpp"

#include <algorithm>
#include <future>

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "machine/settings.hpp"
#include "validate/calibration/least_squares.hpp"
#include "validate/calibration/recorded.hpp"
#include "validate/calibration/uncertainty.hpp"
#include "validate/rigs/rig.hpp"

namespace tryst {
namespace {

NodeId nodes_observed(std::span<const Observation> observations) {
  NodeId nodes = 2;
  for (const Observation& observation : observations)
    nodes = std::max(nodes, nodes_of(observation.placement).back() + 1);
  return nodes;
}

/// The errors of a machine over the observations.
class Misfit {
 public:
  Misfit(const Machine& base, std::span<const Observation> observations)
      : base_(base),
        observations_(observations),
        topology_(topology_of(base, nodes_observed(observations))) {
    // Nobody hears the runs' warnings, and those about where values came from take time.
    base_.provenance.clear();
    for (const Observation& each : observations)
      cases_.emplace_back(each.probe.item, each.placement, each.is_mean_of_ranks);
  }

  std::vector<double> with(const std::vector<Assignment>& assignments) const {
    Machine machine = base_;
    const ParameterTable table = parameters_of(machine);
    for (const auto& [key, value, is_assumed] : assignments) table.at(key).assign({value});

    std::vector<double> errors;
    for (const Observation& observation : observations_) {
      const Time time = cases_[errors.size()].time_on(machine, *topology_);
      // The padding is not exact either, so it is not wholly left out of the scale.
      const Time scale =
          std::max(observation.time - observation.probe.padding, observation.time / 16);
      errors.push_back(observation.probe.weight * (time - observation.time).seconds() /
                       std::max(scale, 1_ns).seconds());
    }
    return errors;
  }

 private:
  Machine base_;
  std::span<const Observation> observations_;
  std::unique_ptr<Topology> topology_;
  std::vector<RecordedCase> cases_;
};

MachineFit fit_mechanism(const Misfit& misfit, const std::vector<Unknown>& unknowns,
                         const Mechanism& mechanism) {
  std::vector<double> guesses(unknowns.size());
  std::ranges::transform(unknowns, guesses.begin(), &Unknown::guess);
  const Fit fit = fit_non_negative(
      [&](const std::vector<double>& values) {
        std::vector<Assignment> assignments = mechanism;
        for (std::size_t i = 0; i < values.size(); ++i) {
          assignments.push_back(unknowns[i].with(values[i]));
          if (!unknowns[i].bounded_key.empty())
            assignments.push_back(Unknown{unknowns[i].bounded_key}.with(values[i] / 2));
        }
        return misfit.with(assignments);
      },
      guesses);

  MachineFit result{mechanism, fit.errors};
  const std::vector<Uncertainty> uncertainties = uncertainties_of(fit);
  for (std::size_t i = 0; i < unknowns.size(); ++i) {
    if (!fit.is_determined[i]) {
      result.vague.push_back(unknowns[i].key);
      continue;
    }
    const auto& [margin, twin] = uncertainties[i];
    result.assignments.push_back(unknowns[i].with_rounded(fit.values[i]));
    result.intervals.push_back(unknowns[i].around(fit.values[i], margin));
    if (const Unknown bounded{unknowns[i].bounded_key}; !bounded.key.empty()) {
      result.assignments.push_back(bounded.with_rounded(fit.values[i] / 2));
      result.intervals.push_back(bounded.around(fit.values[i] / 2, fit.values[i] / 2));
    }
    if (margin > std::max(fit.values[i], 8 * unknowns[i].guess))
      result.vague.push_back(unknowns[i].key);
    if (twin && (*twin > i || uncertainties[*twin].twin != i)) {
      result.warnings.push_back(
          fmt::format("The timings cannot tell {} from {}.", unknowns[i].key, unknowns[*twin].key));
    }
  }
  return result;
}

/// The first of the best fits, with a warning for each choice that another makes about as well.
MachineFit best_of(const std::vector<MachineFit>& fits, const std::vector<Mechanism>& mechanisms) {
  const auto loss_of = [](const MachineFit& fit) { return robust_loss(fit.errors); };
  const auto index = std::ranges::min_element(fits, {}, loss_of) - fits.begin();
  MachineFit best = fits[index];
  for (std::size_t i = 0; i < fits.size(); ++i) {
    if (loss_of(fits[i]) > 1.1 * loss_of(best)) continue;
    const auto [chosen, rival] = std::ranges::mismatch(mechanisms[index], mechanisms[i], {},
                                                       &Assignment::value, &Assignment::value);
    if (chosen == mechanisms[index].end() || rival == mechanisms[i].end()) continue;
    add_warnings(best.warnings, {fmt::format("The timings fit {} = {} about as well as {}.",
                                             rival->key, rival->value, chosen->value)});
  }
  return best;
}

}  // namespace

MachineFit fit_machine(const Machine& base, const Unknowns& unknowns,
                       std::span<const Observation> observations) {
  const Misfit misfit(base, observations);
  std::vector<std::future<MachineFit>> fitting;
  fitting.reserve(unknowns.mechanisms.size());
  for (const Mechanism& mechanism : unknowns.mechanisms) {
    fitting.push_back(std::async(
        std::launch::async, [&] { return fit_mechanism(misfit, unknowns.values, mechanism); }));
  }
  std::vector<MachineFit> fits(fitting.size());
  std::ranges::transform(fitting, fits.begin(), &std::future<MachineFit>::get);
  MachineFit best = best_of(fits, unknowns.mechanisms);
  for (std::size_t i = 0; i < observations.size(); ++i)
    best.errors[i] /= observations[i].probe.weight;
  return best;
}

}  // namespace tryst
