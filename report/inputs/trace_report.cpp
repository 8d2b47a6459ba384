#include "report/inputs/trace_report.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/formats/json.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

std::string recording_of(const trace::Trace& trace) {
  if (!trace.is_recorded()) return "";
  std::set<std::string> hosts;
  for (const trace::RankSurvey& rank : trace.ranks) hosts.insert(rank.header.host);
  hosts.erase(trace::Header().host);
  return fmt::format(", recorded{} in {} time",
                     hosts.empty() ? "" : " on " + counted(std::ssize(hosts), "host"),
                     trace.ranks.front().header.clock == "cpu" ? "CPU" : "wall");
}

std::string function_table(const trace::Summary& summary) {
  std::vector<TextRow> rows{{"Function", "Calls", "Bytes", "Time"}};
  for (const auto& [name, totals] : summary.functions) {
    rows.push_back({name, with_commas(totals.calls),
                    totals.bytes > 0_B ? to_string(totals.bytes) : "-",
                    totals.time > Time() ? to_string(totals.time) : "-"});
  }
  return in_columns(rows, "lrrr");
}

std::string size_table(const trace::Summary& summary) {
  std::vector<TextRow> rows{{"Up to", "Messages", "Bytes"}};
  for (const auto& [size, count] : summary.by_size) {
    rows.push_back({to_string(size), with_commas(count.messages), to_string(count.bytes)});
  }
  return in_columns(rows, "rrr");
}

std::string whole_matrix(const trace::Summary& summary, Rank ranks) {
  std::vector<TextRow> rows(ranks + 1, TextRow(ranks + 1, "-"));
  rows[0][0] = "From \\ to";
  for (Rank rank = 0; rank < ranks; ++rank)
    rows[0][rank + 1] = rows[rank + 1][0] = std::to_string(rank);
  for (const auto& [pair, count] : summary.by_pair) {
    rows[pair.first + 1][pair.second + 1] = to_string(count.bytes);
  }
  return in_columns(rows, std::string(ranks + 1, 'r'));
}

std::string heaviest_pairs(const trace::Summary& summary) {
  constexpr std::size_t most_shown = 10;
  std::vector<std::pair<std::pair<Rank, Rank>, trace::MessageCount>> pairs(summary.by_pair.begin(),
                                                                           summary.by_pair.end());
  std::ranges::stable_sort(pairs, std::greater(),
                           [](const auto& pair) { return pair.second.bytes; });
  pairs.resize(std::min(pairs.size(), most_shown));
  std::vector<TextRow> rows{{"From", "To", "Messages", "Bytes"}};
  for (const auto& [pair, count] : pairs) {
    rows.push_back({std::to_string(pair.first), std::to_string(pair.second),
                    with_commas(count.messages), to_string(count.bytes)});
  }
  return fmt::format("The heaviest of {} (--json has all):\n{}",
                     counted(std::ssize(summary.by_pair), "pair"), in_columns(rows, "rrrr"));
}

}  // namespace

std::string trace_text(const trace::Trace& trace, const trace::Summary& summary) {
  constexpr Rank widest_matrix = 8;
  std::vector<TextRow> rows{
      {"Trace",
       fmt::format("{}: {}{}", trace.name, counted(trace.size(), "rank"), recording_of(trace))},
      {"Calls",
       fmt::format("{}, in {}", with_commas(summary.calls), counted(summary.events, "event"))},
      {"Compute", to_string(summary.compute / trace.size()) + " a rank"},
      {"Sent", fmt::format("{} in {}", to_string(summary.sent.bytes),
                           counted(summary.sent.messages, "point-to-point message"))},
      {"Receives", fmt::format("{}, of which {} with a wildcard", with_commas(summary.receives),
                               with_commas(summary.wildcard_receives))},
  };
  if (trace.is_recorded()) {
    rows.insert(rows.begin() + 3, {"In MPI", to_string(summary.in_mpi / trace.size()) + " a rank"});
  }
  std::string text = in_columns(rows) + "\n" + function_table(summary);
  if (summary.sent.messages > 0) {
    text += "\n" + size_table(summary) + "\n";
    text += trace.size() <= widest_matrix ? whole_matrix(summary, trace.size())
                                          : heaviest_pairs(summary);
  }
  if (!trace.is_complete()) {
    text += fmt::format("\nThe trace is cut short:\n{}\n", trace.describe_cuts(trace.ranks.size()));
  }
  return text;
}

std::string trace_json(const trace::Trace& trace, const trace::Summary& summary) {
  Json functions = Json::object();
  for (const auto& [name, totals] : summary.functions) {
    functions[name] = {{"calls", totals.calls},
                       {"bytes", totals.bytes.count()},
                       {"time_s", totals.time.seconds()}};
  }
  Json sizes = Json::array();
  for (const auto& [size, count] : summary.by_size) {
    sizes.push_back(
        {{"up_to", size.count()}, {"messages", count.messages}, {"bytes", count.bytes.count()}});
  }
  Json traffic = Json::array();
  for (const auto& [pair, count] : summary.by_pair) {
    traffic.push_back({{"source", pair.first},
                       {"destination", pair.second},
                       {"messages", count.messages},
                       {"bytes", count.bytes.count()}});
  }
  Json cuts = Json::array();
  for (const trace::RankSurvey& rank : trace.ranks) {
    if (rank.cut.empty()) continue;
    cuts.push_back(
        {{"rank", rank.header.rank}, {"events", rank.events}, {"description", rank.cut}});
  }
  return json_document({{"ranks", trace.size()},
                        {"clock", trace.ranks.front().header.clock},
                        {"events", summary.events},
                        {"calls", summary.calls},
                        {"compute_s", summary.compute.seconds()},
                        {"mpi_s", summary.in_mpi.seconds()},
                        {"messages", summary.sent.messages},
                        {"bytes", summary.sent.bytes.count()},
                        {"receives", summary.receives},
                        {"wildcard_receives", summary.wildcard_receives},
                        {"functions", functions},
                        {"unmodelled", trace.unmodelled},
                        {"cut_short", cuts},
                        {"sizes", sizes},
                        {"traffic", traffic}});
}

}  // namespace tryst
