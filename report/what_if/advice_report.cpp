#include "report/what_if/advice_report.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "machine/stack.hpp"
#include "report/formats/columns.hpp"
#include "report/formats/json.hpp"
#include "report/run/explanation.hpp"
#include "report/trust/trust_report.hpp"
#include "report/what_if/advice_sensitivity.hpp"
#include "sim/text.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

bool is_stack_assumed(const Advice& advice) {
  return advice.scenario.machine.mpi_stack == MpiStack::unspecified;
}

/// The figure that shows a remedy at work, as a sentence, if there is one.
std::string evidence_for(Topic topic, const Effect& before, const Effect& after) {
  if (topic == Topic::mapping && after.hop_bytes != before.hop_bytes) {
    return fmt::format("Hop-bytes go from {} to {}.", to_string(before.hop_bytes),
                       to_string(after.hop_bytes));
  }
  if (topic == Topic::algorithm) {
    return fmt::format("The ranks send {} in {}, in place of {} in {}.", to_string(after.bytes),
                       counted(after.messages, "message"), to_string(before.bytes),
                       with_commas(before.messages));
  }
  if (topic != Topic::offload || !after.offload) return "";
  return fmt::format("It matches {} of {}.", with_commas(after.offload->offloaded),
                     counted(after.offload->receives, "message"));
}

std::string reason_for(const TriedRemedy& tried, const Effect& before) {
  const Effect& after = *tried.effect;
  const Reason eased = std::ranges::max(all_reasons, {}, [&](Reason reason) {
    return before.reasons[reason] - after.reasons[reason];
  });
  std::vector sentences{tried.remedy.mechanism, evidence_for(tried.remedy.topic, before, after)};
  if (after.reasons[eased] < before.reasons[eased]) {
    sentences.push_back(fmt::format("In the mean rank, {} falls from {} to {}.", label_of(eased),
                                    to_string(before.reasons[eased]),
                                    to_string(after.reasons[eased])));
  }
  std::erase(sentences, "");
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string change_in_time(const Advice& advice, Time after) {
  const double gain = advice.gain(after);
  if (std::abs(gain) < 0.0005) return "no change";
  return fmt::format("{} {} time", percent(std::abs(gain)), gain > 0 ? "less" : "more");
}

/// A labelled paragraph of a suggestion, or nothing if there is no text.
std::string paragraph(std::string_view label, std::string_view text) {
  constexpr std::size_t width = 100;
  std::string lines;
  std::string line = fmt::format("   {:5}", label);
  for (const std::string_view word : split_words(text)) {
    if (line.size() + word.size() >= width)
      lines += std::exchange(line, std::string(8, ' ')) + '\n';
    line += fmt::format(" {}", word);
  }
  return text.empty() ? "" : lines + line + '\n';
}

std::string suggestion_text(const Advice& advice, std::size_t index) {
  const TriedRemedy& tried = advice.suggestions[index];
  std::string text =
      fmt::format("\n{}. {}: {}, {}\n", index + 1, tried.remedy.title,
                  to_string(tried.effect->time), change_in_time(advice, tried.effect->time));
  text += paragraph("Why", reason_for(tried, advice.before)) + paragraph("Risk", tried.remedy.risk);
  std::string_view label = "Do";
  for (const std::string& line : tried.remedy.job_script) {
    text += fmt::format("   {:5} {}\n", std::exchange(label, ""), line);
  }
  return text;
}

std::string together_text(const Advice& advice) {
  if (advice.suggestions.empty()) {
    return fmt::format("\nNothing that {} saves {:g}% of the time.\n",
                       advice.untried.empty() ? "a job script can change" : "was tried",
                       100 * advice.least_gain);
  }
  if (advice.suggestions.size() == 1) return "";
  if (advice.combined.size() == 1)
    return advice.uncombined.empty() ? "\nThe other suggestions add nothing to the first.\n" : "";
  std::vector<std::size_t> numbers = advice.combined;
  for (std::size_t& number : numbers) ++number;
  return fmt::format("\n{} together: {}, {}\n", fmt::join(numbers, " and "),
                     to_string(advice.combined_time), change_in_time(advice, advice.combined_time));
}

std::string remedies_table(const Advice& advice, std::string_view heading,
                           const std::vector<TriedRemedy>& remedies) {
  std::vector<TextRow> rows;
  rows.reserve(remedies.size());
  for (const auto& [remedy, effect, failure] : remedies) {
    rows.push_back({"  " + remedy.title, effect ? to_string(effect->time) : "",
                    effect ? change_in_time(advice, effect->time) : failure});
  }
  return rows.empty() ? "" : fmt::format("\n{}\n{}", heading, in_columns(rows, "lr"));
}

std::string lacking_text(const Advice& advice) {
  std::vector<TextRow> rows;
  for (const auto& [topic, cause] : advice.lacking) {
    std::string label = fmt::format("  {}", name_of(topic));
    std::ranges::replace(label, '_', ' ');
    rows.push_back({label, cause});
  }
  return rows.empty() ? "" : "\nNot tried\n" + in_columns(rows);
}

/// The topic and the title of each.
std::vector<std::pair<Topic, std::string>> left_by_budget(const Advice& advice) {
  std::vector<std::pair<Topic, std::string>> left;
  left.reserve(advice.untried.size() + advice.uncombined.size());
  for (const Remedy& remedy : advice.untried) left.emplace_back(remedy.topic, remedy.title);
  for (const std::size_t index : advice.uncombined) {
    const Remedy& remedy = advice.suggestions[index].remedy;
    left.emplace_back(remedy.topic, remedy.title + ", on top of the better suggestions");
  }
  return left;
}

std::string left_by_budget_text(const Advice& advice) {
  std::string text;
  for (const auto& [topic, title] : left_by_budget(advice)) text += fmt::format("  {}\n", title);
  return text.empty() ? "" : "\nThe budget ended with these untried\n" + text;
}

Json remedies_json(const Advice& advice, const std::vector<TriedRemedy>& remedies,
                   bool is_suggested) {
  Json list = Json::array();
  for (const TriedRemedy& tried : remedies) {
    const Remedy& remedy = tried.remedy;
    Json& fields =
        list.emplace_back(Json{{"topic", name_of(remedy.topic)}, {"title", remedy.title}});
    if (!tried.effect) {
      fields["failure"] = tried.failure;
      continue;
    }
    fields["time_s"] = tried.effect->time.seconds();
    fields["gain"] = advice.gain(tried.effect->time);
    if (!is_suggested) continue;
    fields["reason"] = reason_for(tried, advice.before);
    fields["job_script"] = remedy.job_script;
    if (!remedy.risk.empty()) fields["risk"] = remedy.risk;
    if (!remedy.run_options.empty()) fields["run_options"] = remedy.run_options;
  }
  return list;
}

}  // namespace

