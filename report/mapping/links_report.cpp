#include "report/mapping/links_report.hpp"

#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/formats/json.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

std::string link_class_name(LinkClass kind) {
  constexpr std::array names{"injection", "ejection", "local", "global"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace

std::string link_loads_text(const Scenario& scenario, const LinkLoads& loads) {
  const std::string heading =
      fmt::format("{} on {}, {}: all traffic at once\n\n", scenario.request.workload,
                  scenario.machine.name, counted(std::ssize(scenario.placement), "rank"));
  if (loads.classes.empty()) return heading + "No bytes leave a node.\n";

  std::vector<TextRow> classes{{"Class", "Links used", "Mean", "Most"}};
  for (const auto& [kind, links, total, most] : loads.classes) {
    classes.push_back(
        {link_class_name(kind), with_commas(links), to_string(total / links), to_string(most)});
  }
  std::vector<TextRow> links{{"Link", "Bytes", "Rate", "Busy for"}};
  for (const auto& [name, bytes, bandwidth, id] : loads.busiest) {
    links.push_back({name, to_string(bytes), to_string(bandwidth), to_string(bytes / bandwidth)});
  }
  return heading + in_columns(classes, "lrrr") + "\n" + in_columns(links, "lrrr");
}

std::string link_loads_json(const Scenario& scenario, const LinkLoads& loads) {
  Json classes = Json::array();
  for (const auto& [kind, links, total, most] : loads.classes) {
    classes.push_back({{"class", link_class_name(kind)},
                       {"links_used", links},
                       {"bytes", total.count()},
                       {"max_bytes", most.count()}});
  }
  Json links = Json::array();
  for (const auto& [name, bytes, bandwidth, id] : loads.busiest) {
    links.push_back(
        {{"name", name}, {"bytes", bytes.count()}, {"busy_s", (bytes / bandwidth).seconds()}});
  }
  return json_document({{"machine", scenario.machine.name},
                        {"ranks", scenario.placement.size()},
                        {"seed", scenario.request.seed},
                        {"bottleneck_s", loads.bottleneck.seconds()},
                        {"classes", classes},
                        {"links", links}});
}

}  // namespace tryst
