#include "study/sweep/grid.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text.hpp"
#include "study/program_runs.hpp"
#include "study/sweep/arguments.hpp"
#include "study/sweep/values.hpp"
#include "traces/replay/replay.hpp"

namespace tryst {
namespace {

struct JobKey {
  std::string_view name;
  std::string_view other_name;
  void (*set)(ScenarioRequest&, const std::string&);
};

constexpr auto job_key_table = std::to_array<JobKey>({
    {"ranks", "n", [](auto& r, const auto& text) { r.ranks = Codec<std::int64_t>::read({text}); }},
    {"ppn", "",
     [](auto& r, const auto& text) {
       r.ranks_per_node = Codec<int>::read({text});
       r.states_ranks_per_node = true;
     }},
    {"map", "mapping", [](auto& r, const auto& text) { r.mapping = text; }},
    {"allocation", "", [](auto& r, const auto& text) { r.allocation = text; }},
    {"seed", "", [](auto& r, const auto& text) { r.seed = Codec<std::int64_t>::read({text}); }},
    {"machine", "", [](auto& r, const auto& text) { r.machine.name = text; }},
    {"workload", "",
     [](auto& r, const auto& text) {
       r.workload = text;
       r.program = nullptr;
     }},
});

constexpr std::string_view variable_prefix = "env.";
constexpr std::string_view parameter_prefix = "param.";

bool is_machine_key(std::string_view key) {
  return key.find('.') != std::string_view::npos && !key.starts_with(variable_prefix) &&
         !key.starts_with(parameter_prefix);
}

bool is_parameter_key(std::string_view key) {
  return !is_machine_key(key) && !key.starts_with(variable_prefix) &&
         std::ranges::count(job_key_table, key, &JobKey::name) == 0;
}

/// One spelling for each key. A parameter keeps its prefix only where it would be taken for
/// another.
std::string canonical_key(std::string_view key) {
  if (key.empty()) throw InputError("the key is empty");
  if (key.starts_with(parameter_prefix)) {
    const std::string_view name = key.substr(parameter_prefix.size());
    const bool is_taken = name.find('.') != std::string_view::npos ||
                          std::ranges::count(job_key_table, name, &JobKey::name) > 0 ||
                          std::ranges::count(job_key_table, name, &JobKey::other_name) > 0;
    return std::string(is_taken ? key : name);
  }
  const auto* const other = std::ranges::find(job_key_table, key, &JobKey::other_name);
  if (other != job_key_table.end()) return std::string(other->name);
  if (std::ranges::count(known_variable_names(), key) > 0)
    return fmt::format("{}{}", variable_prefix, key);
  if (is_machine_key(key)) {
    Machine blank;
    parameters_of(blank).at(key);
  }
  return std::string(key);
}

void set_key(ScenarioRequest& request, std::string_view key, const std::string& text) {
  const auto* const job_key = std::ranges::find(job_key_table, key, &JobKey::name);
  if (job_key != job_key_table.end()) {
    located({std::string(key)}, [&] { job_key->set(request, text); });
  } else if (is_machine_key(key)) {
    request.machine.settings.emplace_back(key, text);
  } else if (key.starts_with(variable_prefix)) {
    request.machine.environment[std::string(key.substr(variable_prefix.size()))] = text;
  } else {
    if (key.starts_with(parameter_prefix)) key.remove_prefix(parameter_prefix.size());
    request.parameters[std::string(key)] = text;
  }
}

/// A parameter that is not the replay's was surely meant for the program.
void check_replay_takes(const SweepAxis& axis) try {
  ScenarioRequest request;
  set_key(request, axis.key, axis.values.front());
  trace::replay_options(request.parameters);
} catch (const InputError& error) {
  throw InputError(
      fmt::format("{}\nTo give the value to the program, write {{{}}} among its arguments.",
                  error.what(), axis.key));
}

std::string large_count(double count) {
  return count < 1e18 ? with_commas(static_cast<std::int64_t>(count))
                      : fmt::format("{:.2g}", count);
}

Location place_of(const Variation& variation) {
  return {(variation.follows ? "--with " : "--vary ") + variation.key};
}

void check_counts(const std::vector<Variation>& variations, const std::vector<ValueList>& lists,
                  std::int64_t most_points) {
  double points = 1;
  std::vector<std::string> factors;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const double count = lists[i].count();
    if (!variations[i].follows) {
      points *= count;
      factors.push_back(fmt::format("{} of {}", large_count(count), variations[i].key));
    } else if (i == 0) {
      throw InputError(place_of(variations[i]), "it needs a --vary before it");
    } else if (count != lists[i - 1].count()) {
      throw InputError(place_of(variations[i]),
                       fmt::format("it needs as many values as {}, which has {}, but it has {}",
                                   variations[i - 1].key, large_count(lists[i - 1].count()),
                                   large_count(count)));
    }
  }
  if (points <= static_cast<double>(most_points)) return;
  throw InputError(fmt::format("the sweep has {} runs ({}), and the limit is {}; see --max-runs",
                               large_count(points), fmt::join(factors, " x "),
                               with_commas(most_points)));
}

}  // namespace

