#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/formats/columns.hpp"
#include "report/run/explanation.hpp"
#include "report/run/run_report.hpp"
#include "report/run/site_report.hpp"
#include "report/trust/trust_report.hpp"
#include "sim/text.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

std::string run_heading(const Scenario& scenario) {
  return fmt::format("{}: {} on {} of {}\n", scenario.request.workload,
                     counted(std::ssize(scenario.placement), "rank"),
                     counted(nodes_used(scenario.placement), "node"), scenario.machine.name);
}

void add_extent(std::vector<TextRow>& rows, const Workload& workload, const RunResult& result) {
  const JobResult& job = result.job;
  std::string meaning = "until the last rank finishes";
  if (const auto& region = job.region) {
    meaning = fmt::format("in the region {}{}, of a run of {}", workload.region,
                          region->visits > 1 ? " (" + counted(region->visits, "visit") + ")" : "",
                          to_string(region->run_time));
  }
  rows.push_back({"Time", to_string(job.time), meaning});
  if (const auto& loop = result.loop) {
    rows.push_back({"Main loop", to_string(loop->time),
                    fmt::format("{} of {}{}", counted(loop->steps, "step"),
                                to_string(loop->time / loop->steps),
                                job.region ? "" : "; --region loop leaves out the rest")});
  }
  if (!job.region && !job.region_names.empty()) {
    constexpr std::ptrdiff_t most_names = 6;
    const auto& names = job.region_names;
    const std::ptrdiff_t shown = std::min(std::ssize(names), most_names);
    rows.push_back(
        {"Regions", with_commas(std::ssize(names)),
         fmt::format("for --region: {}{}", fmt::join(names.begin(), names.begin() + shown, ", "),
                     shown < std::ssize(names) ? ", and more in --json" : "")});
  }
}

void add_interruptions(std::vector<TextRow>& rows, const Workload& workload) {
  if (!workload.interruptions || workload.interruptions->removed_s == 0) return;
  const auto [removed_s, recorded_s] = *workload.interruptions;
  rows.push_back({"Taken out", to_string(Time::from_seconds(removed_s)),
                  fmt::format("a rank, {} of the recording's compute, as interruptions",
                              percent(removed_s, recorded_s))});
}

void add_time(std::vector<TextRow>& rows, const JobResult& job) {
  const TimeByReason reasons = mean_reasons(job.ranks);
  const TimeSplit mean = split_of(reasons);
  const auto add = [&](const std::string& name, Time part) {
    rows.push_back({name, to_string(part),
                    fmt::format("{:>6}", percent(part.seconds(), mean.total().seconds()))});
  };
  const auto add_reasons = [&](bool of_waiting) {
    for (const Reason reason : all_reasons) {
      if (reason != Reason::compute && is_waiting(reason) == of_waiting &&
          reasons[reason] > Time()) {
        add("    " + label_of(reason), reasons[reason]);
      }
    }
  };
  rows.push_back({"Mean rank", to_string(mean.total())});
  add("  compute", mean.compute);
  add("  MPI's own work", mean.mpi);
  add_reasons(false);
  add("  waiting", mean.waiting);
  add_reasons(true);
  if (job.explanation && mean.compute > Time()) {
    rows.push_back({"Overlap", percent(job.explanation->overlap),
                    "of the time with payloads on the network is spent computing"});
  }
}

void add_deaths(std::vector<TextRow>& rows, const JobResult& job) {
  if (job.deaths.empty()) return;
  const Death& first = job.deaths.front();
  rows.push_back({"Dead ranks", with_commas(std::ssize(job.deaths)),
                  fmt::format("the first was rank {} on node {}, at {}", first.rank, first.node,
                              to_string(first.time))});
}

