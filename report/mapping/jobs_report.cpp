#include "report/mapping/jobs_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "mapping/node_list.hpp"
#include "report/formats/columns.hpp"
#include "report/formats/json.hpp"
#include "sim/text.hpp"
#include "study/summary.hpp"

namespace tryst {

std::string jobs_text(const SharedRun& run) {
  std::string text = fmt::format("{} at once on {}", counted(std::ssize(run.jobs), "job"),
                                 run.jobs.front().scenario.machine.name);
  if (run.background_nodes > 0)
    text += ", with background traffic on " + counted(run.background_nodes, "node");

  std::vector<TextRow> rows{{"Job", "Ranks", "Nodes", "Alone", "Together", "Slowdown"}};
  for (const SharedJob& job : run.jobs) {
    const Placement& placement = job.scenario.placement;
    rows.push_back({job.scenario.request.workload, with_commas(std::ssize(placement)),
                    with_commas(nodes_used(placement)), to_string(job.alone),
                    to_string(job.together.time), fmt::format("{:.2f}x", job.slowdown())});
  }
  text += "\n\n" + in_columns(rows, "lrrrrr");
  if (run.busiest_links.empty()) return text;
  const LinkLoad& link = run.busiest_links.front();
  return text + fmt::format("\nBusiest link: {} on {}\n", to_string(link.bytes), link.name);
}

std::string jobs_json(const SharedRun& run) {
  Json jobs = Json::array();
  for (const SharedJob& job : run.jobs) {
    jobs.push_back({{"workload", job.scenario.request.workload},
                    {"ranks", job.scenario.placement.size()},
                    {"nodes", nodes_used(job.scenario.placement)},
                    {"node_list", format_node_list(nodes_of(job.scenario.placement))},
                    {"alone_s", job.alone.seconds()},
                    {"time_s", job.together.time.seconds()},
                    {"slowdown", job.slowdown()}});
  }
  const Scenario& first = run.jobs.front().scenario;
  return json_document({{"machine", first.machine.name},
                        {"seed", first.request.seed},
                        {"jobs", jobs},
                        {"background_nodes", run.background_nodes},
                        {"warnings", run.warnings}});
}

}  // namespace tryst
