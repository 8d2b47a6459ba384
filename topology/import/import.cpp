#include "topology/import/import.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text.hpp"
#include "topology/import/readers.hpp"
#include "topology/import/wiring.hpp"
#include "topology/import/xml.hpp"

namespace tryst {
namespace importers {
namespace {

struct Format {
  std::string_view name;
  ImportedFabric (*read)(const Source&);
  /// In lower case. A file of this format has one of these, and none of an earlier format's...
  std::array<std::string_view, 4> signs;
  /// ...or it passes this test.
  bool (*is_one)(std::string_view text) = nullptr;
};

[[noreturn]] ImportedFabric refuse_node(const Source& source) {
  throw InputError({source.file}, "this describes a node, and no fabric");
}

constexpr std::array formats{
    Format{"dot", read_dot, {}, is_dot},
    Format{"graphml", read_graphml, {"<graphml", ":graphml"}},
    Format{"simgrid", read_simgrid, {"<platform", "<cluster"}},
    Format{hwloc_format, refuse_node, {"<topology"}},
    Format{"slurm", read_slurm_conf, {"switchname", "blockname", "ringname", "torusname"}},
    Format{"ibnetdiscover", read_ibnetdiscover, {"\"s-", "switchguid="}, is_ib_port_list},
    Format{"slurm-yaml", read_slurm_yaml, {"topology:", "\"topology\""}},
    Format{"cray", read_cray_links, {"green", "ptile"}},
};

const Format& format_of(const Source& source) {
  const std::string& asked = source.options.format;
  std::string text;
  for (const std::string_view line : split_lines(source.text))
    text += to_lower(line.substr(0, line.find('#')));
  const auto is_in_text = [&](std::string_view sign) {
    return !sign.empty() && text.find(sign) != std::string::npos;
  };
  const auto fits = [&](const Format& format) {
    if (!asked.empty()) return equal_ignoring_case(asked, format.name);
    return std::ranges::any_of(format.signs, is_in_text) ||
           (format.is_one && format.is_one(source.text));
  };
  if (const auto* format = std::ranges::find_if(formats, fits); format != formats.end())
    return *format;
  if (asked.empty()) {
    throw InputError({source.file},
                     fmt::format("this is in none of the formats that can be imported: {}",
                                 fmt::join(import_formats(), ", ")));
  }
  throw InputError(
      fmt::format("unknown format \"{}\"; {}", asked, suggest(asked, import_formats())));
}

void note_unused_options(const Format& format, const ImportOptions& options,
                         ImportedFabric& fabric) {
  const auto note = [&](bool is_unused, std::string_view option) {
    if (is_unused) fabric.notes.push_back(fmt::format("{} has no effect on this file.", option));
  };
  note(options.by_host && format.read != read_ibnetdiscover, "--by-host");
  note(options.as_graph && format.read != read_cray_links, "--as-graph");
  note(!options.name.empty() && !fabric.is_chosen_by_name &&
           fabric.topology.kind != TopologyKind::graph,
       "--name");
}

}  // namespace
}  // namespace importers

std::vector<std::string_view> import_formats() {
  std::vector<std::string_view> names(importers::formats.size());
  std::ranges::transform(importers::formats, names.begin(), &importers::Format::name);
  return names;
}

std::string_view import_format_of(std::string_view text, const std::string& file,
                                  const ImportOptions& options) {
  const importers::Source source{text, file, options};
  const std::string_view name = importers::format_of(source).name;
  // hwloc itself names no line.
  if (name == hwloc_format &&
      importers::local_name(importers::XmlFile(source).root()) != "topology")
    throw InputError({file}, "this is not the XML of lstopo, whose root is <topology>");
  return name;
}

ImportedFabric import_fabric(std::string_view text, const std::string& file,
                             const ImportOptions& options) {
  const importers::Source source{text, file, options};
  const importers::Format& format = importers::format_of(source);
  ImportedFabric fabric = format.read(source);
  if (fabric.topology.kind == TopologyKind::graph) {
    located({file}, [&] {
      importers::keep_one_island(fabric, fabric.is_chosen_by_name ? "" : options.name);
    });
    importers::hoist_common_values(fabric);
  }
  importers::note_unused_options(format, options, fabric);
  return fabric;
}

}  // namespace tryst