std::string advice_text(const Advice& advice) {
  const Scenario& scenario = advice.scenario;
  const TimeSplit split = split_of(advice.before.reasons);
  const double total = split.total().seconds();
  std::string text = fmt::format(
      "{}: {} on {} of {}, with {}{}\nIt takes {}{}: {} compute, {} in MPI and {} waiting.\n",
      scenario.request.workload, counted(std::ssize(scenario.placement), "rank"),
      counted(nodes_used(scenario.placement), "node"), scenario.machine.name,
      label_of(advice.stack), is_stack_assumed(advice) ? " (assumed; see mpi.library)" : "",
      to_string(advice.before.time),
      advice.seeds > 1 ? fmt::format(" in the mean of {} seeds", advice.seeds) : "",
      percent(split.compute.seconds(), total), percent(split.mpi.seconds(), total),
      percent(split.waiting.seconds(), total));
  for (std::size_t i = 0; i < advice.suggestions.size(); ++i) text += suggestion_text(advice, i);
  return text + together_text(advice) + remedies_table(advice, "No help", advice.fruitless) +
         lacking_text(advice) + remedies_table(advice, "Beyond the job script", advice.outlook) +
         left_by_budget_text(advice) + sensitivity_text(advice) + "\n" + trust_line(advice.trust);
}

std::string advice_json(const Advice& advice) {
  Json lacking = Json::array();
  for (const auto& [topic, cause] : advice.lacking) {
    lacking.push_back({{"topic", name_of(topic)}, {"cause", cause}});
  }
  Json untried = Json::array();
  for (const auto& [topic, title] : left_by_budget(advice)) {
    untried.push_back({{"topic", name_of(topic)}, {"title", title}});
  }
  return json_document({
      {"workload", advice.scenario.request.workload},
      {"machine", advice.scenario.machine.name},
      {"library", mpi_stack_names[static_cast<std::size_t>(advice.stack)]},
      {"library_is_assumed", is_stack_assumed(advice)},
      {"seeds", advice.seeds},
      {"time_s", advice.before.time.seconds()},
      {"suggestions", remedies_json(advice, advice.suggestions, true)},
      {"together",
       {{"suggestions", advice.combined},
        {"time_s", advice.combined_time.seconds()},
        {"gain", advice.gain(advice.combined_time)}}},
      {"no_help", remedies_json(advice, advice.fruitless, false)},
      {"not_tried", lacking},
      {"beyond", remedies_json(advice, advice.outlook, false)},
      {"complete", advice.is_complete()},
      {"untried", untried},
      {"sensitivity", sensitivity_json(advice)},
      {"trust", trust_json(advice.trust)},
      {"warnings", advice.warnings},
  });
}

}  // namespace tryst
