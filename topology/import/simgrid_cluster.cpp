#include <fmt/format.h>

#include "sim/text.hpp"
#include "topology/import/xml.hpp"

namespace tryst::importers {
namespace {

using Counts = std::vector<std::int64_t>;

std::int64_t cluster_count(std::string_view text, std::int64_t least) {
  constexpr std::int64_t most = 1'000'000'000;
  const auto count = to_integer(trim(text));
  if (count >= least && count <= most) return *count;
  throw InputError(
      fmt::format("\"{}\" is not a number from {} to {}", text, least, with_commas(most)));
}

/// Such as "0-15,32".
std::int64_t hosts_in_radical(std::string_view radical) {
  std::int64_t hosts = 0;
  for (const std::string_view range : split_words(radical, ",")) {
    const std::int64_t first = cluster_count(range.substr(0, range.find('-')), 0);
    hosts += cluster_count(range.substr(range.find('-') + 1), first) - first + 1;
  }
  return hosts;
}

class ClusterReader {
 public:
  explicit ClusterReader(pugi::xml_node cluster)
      : cluster_(cluster), rate_(rate("bw")), latency_(time("lat")) {
    for (const std::string_view part : split_words(text("topo_parameters"), ";")) {
      Counts& counts = parameters_.emplace_back();
      for (const std::string_view count : split_words(part, ","))
        counts.push_back(cluster_count(count, 1));
    }
  }

  ImportedFabric read() {
    fabric_ = {.topology = {.nodes = hosts_in_radical(text("radical"))},
               .knows_nics = true,
               .link_bandwidth = rate_,
               .injection_bandwidth = rate_,
               .latency = 2 * latency_,
               .hop_latency = latency_};
    const std::string kind = to_lower(cluster_.attribute("topology").as_string("flat"));
    if (kind == "flat") {
      fabric_.latency = 2 * latency_ + (text("bb_lat").empty() ? Time() : time("bb_lat"));
    } else if (kind == "torus") {
      read_torus();
    } else if (kind == "dragonfly") {
      read_dragonfly();
    } else if (kind == "fat_tree") {
      read_fat_tree();
    } else {
      throw InputError(fmt::format("the topology {} is not FLAT, TORUS, DRAGONFLY or FAT_TREE",
                                   text("topology")));
    }
    if (!text("core").empty()) fabric_.cores = cluster_count(text("core"), 1);
    note_what_is_left_out();
    return fabric_;
  }

 private:
  std::string_view text(const char* name) const { return trim(cluster_.attribute(name).value()); }

  /// SimGrid reads a bare number as bytes per second, or as seconds.
  std::string with_unit(const char* name, const char* unit) const {
    if (text(name).empty()) throw InputError(fmt::format("the cluster has no {}", name));
    return std::string(text(name)) + (to_real(text(name)) ? unit : "");
  }
  Rate rate(const char* name) const { return parse_rate(with_unit(name, "Bps")); }
  Time time(const char* name) const { return parse_time(with_unit(name, "s")); }
  Rate rate_of(std::int64_t links) const {
    return Rate(rate_.bytes_per_second() * static_cast<double>(links));
  }

  void require_parameters(const std::vector<std::size_t>& sizes, std::string_view form) const {
    if (std::ranges::equal(parameters_, sizes, {}, &Counts::size)) return;
    throw InputError(fmt::format("topo_parameters must be \"{}\"", form));
  }

  std::size_t size_of_part(std::size_t part) const {
    return part < parameters_.size() ? parameters_[part].size() : 1;
  }

  /// SimGrid's first dimension varies fastest, and its hosts are their own routers.
  void read_torus() {
    require_parameters({size_of_part(0)}, "X,Y,Z");
    fabric_.topology.kind = TopologyKind::torus;
    fabric_.topology.dims.assign(parameters_[0].rbegin(), parameters_[0].rend());
    fabric_.injection_bandwidth = Rate();
    fabric_.latency = Time();
  }

  /// SimGrid makes one wide link of the links between two routers.
  void read_dragonfly() {
    require_parameters({2, 2, 2, 1}, "groups,links;chassis,links;routers,links;nodes");
    const std::int64_t black = parameters_[1][1];
    const std::int64_t green = parameters_[2][1];
    TopologyConfig& topology = fabric_.topology;
    topology.kind = parameters_[1][0] == 1 ? TopologyKind::dragonfly : TopologyKind::aries;
    topology.groups = parameters_[0][0];
    topology.chassis_per_group = parameters_[1][0];
    topology.routers_per_chassis = topology.routers_per_group = parameters_[2][0];
    topology.links_per_chassis_pair = std::max<std::int64_t>(black / green, 1);
    topology.nodes_per_router = parameters_[3][0];
    fabric_.link_bandwidth = rate_of(green);
    fabric_.global_bandwidth = rate_of(parameters_[0][1]);
    fabric_.notes.emplace_back(
        "The global links are dealt over a group's routers by Tryst's rule, not SimGrid's.");
    if (topology.kind == TopologyKind::aries && black % green != 0) {
      fabric_.notes.emplace_back(
          "The rate between chassis is rounded to a multiple of that within one.");
    }
  }

  void read_fat_tree() {
    const std::size_t levels = size_of_part(1);
    require_parameters({1, levels, levels, levels}, "levels;children;parents;links");
    if (parameters_[2][0] != 1)
      throw InputError("a fat tree whose hosts have several parents cannot be imported");
    TopologyConfig& topology = fabric_.topology;
    topology.kind = TopologyKind::fat_tree;
    topology.children = parameters_[1];
    topology.parents.assign(parameters_[2].begin() + 1, parameters_[2].end());
    topology.links_per_parent.assign(parameters_[3].begin() + 1, parameters_[3].end());
    topology.nics_per_node = parameters_[3][0];
  }

  void note_what_is_left_out() {
    for (const char* name : {"bb_bw", "limiter_link", "loopback_bw", "loopback_lat"}) {
      if (!text(name).empty()) fabric_.notes.push_back(fmt::format("{} is left out.", name));
    }
    const std::string_view policy = text("sharing_policy");
    if (!policy.empty() && policy != "SPLITDUPLEX" && policy != "FULLDUPLEX") {
      fabric_.notes.push_back(
          fmt::format("Each direction of a link has its own rate, unlike {}.", policy));
    }
  }

  pugi::xml_node cluster_;
  Rate rate_;
  Time latency_;
  std::vector<Counts> parameters_;
  ImportedFabric fabric_;
};

}  // namespace

ImportedFabric read_simgrid(const Source& source) {
  const XmlFile xml(source);
  const auto clusters = xml.all("cluster");
  if (clusters.empty())
    throw InputError({source.file}, "it has no <cluster>; only SimGrid's clusters can be imported");
  const std::string& asked = source.options.name;
  std::vector<std::string_view> ids;
  for (const auto& found : clusters) {
    ids.emplace_back(found.node().attribute("id").value());
    if (asked.empty() ? clusters.size() == 1 : ids.back() == asked) {
      return xml.within(found.node(), [&] { return ClusterReader(found.node()).read(); });
    }
  }
  throw InputError({source.file},
                   fmt::format("choose one of its clusters with --name: {}", fmt::join(ids, ", ")));
}

}  // namespace tryst::importers
