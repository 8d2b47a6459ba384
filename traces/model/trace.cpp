#include "traces/model/trace.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "traces/model/communicator_builder.hpp"
#include "traces/model/rank_checker.hpp"

namespace tryst::trace {
namespace {

void check_header(const RankSurvey& survey, Rank rank, Rank ranks) {
  if (survey.header.rank == rank && survey.header.ranks == ranks) return;
  throw InputError({survey.file.name},
                   fmt::format("it holds rank {} of {}, where rank {} of {} belongs",
                               survey.header.rank, survey.header.ranks, rank, ranks));
}

void add_to_totals(Trace& trace, RankSurvey& survey, const Event& event, bool is_new_call) {
  if (event.kind == Event::Kind::send || event.kind == Event::Kind::access) {
    trace.largest_message = std::max(trace.largest_message, event.bytes);
  }
  trace.has_mpi_sends |= event.kind == Event::Kind::send && event.path != DataPath::nccl;
  trace.has_gpu_buffers |= event.path != DataPath::host;
  trace.has_device_work |= event.kind == Event::Kind::device;
  trace.largest_tag = std::max(trace.largest_tag, event.tag);
  if (event.kind == Event::Kind::collective) {
    trace.collectives.set(static_cast<std::size_t>(event.collective));
  }
  if (event.kind == Event::Kind::unmodelled && is_new_call) {
    ++trace.unmodelled[std::string(event.function)];
  }
  survey.compute_s +=
      event.compute.seconds() + event.polls.spin.seconds() + event.polls.work.seconds();
  if (event.pace != 0) survey.best_pace = std::min(survey.best_pace, event.pace);
  survey.outside_s = event.outside.seconds();
}

/// A program that is aborted for a call's arguments leaves that call unfinished, and invalid.
bool is_valid(RankChecker& checker, RankSurvey& survey, const Event& event) try {
  checker.check(event);
  return true;
} catch (const InputError& error) {
  if (!event.is_unfinished) throw;
  survey.file.most_events = --survey.events;
  survey.cut = fmt::format("; then it called {}, but {}", event.function, error.what());
  return false;
}

void number_sites(RankFile& file, const RankReader& reader, SiteResolver& resolver) {
  std::vector<std::uint32_t> sites;
  for (const std::string& stack : reader.stacks()) {
    sites.push_back(located({file.name}, [&] { return resolver.line_of(stack); }));
  }
  file.sites = std::make_shared<const std::vector<std::uint32_t>>(std::move(sites));
}

void survey_rank(Trace& trace, Rank rank, CommunicatorBuilder& communicators,
                 SiteResolver& resolver) {
  RankSurvey& survey = trace.ranks[rank];
  RankReader reader(survey.file);
  survey.header = reader.header();
  check_header(survey, rank, trace.size());

  RankChecker checker(survey);
  std::string_view last_function;
  bool is_unfinished = false;
  try {
    for (Event event; reader.next(event);) {
      survey.events = reader.position();
      if (!is_valid(checker, survey, event)) break;
      communicators.note(rank, event);
      add_to_totals(trace, survey, event, !event.continues || event.function != last_function);
      last_function = event.function;
      is_unfinished = event.is_unfinished;
    }
  } catch (const InputError& error) {
    throw InputError({survey.file.name},
                     fmt::format("rank {}, event {}: {}", rank, survey.events, error.what()));
  }
  checker.finish();
  number_sites(survey.file, reader, resolver);
  if (checker.has_ended()) return;
  survey.cut.insert(
      0, survey.events == 0
             ? "no event"
             : fmt::format("the last good event is number {}, {}{}", survey.events, last_function,
                           is_unfinished ? ", which never returned" : ""));
  if (!reader.damage().empty()) survey.cut += "; then " + reader.damage();
}

/// Wall time that taking turns on the cores cannot explain was spent asleep, and is in no event.
double unexplained_s(const RankSurvey& rank) {
  if (rank.header.clock != "cpu") return 0;
  return rank.outside_s - 2 * rank.compute_s * rank.header.ranks_per_core;
}

void check_clocks(const Trace& trace, std::vector<std::string>& warnings) {
  constexpr double least_noticed_s = 0.05;
  const RankSurvey& worst = *std::ranges::max_element(trace.ranks, {}, unexplained_s);
  if (unexplained_s(worst) < least_noticed_s) return;
  warnings.push_back(fmt::format(
      "{}: compute was measured in CPU time, and rank {} has only {} of it in {} of wall time "
      "outside MPI. A replay lacks its waits for files, GPUs or other threads: to keep those, "
      "record with --clock wall and a core for each rank.",
      trace.name, worst.header.rank, to_string(Time::from_seconds(worst.compute_s)),
      to_string(Time::from_seconds(worst.outside_s))));
}

}  // namespace

bool Trace::is_complete() const {
  return std::ranges::all_of(ranks, [](const RankSurvey& rank) { return rank.cut.empty(); });
}

std::string Trace::describe_cuts(std::size_t most) const {
  std::vector<std::string> lines;
  for (const RankSurvey& rank : ranks) {
    if (!rank.cut.empty())
      lines.push_back(fmt::format("  rank {}: {}", rank.header.rank, rank.cut));
  }
  if (lines.size() > most) {
    const auto others = static_cast<std::int64_t>(lines.size() - most);
    lines.resize(most);
    lines.push_back(
        fmt::format("  and {}, which `tryst trace info` lists", counted(others, "other")));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::vector<std::string> Trace::warnings() const {
  std::vector<std::string> all = remarks;
  check_clocks(*this, all);
  std::vector<std::string> names;
  std::int64_t total = 0;
  for (const auto& [function, calls] : unmodelled) {
    if (function == in_place_name) {
      all.push_back(fmt::format(
          "{}: Tryst cannot model MPI_IN_PLACE, so a replay gives {} a separate buffer, and copies "
          "the rank's own data.",
          name, counted(calls, "collective call")));
      continue;
    }
    names.push_back(fmt::format("{} ({})", function, with_commas(calls)));
    total += calls;
  }
  if (total > 0) {
    all.push_back(fmt::format("{}: Tryst cannot model {}, whose time counts as compute: {}.", name,
                              counted(total, "call"), fmt::join(names, ", ")));
  }
  return all;
}

Trace survey(std::string name, std::vector<RankFile> files) {
  SiteResolver resolver;
  return survey(std::move(name), std::move(files), resolver);
}

Trace survey(std::string name, std::vector<RankFile> files, SiteResolver& resolver) {
  Trace trace{.name = std::move(name)};
  for (RankFile& file : files) trace.ranks.push_back({.file = std::move(file)});
  CommunicatorBuilder communicators(trace.size());
  for (Rank rank = 0; rank < trace.size(); ++rank)
    survey_rank(trace, rank, communicators, resolver);
  if (resolver.table()->size() > 0) trace.sites = resolver.table();
  located({trace.name}, [&] { communicators.build(trace); });
  return trace;
}

}  // namespace tryst::trace
