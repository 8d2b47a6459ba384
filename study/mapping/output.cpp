#include "study/mapping/output.hpp"

#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "mapping/mapping_file.hpp"
#include "mapping/node_finder.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/files/files.hpp"
#include "sim/formats/host_list.hpp"
#include "sim/text.hpp"
#include "study/mapping_script/script.hpp"

namespace tryst {
namespace {

std::vector<std::string> hosts_for(const std::string& list, std::int64_t nodes) {
  std::vector<std::string> hosts = expand_host_list(list);
  if (std::ssize(hosts) != nodes) {
    throw InputError(fmt::format("it names {}, but the job has {}",
                                 counted(std::ssize(hosts), "host"), counted(nodes, "node")));
  }
  std::set<std::string_view> seen;
  for (const std::string& host : hosts) {
    if (!seen.insert(host).second) throw InputError(fmt::format("it names {} twice", host));
  }
  return hosts;
}

/// On a machine that names its hosts, the names must be those of the job's nodes.
void check_hosts(const Allocation& allocation, const Topology& topology) {
  for (std::size_t i = 0; has_host_names(topology) && i < allocation.nodes.size(); ++i) {
    const std::string own = topology.node_name(allocation.nodes[i]);
    if (short_host_name(own) == short_host_name(allocation.hosts[i])) continue;
    throw InputError(
        {"--hosts"},
        fmt::format("the job's node {} is {}, not {}; to choose the nodes, use --allocation", i,
                    own, allocation.hosts[i]));
  }
}

/// As opposed to a launcher's file, which a mapping of Tryst's could not stand in for.
bool has_own_format(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!is_regular_file(file, ignored)) return false;
  const Peek peek;
  const std::string text = read_text(file);
  const bool has_only_nodes = text.find_first_not_of("0123456789\r\n") == std::string::npos &&
                              !file.filename().string().starts_with("MPICH_RANK_ORDER");
  return has_only_nodes || text.starts_with(mapping_banner);
}

}  // namespace

bool improves_in_place(const MappingDestination& destination, const ScenarioRequest& request) {
  const auto is_destination = [&](const std::string& input) {
    std::error_code ignored;
    return std::filesystem::equivalent(destination.path, input, ignored);
  };
  return is_destination(request.mapping) && !destination.format &&
         !is_mapping_script(request.mapping) && !is_destination(request.allocation) &&
         !is_destination(request.workload) && has_own_format(request.mapping);
}

MappingOutput::MappingOutput(MappingDestination destination, const Scenario& scenario,
                             Allocation allocation)
    : destination_(std::move(destination)),
      scenario_(scenario),
      allocation_(std::move(allocation)),
      cores_(cores_to_launch_on(scenario)) {
  if (destination_.hosts) {
    if (!destination_.format) throw InputError({"--hosts"}, "it is of use only with --export");
    allocation_.hosts = located(
        {"--hosts"}, [&] { return hosts_for(*destination_.hosts, std::ssize(allocation_.nodes)); });
    check_hosts(allocation_, *scenario.topology);
  }
  if (destination_.format) located({"--export"}, [&] { contents(scenario.placement); });
}

LauncherFile MappingOutput::contents(const Placement& placement) const {
  if (!destination_.format) return {format_mapping(placement, *scenario_.topology, cores_)};
  return launcher_file(
      *destination_.format,
      {placement, allocation_, scenario_.request.ranks_per_node, *scenario_.topology, cores_},
      destination_.path);
}

std::string MappingOutput::write(const Placement& placement) const {
  const LauncherFile file = contents(placement);
  write_atomically(destination_.path, file.text);
  return file.launch_line;
}

}  // namespace tryst
