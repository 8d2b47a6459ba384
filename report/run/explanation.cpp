#include "report/run/explanation.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/run/site_report.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::size_t most_explanation_rows = 6;

std::string place_of(const Scenario& scenario, std::uint32_t line) {
  return label_of(scenario.workload.source().site(line));
}

/// `line` is that of the source, and 0 if it is not known. A compiled program has more to tell.
Json place_json(const Scenario& scenario, std::uint32_t line) {
  const CallSite site = scenario.workload.source().site(line);
  Json fields = scenario.workload.sites ? site_json(site) : Json();
  fields["line"] = site.line;
  return fields;
}

std::string route_of(const CriticalPath& path) {
  if (path.crossings == 0) return fmt::format("all on rank {}", path.last_ranks.front());
  if (path.crossings < std::ssize(path.last_ranks)) {
    return fmt::format("through ranks {}", fmt::join(path.last_ranks, " > "));
  }
  return fmt::format("{} between ranks, ending {}", counted(path.crossings, "move"),
                     fmt::join(path.last_ranks, " > "));
}

Json environment_json(const Machine& machine) {
  Json variables = Json::array();
  for (const VariableEffect& effect : machine.environment) {
    Json changes = Json::array();
    for (const auto& [key, before, after] : effect.changes) {
      changes.push_back({{"key", key}, {"before", before}, {"after", after}});
    }
    variables.push_back({{"name", effect.name}, {"value", effect.value}, {"changes", changes}});
  }
  return variables;
}

Json offload_json(const Scenario& scenario, const OffloadResult& offload) {
  Json misses = Json::array();
  for (const OffloadMiss& miss : offload.misses) {
    Json& entry = misses.emplace_back(Json{{"cause", miss.cause}});
    entry.update(place_json(scenario, miss.line));
    entry["receives"] = miss.receives;
  }
  return {{"receives", offload.receives}, {"offloaded", offload.offloaded}, {"misses", misses}};
}

Json path_json(const Scenario& scenario, const CriticalPath& path) {
  Json parts = Json::array();
  for (const auto& [line, reason, time] : path.parts) {
    parts.emplace_back(place_json(scenario, line))
        .update({{"reason", name_of(reason)}, {"time_s", time.seconds()}});
  }
  return {{"time_s", path.length().seconds()},
          {"parts", parts},
          {"crossings", path.crossings},
          {"last_ranks", path.last_ranks}};
}

}  // namespace

std::string label_of(Reason reason) {
  std::string label(name_of(reason));
  std::ranges::replace(label, '_', ' ');
  return label;
}

std::string environment_text(const Machine& machine) {
  std::vector<TextRow> rows;
  for (const VariableEffect& effect : machine.environment) {
    std::string assignment = effect.name + "=" + effect.value;
    if (effect.changes.empty()) {
      rows.push_back(
          {assignment, "changes nothing" + (effect.remark.empty() ? "" : ": " + effect.remark)});
    }
    for (const auto& [key, before, after] : effect.changes) {
      rows.push_back(
          {std::exchange(assignment, ""), fmt::format("{}: {} -> {}", key, before, after)});
    }
  }
  return rows.empty() ? "" : "\n" + in_columns(rows);
}

std::string offload_text(const Scenario& scenario, const JobResult& job) {
  if (!job.offload || job.offload->receives == 0) return {};
  const auto& [receives, offloaded, misses] = *job.offload;
  std::string text =
      fmt::format("\nThe NIC matched {} of {} from other nodes{}\n", with_commas(offloaded),
                  counted(receives, "message"), misses.empty() ? "." : ". Not offloaded:");
  for (std::size_t i = 0; i < std::min(misses.size(), most_explanation_rows); ++i) {
    text += fmt::format("  {} of {}: {}, {}\n", with_commas(misses[i].receives),
                        with_commas(receives), misses[i].cause, place_of(scenario, misses[i].line));
  }
  if (misses.size() > most_explanation_rows) text += "  and more, which --json lists\n";
  return text;
}

std::string critical_path_text(const Scenario& scenario, const JobResult& job) {
  if (!job.explanation) return "\nAdd --explain for the critical path and the overlap.\n";
  const CriticalPath& path = job.explanation->critical_path;
  if (path.parts.empty()) return {};

  std::vector<TextRow> rows;
  const Time length = path.length();
  Time rest = length;
  for (std::size_t i = 0; i < std::min(path.parts.size(), most_explanation_rows); ++i) {
    const auto& [line, reason, time] = path.parts[i];
    const bool is_before_call =
        reason == Reason::compute && !scenario.workload.source().site(line).call.empty();
    rows.push_back({"  " + label_of(reason), to_string(time),
                    percent(time.seconds(), length.seconds()),
                    (is_before_call ? "before " : "") + place_of(scenario, line)});
    rest -= time;
  }
  if (rest > Time()) {
    rows.push_back({"  the rest", to_string(rest), percent(rest.seconds(), length.seconds())});
  }
  // In a region, the path need not be as long as any one rank's time.
  if (job.region) rows.push_back({"  in all", to_string(length), "100.0%", "within the region"});
  return fmt::format("\nCritical path, {}\n{}", route_of(path), in_columns(rows, "lrr"));
}

Json reasons_json(const TimeByReason& reasons) {
  Json seconds;
  for (const Reason reason : all_reasons) {
    seconds[fmt::format("{}_s", name_of(reason))] = reasons[reason].seconds();
  }
  return seconds;
}

void add_explanation(Json& fields, const Scenario& scenario, const JobResult& job) {
  if (!scenario.machine.environment.empty())
    fields["environment"] = environment_json(scenario.machine);
  for (const Death& death : job.deaths) {
    fields["deaths"].push_back(
        {{"rank", death.rank}, {"node", death.node}, {"time_s", death.time.seconds()}});
  }
  if (job.offload) fields["offload"] = offload_json(scenario, *job.offload);
  if (!job.explanation) return;
  fields["overlap"] = job.explanation->overlap;
  fields["critical_path"] = path_json(scenario, job.explanation->critical_path);
  fields["sites"] = sites_json(scenario.workload, *job.explanation);
}

}  // namespace tryst
