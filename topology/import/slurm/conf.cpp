#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "topology/import/slurm/topologies.hpp"

namespace tryst::importers {
namespace {

/// Those from "level" on are only in the output of `scontrol show topology`.
constexpr auto slurm_keys = std::to_array<std::string_view>(
    {"switchname", "blockname", "ringname", "nodes", "switches", "linkspeed", "blocksizes", "level",
     "aggregatedblock", "blockindex", "blocksize", "ringsize", "torusname", "dims", "placementdims",
     "anchors"});

using SlurmFields = std::map<std::string, std::string>;

/// The KEY=VALUE pairs of one line, by key in lower case. A value runs up to the next key.
SlurmFields slurm_fields(std::string_view line) {
  if (to_lower(line).starts_with("include ")) {
    throw InputError(
        "an Include is not followed; join the files, or import the output of scontrol show "
        "topology");
  }
  SlurmFields fields;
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

std::vector<std::int64_t> slurm_numbers(std::string_view text, std::string_view separators) {
  std::vector<std::int64_t> numbers;
  for (const std::string_view word : split_words(text, separators)) {
    const auto number = to_integer(word);
    if (!number) throw InputError(fmt::format("\"{}\" is not a whole number", word));
    numbers.push_back(*number);
  }
  return numbers;
}

class SlurmConf {
 public:
  void add(SlurmFields fields, const Location& where) {
    if (fields.contains("blocksizes")) {
      blocks_.sizes = located(where, [&] { return slurm_numbers(fields["blocksizes"], ", "); });
      blocks_.sizes_at = where;
      fields.erase("blocksizes");
    }
    // A placement is a shape that jobs may have.
    if (fields.empty() || fields.contains("placementdims")) return;
    if (fields.contains("blockname")) {
      blocks_.blocks.push_back({where, fields["blockname"], fields["nodes"]});
    } else if (fields.contains("aggregatedblock")) {
      blocks_.aggregates.push_back(
          {where, fields["aggregatedblock"], "", fields["aggregatedblock"]});
    } else if (fields.contains("ringname")) {
      toruses_.push_back(slurm_ring(where, fields["ringname"], fields["nodes"]));
    } else if (fields.contains("torusname")) {
      located(where, [&] { add_torus(fields, where); });
    } else {
      add_switch(fields, where);
    }
  }

  ImportedFabric fabric(const Source& source) const {
    const bool has_blocks = !blocks_.blocks.empty() || !blocks_.aggregates.empty();
    if (std::ranges::count(std::array{has_blocks, !switches_.empty(), !toruses_.empty()}, true) >
        1) {
      throw InputError({source.file},
                       "it mixes switches, blocks and rings, of which Slurm reads only one kind; "
                       "keep that of TopologyPlugin");
    }
    ImportedFabric fabric = has_blocks ? fabric_of(blocks_, source) : fabric_without_blocks(source);
    if (has_speeds_) fabric.notes.emplace_back("LinkSpeed has no unit, so it is not used.");
    if (!toruses_.empty() && !toruses_[0].is_ring) {
      fabric.notes.emplace_back(
          "scontrol lists a torus's nodes by name, so they were taken to fill it in that order, "
          "with x "
          "fastest; topology.yaml says where they are.");
    }
    return fabric;
  }

 private:
  ImportedFabric fabric_without_blocks(const Source& source) const {
    return toruses_.empty() ? fabric_of(switches_, source)
                            : fabric_of(toruses_, source.options.name, source);
  }

  void add_switch(SlurmFields& fields, const Location& where) {
    // scontrol lists, for a switch above the leaves, all the nodes below it.
    if (fields.contains("level") && fields["level"] != "0") fields.erase("nodes");
    has_speeds_ = has_speeds_ || fields.contains("linkspeed");
    switches_.push_back({where, fields["switchname"], fields["nodes"], fields["switches"]});
  }

  void add_torus(SlurmFields& fields, const Location& where) {
    const auto sizes = slurm_numbers(fields["dims"], "xX");
    if (sizes.size() != 3) throw InputError("a torus needs Dims, as in Dims=4x4x2");
    const SlurmPoint dims{sizes[0], sizes[1], sizes[2]};
    toruses_.push_back({where, fields["torusname"], dims, {{where, {}, dims, fields["nodes"]}}});
  }

  std::vector<SlurmSwitch> switches_;
  SlurmBlocks blocks_;
  std::vector<SlurmTorus> toruses_;
  bool has_speeds_ = false;
};

}  // namespace

ImportedFabric read_slurm_conf(const Source& source) {
  SlurmConf conf;
  const auto lines = split_lines(source.text);
  for (std::size_t next = 0; next < lines.size();) {
    const Location where = source.at(static_cast<std::int64_t>(next) + 1);
    std::string line;
    for (bool goes_on = true; goes_on && next < lines.size(); ++next) {
      line += trim(lines[next].substr(0, lines[next].find('#')));
      goes_on = line.ends_with('\\');
      if (goes_on) line.back() = ' ';
    }
    conf.add(located(where, [&] { return slurm_fields(trim(line)); }), where);
  }
  return conf.fabric(source);
}

}  // namespace tryst::importers
