#include <array>
#include <map>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "topology/import/graphs/drawn_graph.hpp"
#include "topology/import/xml.hpp"

namespace tryst::importers {
namespace {

class GraphmlReader {
 public:
  explicit GraphmlReader(const Source& source) : source_(&source), xml_(source) {}

  ImportedFabric read() {
    const auto graphs = xml_.all("graph");
    if (graphs.size() != 1) {
      throw InputError({source_->file},
                       fmt::format("it holds {} graphs, and must hold one", graphs.size()));
    }
    for (const auto& found : xml_.all("hyperedge")) {
      xml_.within(found.node(),
                  [] { throw InputError("a cable has two ends, so a hyperedge cannot be one"); });
    }
    for (const auto& key : xml_.all("key")) declare(key.node());

    const pugi::xml_node graph = graphs.first().node();
    const bool is_directed =
        equal_ignoring_case(graph.attribute("edgedefault").value(), "directed");
    drawn_.offset = offset_of(graph);
    drawn_.attributes = attributes_of(graph, GraphElement::graph);
    for (const auto& found : xml_.all("node")) {
      const pugi::xml_node node = found.node();
      drawn_.vertices.push_back(
          {offset_of(node), node.attribute("id").value(), attributes_of(node, GraphElement::node)});
    }
    for (const auto& found : xml_.all("edge")) {
      const pugi::xml_node edge = found.node();
      drawn_.edges.push_back({offset_of(edge), edge.attribute("source").value(),
                              edge.attribute("target").value(),
                              edge.attribute("directed").as_bool(is_directed),
                              attributes_of(edge, GraphElement::edge)});
    }
    return fabric_of(drawn_, *source_);
  }

 private:
  static std::size_t offset_of(pugi::xml_node element) { return element.offset_debug(); }

  GraphAttributes& defaults_of(GraphElement element) {
    return defaults_[static_cast<std::size_t>(element)];
  }

  void declare(pugi::xml_node key) {
    const std::string_view name = key.attribute("attr.name").as_string(key.attribute("id").value());
    names_[key.attribute("id").value()] = name;
    const std::string_view scope = key.attribute("for").as_string("all");
    // A default for all is meant for the elements that can have it, and a latency for the edges.
    const bool is_of_edges =
        equal_ignoring_case(name, "latency") || equal_ignoring_case(name, "bandwidth");
    GraphElement element = GraphElement::node;
    if (scope == "edge" || (scope == "all" && is_of_edges)) element = GraphElement::edge;
    if (scope == "graph" || equal_ignoring_case(name, "hop_latency")) element = GraphElement::graph;
    for (const pugi::xml_node child : key) {
      if (local_name(child) == "default")
        drawn_.set(element, name, child.text().get(), defaults_of(element));
    }
  }

  GraphAttributes attributes_of(pugi::xml_node owner, GraphElement element) {
    GraphAttributes attributes;
    for (const pugi::xml_node data : owner) {
      if (local_name(data) != "data") continue;
      const std::string_view key = data.attribute("key").value();
      drawn_.set(element, names_.emplace(key, key).first->second, data.text().get(), attributes);
    }
    attributes.fall_back_on(defaults_of(element));
    return attributes;
  }

  const Source* source_;
  XmlFile xml_;
  /// Of the attributes, by the ids of their keys.
  std::map<std::string_view, std::string_view> names_;
  std::array<GraphAttributes, 3> defaults_;
  DrawnGraph drawn_;
};

}  // namespace

ImportedFabric read_graphml(const Source& source) { return GraphmlReader(source).read(); }

}  // namespace tryst::importers
