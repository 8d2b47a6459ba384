#include "validate/fitting/calibrate_from.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "machine/checks.hpp"
#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "sim/text.hpp"
#include "validate/calibration/probed_jobs.hpp"
#include "validate/fitting/fit_record.hpp"
#include "validate/fitting/job/gpu_fit.hpp"
#include "validate/fitting/job/job_fit.hpp"
#include "validate/fitting/rows/prediction.hpp"
#include "validate/fitting/way_fit.hpp"
#include "validate/rigs/samples.hpp"

namespace tryst {
namespace {

/// The fit of one way simulates its cases some hundred times.
constexpr std::int64_t most_way_effort = 250'000;
/// For each algorithm's cheapest case, without which the fit would not see that algorithm at all.
constexpr std::int64_t most_effort_for_variety = 750'000;

/// Libraries have other code for one-sided calls and for nonblocking collectives, whose costs would
/// be charged to every message. Those rows go to the end.
std::span<Row> telling_rows(std::vector<Row>& rows, std::vector<std::string>& warnings) {
  const auto others = std::ranges::stable_partition(rows, [](const Row& row) {
    return row.pattern() != "rma" && row.pattern() != "collective_overlap";
  });
  if (others.size() == rows.size()) return rows;
  if (!others.empty()) {
    warnings.push_back(fmt::format(
        "The fit leaves out the {} of one-sided calls and nonblocking collectives. Its errors "
        "include them.",
        counted(std::ssize(others), "case")));
  }
  return {rows.begin(), others.begin()};
}

/// The cheapest of a way, up to the limits, but at least one.
std::vector<MeasuredCase> affordable_cases(std::span<Row> rows, bool is_within_node) {
  std::vector<Row*> order;
  for (Row& row : rows) {
    if (row.measured->is_within_node() == is_within_node) order.push_back(&row);
  }
  std::ranges::sort(order, {}, [](const Row* row) { return std::tie(row->effort, row->measured); });
  std::vector<MeasuredCase> chosen;
  std::set<std::string> algorithms;
  std::int64_t effort = 0;
  for (Row* row : order) {
    const bool is_new =
        algorithms.insert(row->pattern() + (row->call ? row->call->algorithm : "")).second;
    const std::int64_t limit = is_new ? most_effort_for_variety : most_way_effort;
    if (effort + row->effort > limit && !chosen.empty()) continue;
    effort += row->effort;
    row->is_fitted = true;
    chosen.push_back(*row->measured);
  }
  return chosen;
}

void accept(Calibration& calibration, CalibratedWay& way, const FittedValues& values) {
  for (const Assignment& assignment : values.assignments) {
    assign(calibration, assignment);
    way.values.push_back(assignment);
  }
  way.intervals.insert(way.intervals.end(), values.intervals.begin(), values.intervals.end());
}

/// The key whose origin tells which files were fitted for such a case.
std::string_view marked_key(const MeasuredCase& measured) {
  if (measured.path() == DataPath::host) return latency_key(measured.is_within_node());
  return measured.path() == DataPath::nccl ? "nccl.kernel_overhead" : "gpu_mpi.access_cost";
}

/// Those of the rows' files, and of the files that `base` was fitted to.
void note_checksums(Machine& machine, std::span<const Row> rows, const Machine& base) {
  constexpr std::string_view mark = ", checksum ";
  std::map<std::string_view, std::set<std::string>> by_key;
  for (const Row& row : rows) {
    const std::set<std::string>& own = row.measured->checksums;
    by_key[marked_key(*row.measured)].insert(own.begin(), own.end());
  }
  for (auto& [key, checksums] : by_key) {
    const auto marked = machine.provenance.find(key);
    if (marked == machine.provenance.end()) continue;
    auto& [origin, source, where] = marked->second;
    const bool is_from_fit = origin == Origin::measured || origin == Origin::assumed;
    if (!is_from_fit || source.find(mark) != std::string::npos) continue;
    const std::string earlier = base.provenance_of(key).source;
    if (const std::size_t at = earlier.rfind(mark); at != std::string::npos) {
      for (const auto word : split_words(std::string_view(earlier).substr(at + mark.size())))
        checksums.emplace(word);
    }
    source += fmt::format("{}{}", mark, fmt::join(checksums, " "));
  }
}

void fit_each_way(Calibration& calibration, std::span<Row> rows) {
  for (CalibratedWay& way : calibration.ways) {
    const std::vector<MeasuredCase> fitted = affordable_cases(rows, way.is_within_node);
    if (fitted.empty()) continue;
    const MachineFit fit = fit_way(calibration.machine, fitted);
    if (fitted.size() <= fit.intervals.size()) {
      calibration.warnings.push_back(fmt::format(
          "{} cannot settle {}, however well they fit. Measure more sizes.",
          counted(std::ssize(fitted), "case"), counted(std::ssize(fit.intervals), "value")));
    }
    accept(calibration, way, {fit.assignments, fit.intervals});
    add_warnings(calibration.warnings, fit.warnings);
  }
  if (const auto left = std::ranges::count(rows, false, &Row::is_fitted); left > 0) {
    calibration.warnings.push_back(fmt::format(
        "To be quick, the fit leaves out the {} with the most messages.", counted(left, "case")));
  }
}

/// The paths before `first` have been fitted, with their rows as they are.
void take_as_half_trips(std::vector<MeasuredCase>& cases, DataPath first,
                        std::vector<std::string>& warnings) {
  for (MeasuredCase& measured : cases) {
    if (may_be_half_trip(measured) && measured.path() >= first) measured.messages = 2;
  }
  warnings.emplace_back(
      "The pingpong rows agree with the others only as half a round trip, as OSU and IMB print it, "
      "and are fitted so. A table's time_s is the whole round trip: double theirs for tryst "
      "validate.");
}

/// Cases between nodes may have messages within them too, so that way comes first.
void list_ways(Calibration& calibration, const Measurements& measurements) {
  for (const bool is_within_node : {true, false}) {
    if (std::ranges::count(measurements.cases, is_within_node, &MeasuredCase::is_within_node) > 0 ||
        (is_within_node && !measurements.peer_tests.empty()))
      calibration.ways.push_back({is_within_node});
  }
}

/// A guess of an earlier fit gives way to the value of a later one.
void accept(Calibration& calibration, const JobFit& fit) {
  for (const FittedValues* values : {&fit.within_node, &fit.between_nodes}) {
    for (CalibratedWay& way : calibration.ways) {
      std::erase_if(way.values, [&](const Assignment& old) {
        return std::ranges::count(values->assignments, old.key, &Assignment::key) > 0;
      });
    }
  }
  accept(calibration, calibration.ways.front(), fit.within_node);
  accept(calibration, calibration.ways.back(), fit.between_nodes);
}

/// The host's own guesses stand too, since its rows were fitted with them.
std::vector<std::string_view> keys_settled_in(const Calibration& calibration, const Machine& base,
                                              std::span<const Row> host_rows) {
  std::vector<std::string_view> keys;
  for (const CalibratedWay& way : calibration.ways) {
    for (const Assignment& value : way.values) {
      if (!value.is_assumed) keys.push_back(value.key);
    }
  }
  if (host_rows.empty()) return keys;
  for (const JobCost& cost : job_costs(base, host_rows)) keys.push_back(cost.unknown.key);
  for (const JobChoice& choice : job_choices(base, host_rows)) {
    if (choice.key != "nic.per_node") keys.push_back(choice.key);
  }
  return keys;
}

/// A message from a GPU pays the host's costs too, so those come first.
void fit_each_path(Calibration& calibration, std::span<Row> rows,
                   std::vector<MeasuredCase>& cases) {
  const auto path_of = [](const Row& row) { return row.measured->path(); };
  std::ranges::stable_sort(rows, {}, path_of);
  const auto rows_on = [&](DataPath path) {
    return std::span<Row>(std::ranges::equal_range(rows, path, {}, path_of));
  };
  const Machine& machine = calibration.machine;
  for (const DataPath path : {DataPath::host, DataPath::gpu, DataPath::nccl}) {
    const std::span<Row> own = rows_on(path);
    if (own.empty()) continue;
    if (path == DataPath::host && !needs_job_fit(own, machine)) {
      fit_each_way(calibration, own);
      continue;
    }
    const JobFit fit =
        path == DataPath::host
            ? fit_jobs(machine, own)
            : fit_gpu_jobs(machine, own,
                           keys_settled_in(calibration, machine, rows_on(DataPath::host)));
    accept(calibration, fit);
    if (fit.has_half_trips) take_as_half_trips(cases, path, calibration.warnings);
  }
}

/// `--bind` tells how the measured jobs ran, and not how later ones will.
void move_binding_to(std::vector<MeasuredCase>& cases, Machine& machine) {
  if (machine.provenance_of("node.bind").origin != Origin::set) return;
  for (MeasuredCase& measured : cases) {
    if (measured.bind.empty()) measured.bind = machine.node.bind;
  }
  machine.node.bind = NodeConfig().bind;
  machine.provenance.erase("node.bind");
}

}  // namespace

Calibration calibrate_from(Measurements measurements, const Machine& base) {
  check_machine(base);
  std::vector<MeasuredCase>& cases = measurements.cases;
  if (base.protocols.gpu.node.count == 0 && measurements.peer_tests.empty())
    measurements.leave_out_gpus();
  leave_out_root_rates(cases, measurements.warnings);
  place_cases(cases, base);
  Calibration calibration{.machine = base,
                          .base = base.name,
                          .library = measurements.source,
                          .warnings = measurements.warnings};
  Machine& machine = calibration.machine;
  move_binding_to(cases, machine);
  machine.description = "Calibrated on " + measurements.source;
  list_ways(calibration, measurements);
  if (!measurements.peer_tests.empty())
    accept(calibration, calibration.ways.front(), {values_in(measurements.peer_tests, machine)});
  const auto is_on_gpu = [](const MeasuredCase& of) { return of.path() != DataPath::host; };
  if (!measurements.peer_tests.empty() || std::ranges::any_of(cases, is_on_gpu))
    accept(calibration, calibration.ways.front(), {wiring_in(cases, machine)});
  warn_of_nvls(cases, machine, calibration.warnings);
  if (cases.empty()) return calibration;
  const std::int32_t most_on_a_node =
      std::ranges::max_element(cases, {}, &MeasuredCase::ranks_per_node)->ranks_per_node;
  if (machine.node.cores < most_on_a_node)
    accept(calibration, calibration.ways.front(),
           {{{"node.cores", std::to_string(most_on_a_node)}}});

  std::vector<Row> rows = rows_of(cases, machine);
  const std::span<Row> telling = telling_rows(rows, calibration.warnings);
  // The fits leave alone what the user has set.
  for (const std::string& key : measurements.settled_keys)
    machine.provenance[key].origin = Origin::set;
  fit_each_path(calibration, telling, cases);
  for (const std::string& key : measurements.settled_keys)
    machine.provenance[key] = base.provenance_of(key);
  note_checksums(machine, telling, base);
  record_errors(calibration, rows);
  return calibration;
}

bool was_calibrated_on(const Machine& machine, const MeasuredCase& measured) {
  const Provenance marked = machine.provenance_of(marked_key(measured));
  return std::ranges::any_of(measured.checksums, [&](const std::string& checksum) {
    return marked.source.find(checksum) != std::string::npos;
  });
}

Calibration calibrate_from_files(const std::vector<std::string>& files, const Machine& base,
                                 const CalibrationOptions& options,
                                 const std::filesystem::path& output) {
  if (const auto samples = std::ranges::find_if(files, is_sample_file); samples != files.end()) {
    if (files.size() > 1) throw InputError({*samples}, "saved samples go with no other file");
    return calibrate_from_samples(*samples, base, options, output);
  }
  Measurements measurements = read_measurements(files, {options.ranks, options.ranks_per_node});
  Calibration calibration = calibrate_after_probes(
      measurements.jobs, base, [&](const Machine& probed, const KeySet& settled) {
        measurements.settled_keys = settled;
        return calibrate_from(measurements, probed);
      });
  write_machine(output, calibration.machine);
  return calibration;
}

}  // namespace tryst
