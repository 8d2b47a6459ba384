#include "validate/measurements/measurements.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "validate/measurements/readers.hpp"
#include "validate/rigs/samples.hpp"
#include "workload/path_parameters.hpp"

namespace tryst {
namespace {

constexpr std::size_t most_measured_cases = 10'000;

/// FNV-1a, which is the same on every computer and for every kind of line end.
std::string checksum_of(const MeasurementFile& file) {
  std::uint32_t hash = 2166136261;
  for (const std::string_view line : file.lines) {
    for (const unsigned char byte : line) hash = (hash ^ byte) * 16777619;
  }
  return fmt::format("{:08x}", hash);
}

/// Output that was copied from a web page has no-break spaces, and that from a terminal colours.
std::string plain_text(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  std::string plain;
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with("\x1B[")) {
      length = std::min(text.find_first_not_of("0123456789;", 2), text.size() - 1) + 1;
    } else if (text.starts_with(no_break_space)) {
      plain += ' ';
      length = no_break_space.size();
    } else {
      plain += text.front();
    }
    text.remove_prefix(length);
  }
  return plain;
}

void read_measurement_file(const std::string& name, const JobShape& shape, Measurements& into) {
  if (is_sample_file(name)) {
    throw InputError({name}, "these are a calibration's samples, which only calibrate reads");
  }
  const std::string text = plain_text(read_text(name));
  const MeasurementFile file{name, split_lines(text), text.ends_with('\n')};
  Measurements own;
  const bool has_jobs = read_job_output(file, own);
  const bool has_benchmarks = read_benchmark_output(file, shape, own);
  const bool has_nccl_tests = read_nccl_tests(file, shape, own);
  const bool has_peer_test = read_peer_test(file, into);
  if (!read_csv_table(file, shape, own) && !has_jobs && !has_benchmarks && !has_nccl_tests &&
      !has_peer_test) {
    throw InputError(
        {name},
        "it has no table of OSU, IMB or nccl-tests, no results of Tryst's runner, and no CSV "
        "header pattern,algorithm,ranks,ppn,size,time_s");
  }
  const std::string checksum = checksum_of(file);
  for (MeasuredCase& measured : own.cases) {
    measured.checksums = {checksum};
    located({name}, [&] { into.add(std::move(measured)); });
  }
  for (ProbedJob& job : own.jobs) into.jobs.push_back(std::move(job));
  for (std::string& warning : own.warnings) into.warn(std::move(warning));
}

}  // namespace

std::string MeasuredCase::name() const {
  const std::string file = std::filesystem::path(mapping).filename();
  return fmt::format("{} -n {} --ppn {}{}{}{}", item.name, ranks, ranks_per_node,
                     file.empty() ? "" : " --map " + file,
                     bind.empty() || (bind == "cores" && !placement.empty())
                         ? ""
                         : " --bind " + std::filesystem::path(trim(bind)).filename().string(),
                     options.empty() ? "" : " (" + options + ")");
}

DataPath MeasuredCase::path() const {
  if (!find_builtin_pattern(std::filesystem::path(item.source.file).stem().string()))
    return DataPath::host;
  return path_options_in(item.parameters).applied_to(DataPath::host);
}

Timing MeasuredCase::timing() const {
  CaseResult result;
  for (const Time time : times) result.samples.push_back({.time = time});
  return timing_of(result);
}

Placement placement_of(const MeasuredCase& measured) {
  Placement placement = measured.placement;
  for (Rank rank = static_cast<Rank>(placement.size()); rank < measured.ranks; ++rank)
    placement.push_back({rank / measured.ranks_per_node, rank % measured.ranks_per_node});
  return placement;
}

void Measurements::add(MeasuredCase measured) {
  measured.ranks_per_node = std::min(measured.ranks_per_node, measured.ranks);
  const auto identity = [](const MeasuredCase& of) {
    return std::tie(of.ranks, of.ranks_per_node, of.is_mean_of_ranks, of.item.name,
                    of.item.parameters, of.placement, of.mapping, of.options, of.bind);
  };
  if (const auto same = std::ranges::find(cases, identity(measured), identity);
      same != cases.end()) {
    same->times.insert(same->times.end(), measured.times.begin(), measured.times.end());
    same->checksums.merge(measured.checksums);
  } else if (cases.size() < most_measured_cases) {
    cases.push_back(std::move(measured));
  } else {
    throw InputError(fmt::format("the limit is {} cases", with_commas(most_measured_cases)));
  }
}

void Measurements::leave_out_gpus() {
  constexpr std::string_view remedy =
      "the machine has none: set gpu.per_node and gpu.link_bandwidth";
  const auto is_on_gpu = [](const MeasuredCase& of) { return of.path() != DataPath::host; };
  if (std::erase_if(cases, is_on_gpu) == 0) return;
  if (cases.empty())
    throw InputError({source}, fmt::format("every row has its buffers on a GPU, but {}", remedy));
  warn(fmt::format("The rows with their buffers on a GPU are left out, since {}.", remedy));
}

void Measurements::warn(std::string sentence) {
  if (std::ranges::count(warnings, sentence) == 0) warnings.push_back(std::move(sentence));
}

Time measured_time(double seconds) {
  if (seconds >= 1e-12 && seconds <= 1e4) return Time::from_seconds(seconds);
  throw InputError(fmt::format("a time of {:g} s is not between 1 ps and 10,000 s", seconds));
}

Rank measured_ranks(std::int64_t count) {
  check_rank_count(count, {});
  return static_cast<Rank>(count);
}

Measurements read_measurements(const std::vector<std::string>& files, const JobShape& shape) {
  if (shape.ranks) located({"-n"}, [&] { measured_ranks(*shape.ranks); });
  if (shape.ranks_per_node.value_or(1) < 1)
    throw InputError({"--ppn"}, "a node needs at least one rank");

  Measurements measurements{.source = std::filesystem::path(files.at(0)).filename()};
  if (files.size() > 1)
    measurements.source += " and " + counted(std::ssize(files) - 1, "more file");
  for (const std::string& file : files) read_measurement_file(file, shape, measurements);
  if (measurements.cases.empty() && measurements.peer_tests.empty()) {
    throw InputError({files.front()}, fmt::format("there is no row to simulate.\n{}",
                                                  fmt::join(measurements.warnings, "\n")));
  }
  return measurements;
}

}  // namespace tryst
