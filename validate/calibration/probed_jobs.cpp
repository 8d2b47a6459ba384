#include "validate/calibration/probed_jobs.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "machine/exchange/node_import.hpp"

namespace tryst {
namespace {

/// What the probes tell directly, or by cases that no table of benchmarks has.
constexpr auto behaviour_keys = std::to_array<std::string_view>(
    {"mpi.eager_limit", "shared_memory.eager_limit", "mpi.progress", "mpi.thread_slowdown",
     "nic.matching", "mpi.long_protocol", "mpi.control_channel", "shared_memory.copy",
     "shared_memory.fragment_size"});

/// What the user has said of the node stands, unless the ranks would not fit.
void adopt_node(Calibration& calibration, const ProbedJob& job) {
  Machine& machine = calibration.machine;
  for (const auto& [key, value] : settings_for(*job.node)) {
    Machine measured = machine;
    set_parameter(measured, key, {value}, {Origin::measured, "hwloc", {job.file}});
    const SettingValue given = parameters_of(machine).at(key).get();
    if (!machine.provenance.contains(key) || measured.node.cores > machine.node.cores) {
      machine = std::move(measured);
    } else if (given != parameters_of(measured).at(key).get()) {
      add_warnings(calibration.warnings,
                   {fmt::format("In {}, hwloc found {} = {}. It stays {}, as the machine has it.",
                                job.file, key, value, given.text())});
    }
  }
}

bool has_way(const Calibration& calibration, bool is_within_node) {
  return std::ranges::count(calibration.ways, is_within_node, &CalibratedWay::is_within_node) > 0;
}

bool shows_a_new_way(const ProbedJob& job, const Calibration& calibration) {
  return std::ranges::any_of(job.launches, [&](const SavedLaunch& launch) {
    const std::vector<Site>& sites = launch.results.sites;
    return sites.size() == 2 && !has_way(calibration, sites[0].host == sites[1].host);
  });
}

void add_probes(Calibration& calibration, const ProbedJob& job) {
  if (job.node) adopt_node(calibration, job);
  Machine machine = calibration.machine;
  if (!job.bind.empty()) machine.node.bind = job.bind;
  SavedRig rig(job);
  Calibration found = calibrate(rig, machine);
  found.machine.node.bind = calibration.machine.node.bind;
  calibration.machine = std::move(found.machine);
  calibration.library = found.library;
  for (CalibratedWay& way : found.ways) {
    std::erase_if(calibration.ways, [&](const CalibratedWay& old) {
      return old.is_within_node == way.is_within_node;
    });
    calibration.ways.push_back(std::move(way));
  }
  add_warnings(calibration.warnings, found.warnings);
}

/// The report then has each value once, as the machine has it.
void carry_over(const CalibratedWay& probed, const Calibration& probes, Calibration& result) {
  auto way = std::ranges::find(result.ways, probed.is_within_node, &CalibratedWay::is_within_node);
  if (way == result.ways.end()) {
    way = result.ways.insert(way, probed);
    way->values.clear();
    way->intervals.clear();
  }
  for (const Assignment& assignment : probed.values) {
    const auto has_key = [&](const auto& entry) { return entry.key == assignment.key; };
    const auto has_fitted_it = [&](const CalibratedWay& other) {
      return std::ranges::any_of(other.values, has_key);
    };
    if (std::ranges::count(behaviour_keys, assignment.key) > 0) {
      set_parameter(result.machine, assignment.key, {assignment.value},
                    probes.machine.provenance_of(assignment.key));
      for (CalibratedWay& other : result.ways) {
        std::erase_if(other.values, has_key);
        std::erase_if(other.intervals, has_key);
      }
    }
    if (std::ranges::any_of(result.ways, has_fitted_it)) continue;
    way->values.push_back(assignment);
    std::ranges::copy_if(probed.intervals, std::back_inserter(way->intervals), has_key);
  }
}

}  // namespace

Calibration calibrate_after_probes(std::span<const ProbedJob> jobs, const Machine& base,
                                   const RowFit& fit_rows) {
  Calibration probes{.machine = base};
  for (const ProbedJob& job : jobs) {
    if (shows_a_new_way(job, probes)) add_probes(probes, job);
  }
  KeySet settled;
  for (const CalibratedWay& way : probes.ways) {
    for (const Assignment& assignment : way.values) {
      if (std::ranges::count(behaviour_keys, assignment.key) > 0) settled.emplace(assignment.key);
    }
  }
  Calibration result = fit_rows(probes.machine, settled);
  for (const CalibratedWay& way : probes.ways) carry_over(way, probes, result);
  add_warnings(result.warnings, probes.warnings);
  return result;
}

}  // namespace tryst
