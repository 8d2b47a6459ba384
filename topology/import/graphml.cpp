#include <map>
#include <set>

#include <fmt/core.h>

#include "sim/text.hpp"
#include "topology/import/xml.hpp"

namespace tryst::importers {
namespace {

class GraphmlReader {
 public:
  explicit GraphmlReader(const Source& source) : source_(&source), xml_(source) {
    for (const auto& found : xml_.all("key")) {
      const pugi::xml_node key = found.node();
      keys_.emplace(to_lower(key.attribute("attr.name").as_string(key.attribute("id").value())),
                    key);
    }
  }

  ImportedFabric read() {
    const auto graphs = xml_.all("graph");
    if (graphs.size() != 1) {
      throw InputError({source_->file},
                       fmt::format("it holds {} graphs, and must hold one", graphs.size()));
    }
    const pugi::xml_node graph = graphs.first().node();
    is_directed_ = equal_ignoring_case(graph.attribute("edgedefault").value(), "directed");
    xml_.within(graph, [&] {
      if (const auto text = data(graph, {"latency"}); !text.empty())
        fabric_.latency = parse_time(text);
      if (const auto text = data(graph, {"hop_latency"}); !text.empty())
        fabric_.hop_latency = parse_time(text);
    });
    for (const auto& node : xml_.all("node"))
      xml_.within(node.node(), [&] { add_vertex(node.node()); });
    for (const auto& edge : xml_.all("edge"))
      xml_.within(edge.node(), [&] { add_edge(edge.node()); });
    fabric_.knows_nics = !graph_.hosts.empty();
    if (graph_.hosts.empty()) give_each_switch_a_node();
    fabric_.topology.graph = std::move(graph_);
    return fabric_;
  }

 private:
  /// The element's value of the first of these attributes that it has, or that has a default.
  std::string data(pugi::xml_node element, std::initializer_list<const char*> attributes) const {
    for (const char* attribute : attributes) {
      const auto [first, last] = keys_.equal_range(attribute);
      for (auto entry = first; entry != last; ++entry) {
        const pugi::xml_node key = entry->second;
        const std::string_view scope = key.attribute("for").as_string("all");
        if (scope != "all" && scope != element.name()) continue;
        const pugi::xml_node given =
            element.find_child_by_attribute("key", key.attribute("id").value());
        const std::string_view text =
            trim((given.empty() ? key.child("default") : given).text().get());
        if (!text.empty()) return std::string(text);
      }
    }
    return "";
  }

  static bool is_host(const std::string& kind) {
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

  void add_vertex(pugi::xml_node node) {
    const std::string id = node.attribute("id").value();
    std::string name = data(node, {"name", "label"});
    if (name.empty()) name = id;
    if (!taken_.insert(name).second) name += "/" + id;
    if (!names_.emplace(id, name).second)
      throw InputError(fmt::format("the id \"{}\" is used twice", id));
    (is_host(to_lower(data(node, {"kind", "type", "role"}))) ? graph_.hosts : graph_.switches)
        .push_back(name);
  }

  const std::string& end_of(pugi::xml_node edge, const char* which) const {
    const std::string id = edge.attribute(which).value();
    if (const auto found = names_.find(id); found != names_.end()) return found->second;
    throw InputError(fmt::format("the edge's {}, \"{}\", is no node's id", which, id));
  }

  void add_edge(pugi::xml_node edge) {
    Cable cable{end_of(edge, "source"), end_of(edge, "target")};
    if (const auto rate = data(edge, {"bandwidth"}); !rate.empty())
      cable.bandwidth = parse_rate(rate);
    // Two opposite edges are the two directions of one cable.
    if (edge.attribute("directed").as_bool(is_directed_)) {
      if (const auto back = unpaired_.find({cable.to, cable.from, cable.bandwidth});
          back != unpaired_.end()) {
        unpaired_.erase(back);
        return;
      }
      unpaired_.emplace(cable.from, cable.to, cable.bandwidth);
    }
    graph_.cables.push_back(cable);
  }

  void give_each_switch_a_node() {
    for (const std::string& name : graph_.switches) {
      graph_.hosts.push_back("node at " + name);
      graph_.cables.push_back({graph_.hosts.back(), name});
    }
    fabric_.notes.emplace_back(
        R"(No vertex has the kind "host", so each became a switch with one node.)");
  }

  const Source* source_;
  XmlFile xml_;
  /// By attribute name.
  std::multimap<std::string, pugi::xml_node> keys_;
  /// By id.
  std::map<std::string, std::string> names_;
  std::set<std::string> taken_;
  bool is_directed_ = false;
  std::multiset<std::tuple<std::string, std::string, std::optional<Rate>>> unpaired_;
  FabricGraph graph_;
  ImportedFabric fabric_ = as_fabric({});
};

}  // namespace

ImportedFabric read_graphml(const Source& source) { return GraphmlReader(source).read(); }

}  // namespace tryst::importers
