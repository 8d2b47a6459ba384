#include "study/mapping/output.hpp"

#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "mapping/mapping_file.hpp"
#include "sim/files.hpp"
#include "sim/host_list.hpp"
#include "sim/text.hpp"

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

void check_output_path(const std::filesystem::path& path, const std::string& workload) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::equivalent(path, workload, ignored))
    throw InputError({path}, "-o would replace the workload");
  if (fs::is_directory(path, ignored))
    throw InputError({path}, "-o must name a file, not a folder");
  if (!fs::is_directory(fs::absolute(path).parent_path(), ignored)) {
    throw InputError({path}, "cannot write it: there is no such folder");
  }
}

}  // namespace

MappingOutput::MappingOutput(MappingDestination destination, const Scenario& scenario,
                             Allocation allocation)
    : destination_(std::move(destination)),
      scenario_(scenario),
      allocation_(std::move(allocation)) {
  check_output_path(destination_.path, scenario.request.workload);
  if (destination_.hosts) {
    if (!destination_.format) throw InputError({"--hosts"}, "it is of use only with --export");
    allocation_.hosts = located(
        {"--hosts"}, [&] { return hosts_for(*destination_.hosts, std::ssize(allocation_.nodes)); });
  }
  if (destination_.format) located({"--export"}, [&] { contents(scenario.placement); });
}

LauncherFile MappingOutput::contents(const Placement& placement) const {
  if (!destination_.format) return {format_mapping(placement, *scenario_.topology)};
  return launcher_file(
      *destination_.format,
      {placement, allocation_, scenario_.request.ranks_per_node, *scenario_.topology},
      destination_.path);
}

std::string MappingOutput::write(const Placement& placement) const {
  const LauncherFile file = contents(placement);
  write_atomically(destination_.path, file.text);
  return file.launch_line;
}

}  // namespace tryst
