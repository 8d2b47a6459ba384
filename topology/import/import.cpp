#include "topology/import/import.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "topology/import/readers.hpp"

namespace tryst {
namespace importers {
namespace {

struct Format {
  std::string_view name;
  /// In lower case. A file of this format has one of these, and none of an earlier format's.
  std::array<std::string_view, 2> signs;
  ImportedFabric (*read)(const Source&);
};

constexpr std::array formats{
    Format{"graphml", {"<graphml", ":graphml"}, read_graphml},
    Format{"simgrid", {"<platform", "<cluster"}, read_simgrid},
    Format{"slurm", {"switchname", "blockname"}, read_slurm_conf},
    Format{"ibnetdiscover", {"\"s-", "switchguid="}, read_ibnetdiscover},
    Format{"slurm-yaml", {"topology:", "\"topology\""}, read_slurm_yaml},
    Format{"cray", {"green", "ptile"}, read_cray_links},
};

const Format& format_of(const Source& source) {
  const std::string& asked = source.options.format;
  std::string text;
  for (const std::string_view line : split_lines(source.text))
    text += to_lower(line.substr(0, line.find('#')));
  const auto is_in_text = [&](std::string_view sign) {
    return text.find(sign) != std::string::npos;
  };
  for (const Format& format : formats) {
    if (asked.empty() ? std::ranges::any_of(format.signs, is_in_text)
                      : equal_ignoring_case(asked, format.name)) {
      return format;
    }
  }
  if (asked.empty()) {
    throw InputError({source.file},
                     fmt::format("this is in none of the formats that can be imported: {}",
                                 fmt::join(import_formats(), ", ")));
  }
  throw InputError(
      fmt::format("unknown format \"{}\"; {}", asked, suggest(asked, import_formats())));
}

/// Where each cable of a class has a rate, the commonest becomes that of the class, so that one
/// setting can change it.
void hoist_rate(const std::vector<Cable*>& cables, std::optional<Rate>& class_rate) {
  std::map<std::optional<Rate>, std::int64_t> uses;
  for (const Cable* cable : cables) ++uses[cable->bandwidth];
  if (cables.empty() || uses.contains(std::nullopt)) return;
  class_rate =
      std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; })->first;
  for (Cable* cable : cables) {
    if (cable->bandwidth == class_rate) cable->bandwidth.reset();
  }
}

void hoist_rates(ImportedFabric& fabric) {
  FabricGraph& graph = fabric.topology.graph;
  const std::set<std::string_view> hosts(graph.hosts.begin(), graph.hosts.end());
  std::vector<Cable*> to_hosts;
  std::vector<Cable*> between_switches;
  for (Cable& cable : graph.cables) {
    (hosts.contains(cable.from) || hosts.contains(cable.to) ? to_hosts : between_switches)
        .push_back(&cable);
  }
  hoist_rate(to_hosts, fabric.injection_bandwidth);
  hoist_rate(between_switches, fabric.link_bandwidth);
}

}  // namespace
}  // namespace importers

std::vector<std::string_view> import_formats() {
  std::vector<std::string_view> names(importers::formats.size());
  std::ranges::transform(importers::formats, names.begin(), &importers::Format::name);
  return names;
}

ImportedFabric import_fabric(std::string_view text, const std::string& file,
                             const ImportOptions& options) {
  const importers::Source source{text, file, options};
  ImportedFabric fabric = importers::format_of(source).read(source);
  importers::hoist_rates(fabric);
  return fabric;
}

}  // namespace tryst
