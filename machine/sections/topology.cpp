#include <algorithm>

#include "machine/sections/sections.hpp"
#include "sim/error.hpp"

namespace tryst {

/// ["a", "b"], and then perhaps a rate and a latency: ["a", "b", "10GB/s", "5us"]. As text, which
/// suits --set: "a -> b @ 10GB/s @ 5us".
template <>
struct Codec<Cable> {
  static std::string kind() { return "link"; }

  static Cable read(const SettingValue& value) {
    const SettingValue::List parts = parts_of(value);
    if (parts.size() < 2 || parts.size() > 4) {
      throw InputError(R"(a link is two names, and perhaps a rate and a latency, as in )"
                       R"(["a", "b", "10GB/s", "5us"])");
    }
    Cable cable{parts[0].text(), parts[1].text()};
    if (parts.size() == 3 && is_time(parts[2].text())) {
      cable.latency = Codec<Time>::read(parts[2]);
      return cable;
    }
    if (parts.size() > 2) cable.bandwidth = Codec<Rate>::read(parts[2]);
    if (parts.size() > 3) cable.latency = Codec<Time>::read(parts[3]);
    return cable;
  }

  static SettingValue write(const Cable& cable) {
    SettingValue::List parts{{cable.from}, {cable.to}};
    if (cable.bandwidth) parts.push_back(Codec<Rate>::write(*cable.bandwidth));
    if (cable.latency) parts.push_back(Codec<Time>::write(*cable.latency));
    return {parts};
  }

 private:
  /// Every unit of a rate counts bytes or bits, and no unit of time has a B.
  static bool is_time(std::string_view text) {
    return text.ends_with('s') && text.find_first_of("Bb/") == std::string_view::npos;
  }

  static SettingValue::List parts_of(SettingValue value) {
    if (auto* text = std::get_if<std::string>(&value.content)) {
      if (const auto arrow = text->find("->"); arrow != std::string::npos)
        text->replace(arrow, 2, "@");
    }
    return value.items("@");
  }
};

namespace {

void declare_torus(ParameterTable& table, TopologyConfig& torus) {
  table.add("dims", torus.dims, "Torus: the size of each dimension, such as [4, 4, 4].")
      .at_least(1);
  table.add("unwrapped", torus.unwrapped, "Torus: the dimensions with no wrap-around, from 0.");
  table.add(
      "dimension_order", torus.dimension_order,
      "Torus: the order in which a route takes the dimensions. The last goes first unless set.");
}

void declare_groups(ParameterTable& table, TopologyConfig& dragonfly) {
  table.add("groups", dragonfly.groups, "Dragonflies and Aries: the number of groups.").at_least(1);
  table
      .add("links_per_group_pair", dragonfly.links_per_group_pair,
           "Dragonflies and Aries: global links between each two groups.")
      .at_least(1);
  table
      .add("nodes_per_group", dragonfly.nodes_per_group,
           "Dragonflies and Aries: the nodes in a group, if its routers are not all full.")
      .at_least(1);
}

void declare_aries(ParameterTable& table, TopologyConfig& aries) {
  table.add("chassis_per_group", aries.chassis_per_group, "Aries: chassis in a group.").at_least(1);
  table
      .add("routers_per_chassis", aries.routers_per_chassis,
           "Aries: routers in a chassis, each two joined by one link.")
      .at_least(1);
  table
      .add("links_per_chassis_pair", aries.links_per_chassis_pair,
           "Aries: links between the routers in the same slot of two chassis.")
      .at_least(1);
}

void declare_fat_tree(ParameterTable& table, TopologyConfig& tree) {
  table
      .add("children", tree.children,
           "Fat tree: for each level from the leaves up, the nodes or subtrees below a switch.")
      .at_least(1);
  table
      .add("parents", tree.parents,
           "Fat tree: for each level but the top, the switches that one is joined to above.")
      .at_least(1);
  table
      .add("links_per_parent", tree.links_per_parent,
           "Fat tree: for each level but the top, parallel links to a parent. One unless set.")
      .at_least(1);
}

void declare_graph(ParameterTable& table, FabricGraph& graph) {
  table.add("switches", graph.switches, "Graph: the names of the switches.");
  table.add("links", graph.cables,
            "Graph: the cables. A node has one NIC for each cable to it. Repeat an entry for "
            "parallel cables.");
}

}  // namespace

void declare_topology(ParameterTable& table, TopologyConfig& topology) {
  using enum TopologyKind;
  const auto for_kinds = [&](std::initializer_list<TopologyKind> kinds) {
    table.apply_next_if(std::ranges::count(kinds, topology.kind) > 0);
  };

  table.begin_section("topology");
  table.add("kind", topology.kind,
            {"star", "torus", "dragonfly", "dragonfly_plus", "aries", "fat_tree", "graph"},
            "How the switches are joined.");
  table
      .add("nodes", topology.nodes,
           "The number of nodes. Unless it is set, every place for a node is filled, and a star is "
           "as large as the job.")
      .at_least(1);

  for_kinds({torus});
  declare_torus(table, topology);
  for_kinds({dragonfly, dragonfly_plus, aries});
  declare_groups(table, topology);
  for_kinds({dragonfly, dragonfly_plus});
  table
      .add("routers_per_group", topology.routers_per_group,
           "Dragonfly: routers in a group, each two joined by one link. Dragonfly+: the leaves.")
      .at_least(1);
  for_kinds({dragonfly_plus});
  table
      .add("spines_per_group", topology.spines_per_group,
           "Dragonfly+: the switches that join a group's leaves and hold its global links.")
      .at_least(1);
  for_kinds({aries});
  declare_aries(table, topology);
  for_kinds({torus, dragonfly, dragonfly_plus, aries});
  table
      .add("nodes_per_router", topology.nodes_per_router,
           "Torus, dragonflies and Aries: the nodes on one router.")
      .at_least(1);
  for_kinds({fat_tree});
  declare_fat_tree(table, topology);
  for_kinds({graph});
  declare_graph(table, topology.graph);

  table.apply_next_if(true);
  table.add("hosts", topology.graph.hosts,
            "The names of the nodes, in order of number. A graph needs them.");
  table.add("host_list", topology.host_list,
            "Without `hosts`: the names by which `--allocation` and `--map` know the nodes, in "
            "order of number, as in `nid[001000-001127]`. Reports keep the numbers.");
  table.add("failed_links", topology.failed_links,
            "Cables that carry nothing, one for each entry.");
  table.add("slow_links", topology.slow_links,
            "Cables with a rate or a latency of their own, one for each entry.");
}

}  // namespace tryst
