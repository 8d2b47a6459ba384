#include <algorithm>
#include <array>
#include <cmath>
#include <queue>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "report/html/run_data.hpp"
#include "sim/text.hpp"
#include "study/timeline/fabric_loads.hpp"

namespace tryst {
namespace {

/// About 2 MB each.
constexpr std::size_t most_page_links = 40'000;
constexpr std::size_t most_page_route_links = 160'000;
/// A fabric of up to this many is drawn whole, with its idle switches and links.
constexpr SwitchId most_idle_switches = 512;

std::string_view layout_kind(TopologyKind kind) {
  using enum TopologyKind;
  if (kind == torus) return "torus";
  return kind == dragonfly || kind == dragonfly_plus || kind == aries ? "dragonfly" : "layers";
}

struct Tier {
  /// Hops from the nearest switch with nodes, whose group it shares.
  int level = -1;
  std::int32_t group = 0;
};

std::vector<Tier> tiers_of(const Topology& topology, TopologyKind kind) {
  std::vector<Tier> tiers(topology.switch_count());
  // In these, every router could have nodes.
  if (kind == TopologyKind::torus || kind == TopologyKind::dragonfly ||
      kind == TopologyKind::aries) {
    for (SwitchId at = 0; at < topology.switch_count(); ++at) {
      tiers[at] = {0, topology.fabric().group_of(at)};
    }
    return tiers;
  }
  std::queue<SwitchId> reached;
  const auto reach = [&](SwitchId at, Tier tier) {
    if (tiers[at].level >= 0) return;
    tiers[at] = tier;
    reached.push(at);
  };
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    reach(topology.switch_of(node), {0, topology.group_of(node)});
  }
  for (; !reached.empty(); reached.pop()) {
    const auto [level, group] = tiers[reached.front()];
    for (const LinkId id : topology.links_from(reached.front())) {
      const Link link = *topology.link(id);
      if (link.kind != LinkClass::global) reach(link.to, {level + 1, group});
    }
  }
  return tiers;
}

/// The switches and the nodes at the ends of some links: each kind in order of id, switches first.
class Places {
 public:
  Places(const Topology& topology, const std::vector<LinkLoad>& links) : topology_(topology) {
    std::set<Key> keys;
    for (const LinkLoad& load : links) {
      for (const auto& [is_node, id] : ends_of(*topology.link(load.id))) {
        keys.insert({is_node, id});
        if (is_node) keys.insert({false, topology.switch_of(id)});
      }
    }
    for (const Key& key : keys) numbers_(key);
  }

  std::array<std::size_t, 2> of(const Link& link) {
    const auto [from, to] = ends_of(link);
    return {numbers_(from), numbers_(to)};
  }

  Json data(TopologyKind kind) {
    const std::vector<Tier> tiers = tiers_of(topology_, kind);
    RecordTable table{"name", "id", "group", "level", "at"};
    for (const auto& [is_node, id] : numbers_.keys()) {
      if (is_node) {
        table.add(topology_.node_name(id), id, 0, 0, numbers_({false, topology_.switch_of(id)}));
      } else {
        table.add(topology_.switch_name(id), id, tiers[id].group, std::max(0, tiers[id].level), -1);
      }
    }
    return std::move(table).finish();
  }

 private:
  /// Whether it is a node, and its id.
  using Key = std::pair<bool, std::int32_t>;

  static std::array<Key, 2> ends_of(const Link& link) {
    return {Key{link.kind == LinkClass::injection, link.from},
            Key{link.kind == LinkClass::ejection, link.to}};
  }

