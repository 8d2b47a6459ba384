#include "validate/rigs/real_noise.hpp"

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "sim/files/files.hpp"
#include "sim/noise/detour_file.hpp"
#include "validate/rigs/real_rig.hpp"

namespace tryst {

NoiseMeasurement measure_noise(const NoiseRequest& request) {
  located({"-n"}, [&] { check_rank_count(request.ranks, {}); });
  const auto ranks = static_cast<Rank>(request.ranks);
  const std::int32_t per_node =
      request.ranks_per_node.value_or(request.launcher.command.empty() ? ranks : 1);
  if (per_node < 1) throw InputError({"--ppn"}, "a node needs at least one rank");
  if (request.probe.span <= request.probe.threshold) {
    throw InputError({"--span"}, "it must be longer than --threshold");
  }
  const Time span = request.probe.span * ranks;

  WantedPlacement wanted{.insists_on_ranks_per_node = request.ranks_per_node.has_value()};
  for (Rank rank = 0; rank < ranks; ++rank) {
    wanted.placement.push_back({rank / per_node, rank % per_node});
  }
  const Plan plan{.ranks = ranks,
                  .sampling = {.rounds = 0, .budget = request.probe.span},
                  .detour_probe = request.probe};
  const Measurement real = RealRig(request.launcher).measure(plan, wanted);

  NoiseMeasurement measurement{{span, real.results.detours}, real.warnings};
  if (measurement.trace.lost() == span) {
    throw InputError({"--threshold"}, "it is shorter than a reading of the clock");
  }
  write_atomically(request.output, format_detours(measurement.trace));
  return measurement;
}

InjectedNoise noise_to_inject(const Machine& machine) {
  // Signals that come much closer together would leave no time for the run.
  constexpr Time least_mean_gap = 100_us;
  check_machine(machine);
  const NoiseConfig& config = machine.protocols.noise;
  InjectedNoise noise{config, config.kind == NoiseKind::none ? DetourTrace() : cycle_of(config)};
  if (noise.cycle.lost() == Time()) {
    throw InputError({"--inject-noise"}, "the machine has none: see the keys of [noise]");
  }
  const Time gap = (noise.cycle.span - noise.cycle.lost()) / std::ssize(noise.cycle.detours);
  if (gap < least_mean_gap) {
    throw InputError({"--inject-noise"},
                     fmt::format("the detours are {} apart on average, and the runner needs {}",
                                 to_string(gap), to_string(least_mean_gap)));
  }
  return noise;
}

}  // namespace tryst
