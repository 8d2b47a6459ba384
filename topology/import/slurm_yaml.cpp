#include <algorithm>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "sim/text.hpp"
#include "topology/import/slurm_tree.hpp"

namespace tryst::importers {
namespace {

/// A host list, which some sites write as a YAML list.
std::string yaml_text(const YAML::Node& node) {
  if (!node || node.IsNull()) return "";
  if (!node.IsSequence()) return node.as<std::string>();
  return fmt::to_string(fmt::join(node.as<std::vector<std::string>>(), ","));
}

bool has_switches(const YAML::Node& topology) { return topology["tree"] || topology["block"]; }

/// The one named; or else the cluster's default, unless that is flat; or else the first.
YAML::Node chosen_topology(const YAML::Node& all, const Source& source) {
  std::vector<YAML::Node> usable;
  std::vector<std::string> names;
  for (const YAML::Node& topology : all) {
    if (!has_switches(topology)) continue;
    usable.push_back(topology);
    names.push_back(yaml_text(topology["topology"]));
  }
  if (usable.empty()) throw InputError({source.file}, "it has no tree or block topology");

  const std::string& asked = source.options.name;
  for (std::size_t i = 0; i < usable.size(); ++i) {
    if (asked.empty() ? usable[i]["cluster_default"].as<bool>(false) : names[i] == asked)
      return usable[i];
  }
  if (asked.empty()) return usable.front();
  throw InputError({source.file}, fmt::format("it has no tree or block topology \"{}\", only {}",
                                              asked, fmt::join(names, ", ")));
}

SlurmSwitch yaml_switch(const YAML::Node& entry, bool is_block, const Source& source) {
  const std::vector<std::string_view> keys{is_block ? "block" : "switch", "nodes", "children"};
  for (const auto& field : entry) {
    const std::string key = yaml_text(field.first);
    if (std::ranges::count(keys, key) > 0) continue;
    throw InputError(source.at(field.first.Mark().line + 1),
                     fmt::format("unknown key \"{}\"; {}", key, suggest(key, keys)));
  }
  return {source.at(entry.Mark().line + 1), yaml_text(entry[std::string(keys[0])]),
          yaml_text(entry["nodes"]), yaml_text(entry["children"]), is_block};
}

}  // namespace

ImportedFabric read_slurm_yaml(const Source& source) try {
  const YAML::Node all = YAML::Load(std::string(source.text));
  if (!all.IsSequence())
    throw InputError({source.file}, "expected a list, as in \"- topology: NAME\"");
  const YAML::Node topology = chosen_topology(all, source);
  const bool is_block = !topology["tree"];
  std::vector<SlurmSwitch> switches;
  for (const YAML::Node& entry :
       is_block ? topology["block"]["blocks"] : topology["tree"]["switches"]) {
    switches.push_back(yaml_switch(entry, is_block, source));
  }
  ImportedFabric fabric = fabric_of(switches, source);
  if (all.size() > 1 && source.options.name.empty()) {
    fabric.notes.push_back(fmt::format("This is the topology \"{}\"; --name chooses another.",
                                       yaml_text(topology["topology"])));
  }
  return fabric;
} catch (const YAML::Exception& error) {
  throw InputError(source.at(error.mark.line + 1), error.msg);
}

}  // namespace tryst::importers
