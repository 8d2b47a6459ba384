#include "report/mapping/map_report.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/formats/json.hpp"
#include "report/trust/trust_report.hpp"
#include "sim/text.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

Bytes heaviest_bytes(const MappingFigures& figures) {
  return figures.heaviest_link.value_or(HeaviestLink()).bytes;
}

double hops_per_byte(const MappingFigures& figures) {
  if (figures.bytes == Bytes()) return 0;
  return static_cast<double>(figures.hop_bytes.count()) /
         static_cast<double>(figures.bytes.count());
}

std::vector<std::string> switches_along(const Route& links, const Topology& topology) {
  std::vector<std::string> names{topology.switch_name(topology.link(links.front())->from)};
  for (const LinkId link : links) names.push_back(topology.switch_name(topology.link(link)->to));
  return names;
}

/// "+12.3%"; nothing if there is no change to speak of.
std::string change_between(std::int64_t before, std::int64_t after) {
  const std::string size =
      percent(static_cast<double>(std::abs(after - before)), static_cast<double>(before));
  return size == percent(0) ? "" : (after > before ? "+" : "-") + size;
}

std::string comparison(const TextRow& heading, const MappingFigures& before,
                       const MappingFigures& after) {
  std::vector<TextRow> rows{heading};
  const auto add = [&](const char* name, auto old_value, auto new_value) {
    rows.push_back({name, to_string(old_value), to_string(new_value),
                    change_between(old_value.count(), new_value.count())});
  };
  add("Hop-bytes", before.hop_bytes, after.hop_bytes);
  rows.push_back({"  hops per byte", fmt::format("{:.3f}", hops_per_byte(before)),
                  fmt::format("{:.3f}", hops_per_byte(after))});
  add("Heaviest link", heaviest_bytes(before), heaviest_bytes(after));
  add("Between nodes", before.between_nodes, after.between_nodes);
  if (before.timing) add("Time", before.timing->last_finish, after.timing->last_finish);
  return in_columns(rows, "lrrr");
}

std::string rerouting_text(const MapReport& report) {
  constexpr std::size_t most_shown = 10;
  const Topology& topology = *report.scenario.topology;
  const auto& [routes, figures] = *report.result.rerouting;
  if (routes.empty())
    return "No other route relieves the heaviest link; a larger --extra-hops may.\n";

  std::vector<TextRow> rows{{"From", "To", "Bytes", "Avoids", "Route"}};
  for (const auto& [route, bytes, relieved] :
       std::span(routes).first(std::min(routes.size(), most_shown))) {
    rows.push_back({topology.node_name(route.source), topology.node_name(route.destination),
                    to_string(bytes), topology.link_name(relieved),
                    fmt::to_string(fmt::join(switches_along(route.links, topology), " -> "))});
  }
  const std::string rest =
      routes.size() > most_shown
          ? fmt::format("and {} more, which --json lists\n", routes.size() - most_shown)
          : "";
  return in_columns(rows, "llr") + rest + "\n" +
         comparison({"", "After", "Rerouted", "Change"}, report.result.after, figures);
}

Json figures_json(const MappingFigures& figures, const Topology& topology) {
  Json fields{{"hop_bytes", figures.hop_bytes.count()},
              {"bytes", figures.bytes.count()},
              {"bytes_between_nodes", figures.between_nodes.count()},
              {"heaviest_link_bytes", heaviest_bytes(figures).count()}};
  if (figures.heaviest_link)
    fields["heaviest_link"] = topology.link_name(figures.heaviest_link->link);
  if (figures.timing) fields["time_s"] = figures.timing->last_finish.seconds();
  return fields;
}

Json rerouting_json(const Rerouting& rerouting, const Topology& topology) {
  Json fields = figures_json(rerouting.figures, topology);
  Json& routes = fields["routes"] = Json::array();
  for (const auto& [route, bytes, relieved] : rerouting.routes) {
    routes.push_back({{"source", route.source},
                      {"destination", route.destination},
                      {"bytes", bytes.count()},
                      {"avoids", topology.link_name(relieved)},
                      {"switches", switches_along(route.links, topology)}});
  }
  return fields;
}

std::string_view objective_name(const MapReport& report) {
  return objective_names[static_cast<std::size_t>(report.objective)];
}

}  // namespace

std::string map_text(const MapReport& report) {
  const auto& [scenario, objective, result, file, launch_line] = report;
  std::string text = fmt::format("{}: {} on {} of {}, mapped for {}\n\n", scenario.request.workload,
                                 counted(std::ssize(result.placement), "rank"),
                                 counted(nodes_used(result.placement), "node"),
                                 scenario.machine.name, objective_name(report));
  text += comparison({"", "Before", "After", "Change"}, result.before, result.after) + "\n";
  if (result.rerouting) text += rerouting_text(report) + "\n";
  text += trust_line(result.trust);
  if (result.placement == scenario.placement) text += "The given mapping is kept. ";
  return text + (launch_line.empty()
                     ? fmt::format("Wrote {}, for --map.\n", file)
                     : fmt::format("Wrote {}. Launch with:\n  {}\n", file, launch_line));
}

std::string map_json(const MapReport& report) {
  const auto& [scenario, objective, result, file, launch_line] = report;
  Json fields{{"workload", scenario.request.workload},
              {"machine", scenario.machine.name},
              {"ranks", result.placement.size()},
              {"nodes", nodes_used(result.placement)},
              {"seed", scenario.request.seed},
              {"objective", objective_name(report)},
              {"before", figures_json(result.before, *scenario.topology)},
              {"after", figures_json(result.after, *scenario.topology)},
              {"file", file},
              {"trust", trust_json(result.trust)}};
  if (result.rerouting) fields["rerouted"] = rerouting_json(*result.rerouting, *scenario.topology);
  if (!launch_line.empty()) fields["launch"] = launch_line;
  return json_document(fields);
}

}  // namespace tryst