std::vector<std::string_view> job_keys() {
  std::vector<std::string_view> names(job_key_table.size());
  std::ranges::transform(job_key_table, names.begin(), &JobKey::name);
  return names;
}

SweepGrid::SweepGrid(ScenarioRequest base, const std::vector<Variation>& variations,
                     std::int64_t most_points)
    : base_(std::move(base)) {
  std::vector<ValueList> lists;
  for (const Variation& variation : variations) {
    located(place_of(variation), [&] {
      std::string key = canonical_key(variation.key);
      if (axis(key)) throw InputError("it is varied twice");
      axes_.push_back({.key = std::move(key), .follows = variation.follows});
      lists.emplace_back(variation.values);
    });
  }
  check_counts(variations, lists, most_points);
  for (std::size_t i = axes_.size(); i-- > 0;) {
    axes_[i].values = located(place_of(variations[i]), [&] { return lists[i].values(); });
    axes_[i].stride = size_;
    if (!axes_[i].follows) size_ *= axes_[i].values.size();
  }
  if (base_.program && !axis("workload")) fill_in_arguments(variations);
}

void SweepGrid::fill_in_arguments(const std::vector<Variation>& variations) {
  ProgramRuns::Options usual = base_.program->options();
  while (usual.trace_folder.ends_with('/')) usual.trace_folder.pop_back();
  usual.varies_ranks = axis("ranks") != nullptr;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    SweepAxis& axis = axes_[i];
    axis.is_argument = has_placeholder(usual.command.words, axis.key) ||
                       has_placeholder(usual.command.words, variations[i].key);
    if (axis.is_argument && variations[i].key == "n" && base_.ranks) {
      throw InputError(place_of(variations[i]),
                       "n is the number of ranks, which -n gives too; for an argument of the "
                       "program, choose another name");
    }
    if (!axis.is_argument && is_parameter_key(axis.key)) check_replay_takes(axis);
  }

  std::map<std::vector<std::string>, std::shared_ptr<ProgramRuns>> by_words;
  for (std::size_t point = 0; point < size_; ++point) {
    ProgramRuns::Options options = usual;
    ArgumentValues values;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const SweepAxis& axis = axes_[i];
      if (!axis.is_argument) continue;
      values[axis.key] = values[variations[i].key] = axis.at(point);
      if (options.trace_folder.empty() || axis.key == "ranks") continue;
      std::string suffix = axis.at(point);
      std::ranges::replace(suffix, '/', '_');
      options.trace_folder += "-" + suffix;
    }
    options.command.words = filled_in(usual.command.words, values);
    std::shared_ptr<ProgramRuns>& program = by_words[options.command.words];
    if (!program) program = base_.program->variant(options);
    programs_.push_back(program);
  }
}

bool SweepGrid::varies_arguments() const {
  return std::ranges::any_of(axes_, &SweepAxis::is_argument);
}

const SweepAxis* SweepGrid::axis(std::string_view key) const {
  const auto found = std::ranges::find(axes_, key, &SweepAxis::key);
  return found == axes_.end() ? nullptr : &*found;
}

std::string SweepGrid::workload_at(std::size_t point) const {
  if (const SweepAxis* workloads = axis("workload")) return workloads->at(point);
  return programs_.empty() ? base_.workload : programs_[point]->options().command.text();
}

ScenarioRequest SweepGrid::request_at(std::size_t point) const {
  ScenarioRequest request = base_;
  for (const SweepAxis& axis : axes_) {
    if (!axis.is_argument || !is_parameter_key(axis.key))
      set_key(request, axis.key, axis.at(point));
  }
  if (!programs_.empty()) {
    request.program = programs_[point];
    request.workload = workload_at(point);
  }
  return request;
}

std::vector<std::string> SweepGrid::fixed_options() const {
  const ScenarioRequest usual;
  std::vector<std::string> options;
  const auto add = [&](const char* option, const std::string& key, const auto& value,
                       bool is_given) {
    if (is_given && !axis(key))
      options.push_back(fmt::format("{} {}", option, shell_word(fmt::format("{}", value))));
  };
  const auto add_pairs = [&](const char* option, std::string_view prefix, const auto& pairs) {
    for (const auto& [name, value] : pairs) {
      const std::string key = fmt::format("{}{}", prefix, name);
      add(option, prefix == parameter_prefix ? canonical_key(key) : key,
          fmt::format("{}={}", name, value), true);
    }
  };
  add("-n", "ranks", base_.ranks.value_or(0), base_.ranks.has_value());
  add("--ppn", "ppn", base_.ranks_per_node, base_.states_ranks_per_node);
  add_pairs("-p", parameter_prefix, base_.parameters);
  add_pairs("--set", "", base_.machine.settings);
  add_pairs("--env", variable_prefix, base_.machine.environment);
  add("--map", "map", base_.mapping, base_.mapping != usual.mapping);
  add("--allocation", "allocation", base_.allocation, !base_.allocation.empty());
  add("--region", "", base_.region, !base_.region.empty());
  add("--seed", "seed", base_.seed, base_.seed != usual.seed);
  add("--compute", "", "none", base_.program && !base_.program->options().command.measures_compute);
  return options;
}

}  // namespace tryst
