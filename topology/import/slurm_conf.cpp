#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include "sim/text.hpp"
#include "topology/import/slurm_tree.hpp"

namespace tryst::importers {
namespace {

/// Level is in the output of `scontrol show topology`, as are the last two.
constexpr auto slurm_keys =
    std::to_array<std::string_view>({"switchname", "blockname", "nodes", "switches", "linkspeed",
                                     "blocksizes", "level", "blockindex", "blocksize"});

/// The KEY=VALUE pairs of one line, by key in lower case. A value runs up to the next key.
std::map<std::string, std::string> slurm_fields(std::string_view line) {
  std::map<std::string, std::string> fields;
  for (std::size_t equals = line.rfind('='); equals != std::string_view::npos;
       equals = line.rfind('=')) {
    std::string value(trim(line.substr(equals + 1)));
    std::erase(value, '"');
    line = trim(line.substr(0, equals));
    const std::size_t start = line.find_last_of(" \t") + 1;
    const std::string key = to_lower(line.substr(start));
    if (std::ranges::count(slurm_keys, key) == 0) {
      throw InputError(
          fmt::format("unknown key \"{}\"; {}", line.substr(start), suggest(key, slurm_keys)));
    }
    if (!fields.emplace(key, value).second)
      throw InputError(fmt::format("{} is given twice", line.substr(start)));
    line = trim(line.substr(0, start));
  }
  if (!line.empty()) throw InputError(fmt::format("expected KEY=VALUE, not \"{}\"", line));
  return fields;
}

}  // namespace

ImportedFabric read_slurm_conf(const Source& source) {
  std::vector<SlurmSwitch> switches;
  bool has_speeds = false;
  const auto lines = split_lines(source.text);
  for (std::size_t next = 0; next < lines.size();) {
    const Location where = source.at(static_cast<std::int64_t>(next) + 1);
    std::string line;
    for (bool goes_on = true; goes_on && next < lines.size(); ++next) {
      line += trim(lines[next].substr(0, lines[next].find('#')));
      goes_on = line.ends_with('\\');
      if (goes_on) line.back() = ' ';
    }
    auto fields = located(where, [&] { return slurm_fields(trim(line)); });
    if (fields.size() == fields.count("blocksizes")) continue;

    const bool is_block = fields.contains("blockname");
    // scontrol lists, for a switch above the leaves, all the nodes below it.
    if (fields.contains("level") && fields["level"] != "0") fields.erase("nodes");
    has_speeds = has_speeds || fields.contains("linkspeed");
    switches.push_back({where, fields[is_block ? "blockname" : "switchname"], fields["nodes"],
                        fields["switches"], is_block});
  }
  ImportedFabric fabric = fabric_of(switches, source);
  if (has_speeds) fabric.notes.emplace_back("LinkSpeed has no unit, so it is not used.");
  return fabric;
}

}  // namespace tryst::importers