void add_messages(std::vector<TextRow>& rows, const JobResult& job) {
  std::string volume = to_string(job.bytes);
  if (job.hop_bytes > 0_B) {
    volume += fmt::format(", {:.2f} hops per byte", static_cast<double>(job.hop_bytes.count()) /
                                                        static_cast<double>(job.bytes.count()));
  }
  rows.push_back({"Messages", with_commas(job.messages), volume});
  for (const ProtocolUse& use : job.protocols) {
    rows.push_back(
        {fmt::format("  {}", use.name), with_commas(use.messages), to_string(use.bytes)});
  }
  const auto add_if_any = [&](const char* name, std::int64_t count, const char* meaning) {
    if (count > 0) rows.push_back({name, with_commas(count), meaning});
  };
  add_if_any("Unexpected", job.unexpected_messages, "read before their receive was posted");
  add_if_any("Sent twice", job.resent_messages, "crossed the network again");
  add_if_any("Control messages", job.control_messages, "not counted above");
}

std::string shortages_text(const JobResult& job) {
  std::string text;
  for (const Shortage& shortage : job.shortages) {
    const std::string holder = fmt::format("{} {}", shortage.holder, shortage.worst_place);
    text += fmt::format("{} {} because {} was full on {}\n", counted(shortage.count, shortage.noun),
                        shortage.effect, shortage.key,
                        shortage.places == 1
                            ? holder
                            : fmt::format("{}, most often on {}",
                                          counted(shortage.places, shortage.holder), holder));
  }
  return text.empty() ? text : "\n" + text;
}

void add_busiest_link(std::vector<TextRow>& rows, const RunResult& result) {
  if (result.busiest_links.empty()) return;
  const LinkLoad& link = result.busiest_links.front();
  const std::string use =
      link.bandwidth.is_unlimited()
          ? ""
          : fmt::format(", busy {} of the time at {}", percent(utilisation(link, result.job.time)),
                        to_string(link.bandwidth));
  rows.push_back({"Busiest link", to_string(link.bytes), link.name + use});
}

std::string algorithms_text(const RunResult& result, bool all) {
  std::vector<TextRow> rows{
      {all ? "Collective" : "Fall-back", "Ranks", "Size", "Algorithm", "Why"}};
  for (const AlgorithmChoice& choice : result.algorithms) {
    if (!all && !choice.is_fallback) continue;
    std::string sizes = to_string(choice.size);
    if (choice.largest_size > choice.size) sizes += " to " + to_string(choice.largest_size);
    rows.push_back({std::string(name_of(choice.kind)), with_commas(choice.ranks), sizes,
                    algorithm_label(choice.algorithm, choice.radix, choice.segment),
                    choice.reason});
  }
  return rows.size() == 1 ? "" : "\n" + in_columns(rows, "lrr");
}

std::string ranks_text(const Scenario& scenario, const JobResult& job) {
  std::vector<TextRow> rows{
      {"Rank", "Node", job.region ? "In region" : "Finish", "Compute", "MPI", "Waiting"}};
  for (std::size_t rank = 0; rank < job.ranks.size(); ++rank) {
    const TimeSplit split = split_of(job.ranks[rank].reasons);
    rows.push_back({std::to_string(rank), std::to_string(scenario.placement[rank].node),
                    to_string(job.ranks[rank].finish), to_string(split.compute),
                    to_string(split.mpi), to_string(split.waiting)});
  }
  return "\n" + in_columns(rows, "rrrrrr");
}

}  // namespace

std::string run_text(const Scenario& scenario, const RunResult& result, const RunDetails& details) {
  std::vector<TextRow> rows;
  add_extent(rows, scenario.workload, result);
  add_time(rows, result.job);
  add_interruptions(rows, scenario.workload);
  add_deaths(rows, result.job);
  add_messages(rows, result.job);
  add_busiest_link(rows, result);
  return run_heading(scenario) + environment_text(scenario.machine) + "\n" +
         in_columns(rows, "lr") + shortages_text(result.job) + offload_text(scenario, result.job) +
         critical_path_text(scenario, result.job) +
         sites_text(scenario, result.job, details.sites) +
         algorithms_text(result, details.algorithms) +
         (details.per_rank ? ranks_text(scenario, result.job) : "") + "\n" +
         trust_line(trust_in(scenario, result));
}

}  // namespace tryst
