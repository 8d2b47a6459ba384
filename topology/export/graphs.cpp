#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "topology/export/export.hpp"
#include "topology/network_config.hpp"

namespace tryst {
namespace {

/// Vertices are n0, n1... for nodes, and s0, s1... for switches.
std::string vertex_at_start(const Link& cable) {
  return fmt::format("{}{}", cable.kind == LinkClass::injection ? 'n' : 's', cable.from);
}

std::string dot_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

void add_graphml_data(pugi::xml_node element, const char* key, const std::string& text) {
  pugi::xml_node data = element.append_child("data");
  data.append_attribute("key") = key;
  data.text() = text.c_str();
}

void add_graphml_vertex(pugi::xml_node graph, const std::string& id, const char* kind,
                        const std::string& name) {
  pugi::xml_node node = graph.append_child("node");
  node.append_attribute("id") = id.c_str();
  add_graphml_data(node, "kind", kind);
  add_graphml_data(node, "name", name);
}

constexpr const char* graphml_head = R"(<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="latency" for="graph" attr.name="latency" attr.type="string"/>
  <key id="hop_latency" for="graph" attr.name="hop_latency" attr.type="string"/>
  <key id="kind" for="node" attr.name="kind" attr.type="string"/>
  <key id="name" for="node" attr.name="name" attr.type="string"/>
  <key id="bandwidth" for="edge" attr.name="bandwidth" attr.type="string"/>
  <key id="link_latency" for="edge" attr.name="latency" attr.type="string"/>
  <graph id="fabric" edgedefault="undirected"/>
</graphml>)";

}  // namespace

std::vector<Link> cables_of(const Topology& topology) {
  std::vector<Link> cables;
  for (LinkId id = 0; id < topology.link_ids(); ++id) {
    const auto link = topology.link(id);
    if (link && (topology.joins_switches(id) ? link->from < link->to
                                             : link->kind == LinkClass::injection)) {
      cables.push_back(*link);
    }
  }
  return cables;
}

ExportedFabric export_dot(const Topology& topology, const NetworkConfig& network) {
  std::string text =
      fmt::format("graph fabric {{\n  graph [latency=\"{}\", hop_latency=\"{}\"];\n",
                  to_exact_string(network.latency), to_exact_string(network.hop_latency));
  for (SwitchId at = 0; at < topology.switch_count(); ++at) {
    text += fmt::format("  s{} [label={}, shape=box];\n", at, dot_quoted(topology.switch_name(at)));
  }
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    text += fmt::format("  n{} [label={}];\n", node, dot_quoted(topology.node_name(node)));
  }
  for (const Link& cable : cables_of(topology)) {
    text += fmt::format(
        "  {} -- s{} [bandwidth=\"{}\"{}{}];\n", vertex_at_start(cable), cable.to,
        to_exact_string(bandwidth_of(cable, network)),
        cable.latency ? fmt::format(", latency=\"{}\"", to_exact_string(*cable.latency)) : "",
        cable.kind == LinkClass::global ? ", color=blue" : "");
  }
  return {text + "}\n"};
}

ExportedFabric export_graphml(const Topology& topology, const NetworkConfig& network) {
  pugi::xml_document document;
  document.load_string(graphml_head);
  pugi::xml_node graph = document.first_child().child("graph");
  add_graphml_data(graph, "latency", to_exact_string(network.latency));
  add_graphml_data(graph, "hop_latency", to_exact_string(network.hop_latency));
  for (SwitchId at = 0; at < topology.switch_count(); ++at) {
    add_graphml_vertex(graph, fmt::format("s{}", at), "switch", topology.switch_name(at));
  }
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    add_graphml_vertex(graph, fmt::format("n{}", node), "host", topology.node_name(node));
  }
  for (const Link& cable : cables_of(topology)) {
    pugi::xml_node edge = graph.append_child("edge");
    edge.append_attribute("source") = vertex_at_start(cable).c_str();
    edge.append_attribute("target") = fmt::format("s{}", cable.to).c_str();
    add_graphml_data(edge, "bandwidth", to_exact_string(bandwidth_of(cable, network)));
    if (cable.latency) add_graphml_data(edge, "link_latency", to_exact_string(*cable.latency));
  }
  std::ostringstream text;
  document.save(text, "  ");
  return {text.str()};
}

}  // namespace tryst
