#include "topology/import/graphs/drawn_graph.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text.hpp"
#include "topology/import/wiring.hpp"

namespace tryst::importers {
namespace {

bool is_host_kind(const std::string& kind) {
  const std::vector<std::string_view> hosts{"host",   "node",     "compute",
                                            "server", "endpoint", "terminal"};
  std::vector<std::string_view> kinds{"switch", "router", "leaf",       "spine",
                                      "core",   "edge",   "aggregation"};
  kinds.insert(kinds.end(), hosts.begin(), hosts.end());
  if (!kind.empty() && std::ranges::count(kinds, kind) == 0) {
    throw InputError(fmt::format(R"(the kind "{}" is neither "host" nor "switch")", kind));
  }
  return std::ranges::count(hosts, kind) > 0;
}

template <class Value>
std::optional<Value> if_given(std::string_view text, Value (*parse)(std::string_view)) {
  return text.empty() ? std::nullopt : std::optional(parse(text));
}

class DrawnFabric {
 public:
  explicit DrawnFabric(const Source& source) : source_(&source) {}

  ImportedFabric build(const DrawnGraph& drawn) {
    source_->within(drawn.offset, [&] {
      fabric_.latency = if_given(drawn.attributes.latency, parse_time);
      fabric_.hop_latency = if_given(drawn.attributes.hop_latency, parse_time);
    });
    for (const auto& vertex : drawn.vertices)
      source_->within(vertex.offset, [&] { add_vertex(vertex); });
    for (const auto& edge : drawn.edges) source_->within(edge.offset, [&] { add_edge(edge); });
    check_unpaired_edges();
    fabric_.knows_nics = !hosts_.empty();
    if (hosts_.empty()) give_each_switch_a_node();
    give_own_switches(fabric_, routing_hosts_);
    if (!drawn.unused.empty()) {
      fabric_.notes.push_back(
          fmt::format("These attributes are not used: {}.", fmt::join(drawn.unused, ", ")));
    }
    return std::move(fabric_);
  }

 private:
  using Direction = std::tuple<std::string, std::string, std::optional<Rate>, std::optional<Time>>;

  FabricGraph& graph() { return fabric_.topology.graph; }

  void add_vertex(const DrawnGraph::Vertex& vertex) {
    std::string name(vertex.attributes.name.empty() ? vertex.id : vertex.attributes.name);
    if (!taken_.insert(name).second) name += fmt::format("/{}", vertex.id);
    if (!names_.emplace(vertex.id, name).second) {
      throw InputError(fmt::format("the id \"{}\" is used twice", vertex.id));
    }
    const bool is_host = is_host_kind(to_lower(vertex.attributes.kind));
    (is_host ? graph().hosts : graph().switches).push_back(name);
    if (is_host) hosts_.insert(name);
  }

  const std::string& end_of(std::string_view id, std::string_view which) const {
    if (const auto found = names_.find(id); found != names_.end()) return found->second;
    throw InputError(fmt::format("the edge's {}, \"{}\", is no node's id", which, id));
  }

  void add_edge(const DrawnGraph::Edge& edge) {
    const Cable cable{end_of(edge.from, "source"), end_of(edge.to, "target"),
                      if_given(edge.attributes.bandwidth, parse_rate),
                      if_given(edge.attributes.latency, parse_time)};
    if (cable.from == cable.to)
      throw InputError(fmt::format("this edge joins {} to itself", cable.from));
    if (hosts_.contains(cable.from) && hosts_.contains(cable.to))
      routing_hosts_.insert({cable.from, cable.to});
    // Two opposite edges are the two directions of one cable.
    if (edge.is_directed) {
      const auto back = unpaired_.find({cable.to, cable.from, cable.bandwidth, cable.latency});
      if (back != unpaired_.end()) {
        unpaired_.erase(back);
        return;
      }
      unpaired_.emplace(Direction{cable.from, cable.to, cable.bandwidth, cable.latency},
                        edge.offset);
    }
    graph().cables.push_back(cable);
  }

  void check_unpaired_edges() {
    for (const auto& [direction, offset] : unpaired_) {
      const auto& [from, to, bandwidth, latency] = direction;
      const auto back = unpaired_.lower_bound({to, from, std::nullopt, std::nullopt});
      if (back == unpaired_.end() || get<0>(back->first) != to || get<1>(back->first) != from)
        continue;
      throw InputError(source_->at_offset(offset),
                       fmt::format("the two directions between {} and {} differ, but a cable has "
                                   "one rate and one latency",
                                   from, to));
    }
    if (unpaired_.empty()) return;
    fabric_.notes.push_back(fmt::format(
        "A cable carries both ways, also that of a directed edge with no opposite ({}).",
        counted(std::ssize(unpaired_), "edge")));
  }

  void give_each_switch_a_node() {
    for (const std::string& name : graph().switches) {
      graph().hosts.push_back("node at " + name);
      graph().cables.push_back({graph().hosts.back(), name});
    }
    fabric_.notes.emplace_back(
        R"(No vertex has the kind "host", so each became a switch with one node.)");
  }

  const Source* source_;
  /// By id.
  std::map<std::string_view, std::string> names_;
  std::set<std::string> taken_;
  std::set<std::string> hosts_;
  std::set<std::string> routing_hosts_;
  /// With their offsets.
  std::multimap<Direction, std::size_t> unpaired_;
  ImportedFabric fabric_ = as_fabric({});
};

}  // namespace

void DrawnGraph::set(GraphElement element, std::string_view attribute, std::string_view value,
                     GraphAttributes& into) {
  using enum GraphElement;
  const std::string name = to_lower(attribute);
  value = trim(value);
  if (value.empty()) return;
  if (element == node && (name == "kind" || name == "type" || name == "role")) {
    if (name == "kind" || into.kind.empty()) into.kind = value;
  } else if (element == node && (name == "name" || name == "label")) {
    if (name == "name" || into.name.empty()) into.name = value;
  } else if (element == edge && name == "bandwidth") {
    into.bandwidth = value;
  } else if (element != node && name == "latency") {
    into.latency = value;
  } else if (element == graph && name == "hop_latency") {
    into.hop_latency = value;
  } else {
    unused.insert(
        fmt::format("{} {}", std::array{"graph", "node", "edge"}[static_cast<std::size_t>(element)],
                    attribute));
  }
}

void GraphAttributes::fall_back_on(const GraphAttributes& defaults) {
  for (const auto field :
       {&GraphAttributes::kind, &GraphAttributes::name, &GraphAttributes::bandwidth,
        &GraphAttributes::latency, &GraphAttributes::hop_latency}) {
    if ((this->*field).empty()) this->*field = defaults.*field;
  }
}

ImportedFabric fabric_of(const DrawnGraph& drawn, const Source& source) {
  return DrawnFabric(source).build(drawn);
}

}  // namespace tryst::importers
