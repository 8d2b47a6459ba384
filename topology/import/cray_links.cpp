#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/formats/host_list.hpp"
#include "sim/text.hpp"
#include "topology/import/readers.hpp"

// The output of `rtr --interconnect` on a Cray XC has a line for each port of each router:
//     c0-0c0s0a0l00(0:0:0) green -> c0-0c0s6a0l10(0:0:6)
namespace tryst::importers {
namespace {

/// Group, chassis and slot.
using AriesPlace = std::array<std::int64_t, 3>;

constexpr std::int64_t processor_ports_per_node = 2;

struct AriesRouter {
  std::string name;
  std::int64_t processor_ports = 0;
  /// How many links go to each other router.
  std::map<AriesPlace, std::int64_t> links;
};

using AriesDump = std::map<AriesPlace, AriesRouter>;

AriesPlace place_of(std::string_view port) {
  const auto parts = split_words(port, "(:)");
  AriesPlace place{};
  for (std::size_t i = 0; i < place.size(); ++i) {
    const auto number =
        parts.size() == 4 && port.ends_with(')') ? to_integer(parts[i + 1]) : std::nullopt;
    if (!number)
      throw InputError(fmt::format("\"{}\" is not a port such as c0-0c0s6a0l10(0:0:6)", port));
    place[i] = *number;
  }
  return place;
}

void add_port(AriesDump& dump, const std::vector<std::string_view>& words) {
  if (words.size() != 4 || words[2] != "->") throw InputError("expected PORT COLOUR -> PORT");
  AriesRouter& router = dump[place_of(words[0])];
  router.name = words[0].substr(0, words[0].find_first_of("lL("));
  if (equal_ignoring_case(words[3], "processor")) {
    ++router.processor_ports;
  } else if (!equal_ignoring_case(words[3], "unused")) {
    ++router.links[place_of(words[3])];
  }
}

AriesDump parse_aries_dump(const Source& source) {
  AriesDump dump;
  std::int64_t line = 0;
  for (const std::string_view text : split_lines(source.text)) {
    ++line;
    const auto words = split_words(text.substr(0, text.find('#')));
    const bool is_title = dump.empty() && text.find("->") == std::string_view::npos;
    if (!words.empty() && !is_title) located(source.at(line), [&] { add_port(dump, words); });
  }
  for (const auto& [place, router] : dump) {
    for (const auto& [peer, count] : router.links) {
      const auto back = dump.find(peer);
      if (back != dump.end() && back->second.links.contains(place) &&
          back->second.links.at(place) == count)
        continue;
      throw InputError(
          {source.file},
          fmt::format("{} has links to ({}) that are not listed from there; is the file cut short?",
                      router.name, fmt::join(peer, ":")));
    }
  }
  if (dump.empty()) throw InputError({source.file}, "it lists no ports");
  return dump;
}

FabricGraph graph_of(const AriesDump& dump) {
  FabricGraph graph;
  for (const auto& [place, router] : dump) {
    graph.switches.push_back(router.name);
    const std::string blade = router.name.substr(0, router.name.find_last_of("aA"));
    for (std::int64_t node = 0; node < router.processor_ports / processor_ports_per_node; ++node) {
      graph.hosts.push_back(fmt::format("{}n{}", blade, node));
      graph.cables.push_back({graph.hosts.back(), router.name});
    }
    for (const auto& [peer, count] : router.links) {
      if (place < peer)
        graph.cables.insert(graph.cables.end(), count, {router.name, dump.at(peer).name});
    }
  }
  return graph;
}

/// The Aries that has the same links within each group, and as many between each two groups.
std::optional<TopologyConfig> regular_aries(const AriesDump& dump) {
  std::array<std::set<std::int64_t>, 3> places;
  std::set<std::int64_t> processor_ports;
  std::multiset<std::int64_t> green;
  std::multiset<std::int64_t> black;
  std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t> blue_by_pair;
  for (const auto& [place, router] : dump) {
    for (std::size_t i = 0; i < place.size(); ++i) places[i].insert(place[i]);
    processor_ports.insert(router.processor_ports);
    for (const auto& [peer, count] : router.links) {
      if (peer[0] != place[0]) {
        blue_by_pair[{place[0], peer[0]}] += count;
      } else if ((peer[1] == place[1]) == (peer[2] == place[2])) {
        return std::nullopt;
      } else {
        (peer[1] == place[1] ? green : black).insert(count);
      }
    }
  }
  std::multiset<std::int64_t> blue;
  for (const auto& [pair, count] : blue_by_pair) blue.insert(count);

  const auto each_of = [](const auto& counts) { return counts.empty() ? 1 : *counts.begin(); };
  const TopologyConfig aries{
      .kind = TopologyKind::aries,
      .nodes_per_router = each_of(processor_ports) / processor_ports_per_node,
      .groups = std::ssize(places[0]),
      .links_per_group_pair = each_of(blue),
      .chassis_per_group = std::ssize(places[1]),
      .routers_per_chassis = std::ssize(places[2]),
      .links_per_chassis_pair = each_of(black)};
  const std::int64_t routers = aries.groups * aries.chassis_per_group * aries.routers_per_chassis;
  const auto all_are = [](const auto& counts, std::int64_t each, std::int64_t expected) {
    return std::ssize(counts) == expected && std::ranges::count(counts, each) == expected;
  };
  const bool is_regular =
      std::ssize(dump) == routers && processor_ports.size() == 1 &&
      all_are(green, 1, routers * (aries.routers_per_chassis - 1)) &&
      all_are(black, aries.links_per_chassis_pair, routers * (aries.chassis_per_group - 1)) &&
      all_are(blue, aries.links_per_group_pair, aries.groups * (aries.groups - 1));
  return is_regular ? std::optional(aries) : std::nullopt;
}

}  // namespace

ImportedFabric read_cray_links(const Source& source) {
  const AriesDump dump = parse_aries_dump(source);
  FabricGraph graph = graph_of(dump);
  if (auto aries = source.options.as_graph ? std::nullopt : regular_aries(dump)) {
    aries->host_list = format_host_list(graph.hosts);
    return {
        .topology = *aries,
        .knows_nics = true,
        .notes = {
            "The wiring is a regular Aries, so its global links are dealt evenly over the routers; "
            "--as-graph keeps each where it is."}};
  }
  ImportedFabric fabric = as_fabric(std::move(graph));
  fabric.knows_nics = true;
  return fabric;
}

}  // namespace tryst::importers
