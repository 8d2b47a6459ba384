#include <algorithm>
#include <functional>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "sim/text.hpp"
#include "topology/import/slurm/topologies.hpp"

namespace tryst::importers {
namespace {

/// A host list, which some sites write as a YAML list.
std::string yaml_text(const YAML::Node& node) {
  if (!node || node.IsNull()) return "";
  if (!node.IsSequence()) return node.as<std::string>();
  return fmt::to_string(fmt::join(node.as<std::vector<std::string>>(), ","));
}

class SlurmYaml {
 public:
  explicit SlurmYaml(const Source& source)
      : source_(&source), all_(YAML::Load(std::string(source.text))) {
    if (!all_.IsSequence())
      throw InputError({source.file}, "expected a list, as in \"- topology: NAME\"");
    for (const YAML::Node& topology : all_) {
      check_keys(topology,
                 {"topology", "cluster_default", "flat", "tree", "block", "ring", "torus3d"});
    }
  }

  /// --name is a topology's, or else that of a part of the usual one.
  ImportedFabric read() const {
    const std::string& asked = source_->options.name;
    const auto named =
        first_where([&](const YAML::Node& one) { return !asked.empty() && name_of(one) == asked; });
    if (named) {
      ImportedFabric fabric = fabric_in(*named, "");
      fabric.is_chosen_by_name = true;
      return fabric;
    }
    const auto standard =
        first_where([](const YAML::Node& one) { return one["cluster_default"].as<bool>(false); });
    const auto usual =
        standard && !is_flat(*standard) ? standard : first_where(std::not_fn(is_flat));
    if (!usual)
      throw InputError({source_->file},
                       "it has only flat topologies, which say nothing of the fabric");
    ImportedFabric fabric = fabric_in(*usual, asked);
    if (!asked.empty() && !fabric.is_chosen_by_name &&
        std::ranges::count(fabric.topology.graph.switches, asked) == 0) {
      throw InputError({source_->file},
                       fmt::format("it has no topology \"{}\", only {}", asked, names()));
    }
    if (all_.size() > 1) {
      fabric.notes.push_back(fmt::format(
          "This is the topology \"{}\"{}; --name chooses among {}.", name_of(*usual),
          standard && is_flat(*standard) ? ", since the cluster's default is flat" : "", names()));
    }
    return fabric;
  }

 private:
  static std::string name_of(const YAML::Node& topology) { return yaml_text(topology["topology"]); }

  static bool is_flat(const YAML::Node& topology) {
    return !topology["tree"] && !topology["block"] && !topology["ring"] && !topology["torus3d"];
  }

  std::optional<YAML::Node> first_where(auto test) const {
    for (const YAML::Node& topology : all_) {
      if (test(topology)) return topology;
    }
    return std::nullopt;
  }

  std::string names() const {
    std::vector<std::string> names;
    for (const YAML::Node& topology : all_) names.push_back(name_of(topology));
    return fmt::to_string(fmt::join(names, ", "));
  }

  Location at(const YAML::Node& node) const { return source_->at(node.Mark().line + 1); }

  void check_keys(const YAML::Node& entry, const std::vector<std::string_view>& keys) const {
    if (!entry.IsMap())
      throw InputError(at(entry), fmt::format("expected the keys {}", fmt::join(keys, ", ")));
    for (const auto& field : entry) {
      const std::string key = yaml_text(field.first);
      if (std::ranges::count(keys, key) > 0) continue;
      throw InputError(at(field.first),
                       fmt::format("unknown key \"{}\"; {}", key, suggest(key, keys)));
    }
  }

  /// The list under `key` in `owner`, whose entries may have `keys`.
  std::vector<YAML::Node> entries(const YAML::Node& owner, const char* key,
                                  const std::vector<std::string_view>& keys) const {
    const YAML::Node list = owner[key];
    if (!list || list.IsNull()) return {};
    if (!list.IsSequence()) throw InputError(at(list), fmt::format("{} must be a list", key));
    std::vector<YAML::Node> found(list.begin(), list.end());
    for (const YAML::Node& entry : found) check_keys(entry, keys);
    return found;
  }