  const Topology& topology_;
  Numbering<Key> numbers_;
};

using LinkPositions = std::unordered_map<LinkId, std::size_t>;

/// The hottest links, then any on the pairs' routes, then the idle ones of a small fabric.
LinkPositions choose_links(const Topology& topology, const FabricLoads& loads, std::size_t most,
                           std::vector<LinkLoad>& links) {
  std::unordered_map<LinkId, const LinkLoad*> loaded;
  for (const LinkLoad& load : loads.links) loaded[load.id] = &load;
  LinkPositions positions;
  const auto add = [&](LinkId id) {
    if (!positions.try_emplace(id, links.size()).second) return;
    links.push_back(loaded.contains(id) ? *loaded[id] : LinkLoad{.id = id});
  };

  for (std::size_t i = 0; i < std::min(most, loads.links.size()); ++i) add(loads.links[i].id);
  for (const RoutedPair& pair : loads.pairs) {
    for (const RoutedPair::Way& way : pair.ways) std::ranges::for_each(way.route, add);
  }
  if (topology.switch_count() <= most_idle_switches) {
    for (LinkId id = 0; topology.joins_switches(id) && links.size() < most; ++id) {
      if (topology.link(id)) add(id);
    }
  }
  return positions;
}

Json links_data(const Topology& topology, const std::vector<LinkLoad>& links, Places& places) {
  constexpr std::array class_names{"injection", "ejection", "local", "global"};
  RecordTable table{"from", "to", "kind", "bytes", "bandwidth"};
  for (const LinkLoad& load : links) {
    const Link link = *topology.link(load.id);
    const auto [from, to] = places.of(link);
    table.add(from, to, class_names[static_cast<int>(link.kind)], load.bytes.count(),
              load.bandwidth.is_unlimited() ? 0 : std::llround(load.bandwidth.bytes_per_second()));
  }
  return std::move(table).finish();
}

Json pairs_data(const FabricLoads& loads, const LinkPositions& positions) {
  RecordTable table{"source", "destination", "bytes", "routes"};
  for (const auto& [traffic, ways] : loads.pairs) {
    Json routes = Json::array();
    for (const auto& [route, bytes] : ways) {
      Json& numbers = routes.emplace_back(Json::array({bytes.count()}));
      for (const LinkId link : route) numbers.push_back(positions.at(link));
    }
    table.add(traffic.source, traffic.destination, traffic.bytes.count(), routes);
  }
  return std::move(table).finish();
}

std::vector<std::string> fabric_notes(const RecordedRun& run, const FabricLoads& loads,
                                      std::size_t most_links) {
  const Scenario& scenario = run.scenario;
  std::vector<std::string> notes{
      loads.are_counted
          ? "A link's bytes include the packets' headers. A pair of ranks' bytes do not."
          : "The run did not count bytes on each link, so these are the payloads that were sent, "
            "laid along their routes."};
  if (scenario.machine.network.routing != RoutingKind::minimal) {
    notes.emplace_back(
        "Routes are not fixed here. Those of the pairs are an estimate: what the routing chooses "
        "when all the traffic flows at once.");
  }
  if (scenario.topology->switch_count() > most_idle_switches) {
    notes.emplace_back("Switches and links that carry nothing are left out.");
  }
  if (loads.links.size() > most_links) {
    notes.push_back(
        fmt::format("Of {} in use, the hottest {} are drawn, and those on their routes.",
                    counted(std::ssize(loads.links), "link"),
                    with_commas(static_cast<std::int64_t>(most_links))));
  }
  if (loads.pairs_left_out > 0) {
    notes.push_back(fmt::format(
        "The page has the routes of the {} on the hottest links, and not of {} others, so a cooler "
        "link's list may lack some.",
        counted(std::ssize(loads.pairs), "pair"),
        with_commas(static_cast<std::int64_t>(loads.pairs_left_out))));
  }
  return notes;
}

}  // namespace

Json fabric_data(const RecordedRun& run, std::size_t runs) {
  const Topology& topology = *run.scenario.topology;
  const TopologyConfig& config = run.scenario.machine.topology;
  const FabricLoads loads = fabric_loads(run, most_page_route_links / runs);
  std::vector<LinkLoad> links;
  const LinkPositions positions = choose_links(topology, loads, most_page_links / runs, links);
  Places places(topology, links);
  return {{"kind", layout_kind(config.kind)},
          {"dims", config.dims},
          {"places", places.data(config.kind)},
          {"links", links_data(topology, links, places)},
          {"linksInUse", loads.links.size()},
          {"isCounted", loads.are_counted},
          {"pairs", pairs_data(loads, positions)},
          {"notes", fabric_notes(run, loads, most_page_links / runs)}};
}

}  // namespace tryst
