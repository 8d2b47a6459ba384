#include "validate/rigs/samples.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/files/file_guard.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "validate/rigs/real_placement.hpp"

namespace tryst {
namespace {

constexpr std::string_view samples_title = "Tryst samples, format ";
constexpr std::string_view samples_format = "1";
constexpr std::string_view plan_mark = "@plan ";

bool have_same_cases(const Plan& a, const Plan& b) {
  return a.ranks == b.ranks && std::ranges::equal(a.cases, b.cases, {}, &Case::name, &Case::name);
}

bool answers_in_full(const Results& results, const Plan& plan) {
  const auto is_answered = [&](const Case& item, const CaseResult& result) {
    const auto has_matches = [](const std::vector<ReceivedMessage>& matches) {
      return !matches.empty();
    };
    return !result.samples.empty() &&
           (!item.wants_matches ||
            std::ranges::count_if(result.matches, has_matches) == plan.ranks);
  };
  return std::ssize(results.sites) == plan.ranks &&
         std::ranges::equal(plan.cases, results.cases, is_answered);
}

}  // namespace

SampleLog::SampleLog(const std::filesystem::path& file)
    : file_(file), partial_(file.string() + ".partial") {
  for (const auto& path : {file_, partial_}) claim_output(path, "the samples of -o");
}

void SampleLog::add(const Plan& plan, const Record& heard) {
  if (std::holds_alternative<record::More>(heard)) return;
  if (!out_.is_open()) {
    out_.open(partial_);
    out_ << samples_title << samples_format << '\n';
  }
  if (std::holds_alternative<record::Start>(heard)) out_ << plan_mark << format_plan(plan) << '\n';
  if (!(out_ << format_record(heard) << '\n').flush()) {
    throw InputError({partial_.string()}, "cannot write it");
  }
}

void SampleLog::keep() {
  out_.close();
  std::filesystem::rename(partial_, file_);
}

bool is_sample_file(const std::filesystem::path& file) {
  // A look into a pipe would use up its text.
  std::error_code ignored;
  return !is_other(file, ignored) && read_text(file).starts_with(samples_title);
}

SavedRig::SavedRig(const std::filesystem::path& file) : file_(file.string()) {
  const std::string text = read_text(file);
  std::vector<std::string_view> lines = split_lines(text);
  if (lines.empty() || trim(lines[0]) != fmt::format("{}{}", samples_title, samples_format)) {
    throw InputError({file_, 1},
                     fmt::format("this is no sample file of format {}", samples_format));
  }
  // Every line is an object, so this is one that an interrupt cut off.
  if (lines.size() > 1 && !text.ends_with('\n') && !trim(text).ends_with('}')) lines.pop_back();
  for (int i = 1; i < std::ssize(lines); ++i) located({file_, i + 1}, [&] { read_line(lines[i]); });
  std::erase_if(launches_,
                [](const Launch& launch) { return !answers_in_full(launch.results, launch.plan); });
}

SavedRig::SavedRig(const ProbedJob& job) : file_(job.file) {
  for (const SavedLaunch& launch : job.launches) {
    if (answers_in_full(launch.results, launch.plan)) launches_.push_back({launch});
  }
}

void SavedRig::read_line(std::string_view line) {
  if (trim(line).empty()) return;
  if (line.starts_with(plan_mark)) {
    launches_.push_back({{parse_plan(line.substr(plan_mark.size()), "")}});
    return;
  }
  if (!holds_record(line) || launches_.empty())
    throw InputError("neither a plan nor one of its records");
  Launch& launch = launches_.back();
  const Record heard = parse_record(line);
  if (const auto* cases = std::get_if<record::Cases>(&heard);
      cases && cases->count != launch.plan.cases.size()) {
    throw InputError("the plan has another number of cases");
  }
  add_record(launch.results, heard);
  launch.has_ended = std::holds_alternative<record::End>(heard);
}

Measurement SavedRig::measure(const Plan& plan, const WantedPlacement& wanted) {
  const auto launch = std::ranges::find_if(launches_, [&](const Launch& saved) {
    return !saved.is_used && have_same_cases(saved.plan, plan);
  });
  if (launch == launches_.end()) {
    throw InputError({file_}, fmt::format("it has no times for \"{}\": its calibration was "
                                          "interrupted before that, or made by another version",
                                          plan.cases.back().name));
  }
  launch->is_used = true;
  Measurement measurement{launch->results, real_placement(launch->results.sites, {}, wanted)};
  if (!launch->has_ended) {
    measurement.warnings.push_back(fmt::format(
        "{} was cut short, after {}.", file_,
        counted(std::int64_t{launch->results.cases.back().samples.back().round} + 1, "round")));
  }
  warn_of_oversubscription(measurement);
  return measurement;
}

// A calibration that could place its ranks has asked its first question again.
bool SavedRig::can_place_ranks() const {
  return std::ranges::any_of(launches_, [&](const Launch& launch) {
    return !launch.is_used && have_same_cases(launch.plan, launches_.front().plan);
  });
}

Rank SavedRig::most_ranks() const {
  Rank most = 2;
  for (const Launch& launch : launches_) most = std::max(most, launch.plan.ranks);
  return most;
}

}  // namespace tryst