  ImportedFabric fabric_in(const YAML::Node& topology, const std::string& part) const {
    if (topology["tree"]) return fabric_of(switches_in(topology["tree"]), *source_);
    if (topology["block"]) return fabric_of(blocks_in(topology["block"]), *source_);
    if (topology["ring"]) return fabric_of(rings_in(topology["ring"]), part, *source_);
    if (topology["torus3d"]) return fabric_of(toruses_in(topology["torus3d"]), part, *source_);
    throw InputError(at(topology),
                     fmt::format("the topology \"{}\" is flat, and says nothing of the fabric",
                                 name_of(topology)));
  }

  std::vector<SlurmSwitch> switches_in(const YAML::Node& tree) const {
    check_keys(tree, {"switches"});
    std::vector<SlurmSwitch> switches;
    for (const YAML::Node& entry : entries(tree, "switches", {"switch", "nodes", "children"})) {
      switches.push_back({at(entry), yaml_text(entry["switch"]), yaml_text(entry["nodes"]),
                          yaml_text(entry["children"])});
    }
    return switches;
  }

  SlurmBlocks blocks_in(const YAML::Node& block) const {
    check_keys(block, {"blocks", "block_sizes"});
    SlurmBlocks blocks;
    for (const YAML::Node& entry : entries(block, "blocks", {"block", "nodes"})) {
      blocks.blocks.push_back({at(entry), yaml_text(entry["block"]), yaml_text(entry["nodes"])});
    }
    if (const YAML::Node sizes = block["block_sizes"]; sizes && !sizes.IsNull()) {
      blocks.sizes = sizes.IsScalar() ? std::vector{sizes.as<std::int64_t>()}
                                      : sizes.as<std::vector<std::int64_t>>();
      blocks.sizes_at = at(sizes);
    }
    return blocks;
  }

  std::vector<SlurmTorus> rings_in(const YAML::Node& ring) const {
    check_keys(ring, {"rings"});
    std::vector<SlurmTorus> rings;
    for (const YAML::Node& entry : entries(ring, "rings", {"ring", "nodes"})) {
      rings.push_back(slurm_ring(at(entry), yaml_text(entry["ring"]), yaml_text(entry["nodes"])));
    }
    return rings;
  }

  /// What is not given is zero.
  SlurmPoint point_in(const YAML::Node& point) const {
    if (!point) return {};
    check_keys(point, {"x", "y", "z"});
    const auto along = [&](const char* axis) {
      return point[axis] ? point[axis].as<std::int64_t>() : 0;
    };
    return {along("x"), along("y"), along("z")};
  }

  /// Placements are the shapes that jobs may have, and no part of the fabric.
  std::vector<SlurmTorus> toruses_in(const YAML::Node& torus3d) const {
    check_keys(torus3d, {"toruses"});
    std::vector<SlurmTorus> toruses;
    for (const YAML::Node& entry :
         entries(torus3d, "toruses", {"name", "dims", "nodes", "regions", "placements"})) {
      SlurmTorus torus{at(entry), yaml_text(entry["name"]), point_in(entry["dims"])};
      if (const std::string nodes = yaml_text(entry["nodes"]); !nodes.empty()) {
        torus.regions.push_back({at(entry), {}, torus.dims, nodes});
      }
      for (const YAML::Node& region : entries(entry, "regions", {"anchor", "dims", "nodes"})) {
        torus.regions.push_back({at(region), point_in(region["anchor"]), point_in(region["dims"]),
                                 yaml_text(region["nodes"])});
      }
      toruses.push_back(std::move(torus));
    }
    return toruses;
  }

  const Source* source_;
  YAML::Node all_;
};

}  // namespace

ImportedFabric read_slurm_yaml(const Source& source) try {
  return SlurmYaml(source).read();
} catch (const YAML::Exception& error) {
  throw InputError(source.at(error.mark.line + 1), error.msg);
}

}  // namespace tryst::importers
