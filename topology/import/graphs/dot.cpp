#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "topology/import/graphs/dot_tokens.hpp"
#include "topology/import/graphs/drawn_graph.hpp"

namespace tryst::importers {
namespace {

/// These say how to draw, so nothing is lost without them.
constexpr auto drawing_attributes = std::to_array<std::string_view>(
    {"bb", "color", "fillcolor", "fontcolor", "fontname", "fontsize", "height", "layout", "lp",
     "overlap", "penwidth", "pos", "rank", "rankdir", "shape", "splines", "style", "width"});

class DotReader {
 public:
  explicit DotReader(const Source& source) : source_(&source), tokens_(source.text) {}

  ImportedFabric read() {
    try {
      read_graph();
    } catch (const InputError& error) {
      throw InputError(source_->at_offset(tokens_.offset()), error.what());
    }
    return fabric_of(drawn_, *source_);
  }

 private:
  using Ids = std::set<std::string_view>;

  struct Defaults {
    GraphAttributes node;
    GraphAttributes edge;
    int depth = 0;
  };

  void read_graph() {
    is_strict_ = tokens_.take("strict");
    is_directed_ = tokens_.take("digraph");
    if (!is_directed_) tokens_.expect("graph");
    const bool is_own = !tokens_.sees("{") && tokens_.take_id() == "fabric";
    read_block({});
    if (!tokens_.is_at_end())
      throw InputError("the file goes on after its graph, and must hold one");
    if (is_own && std::ranges::all_of(drawn_.vertices, is_as_exported)) {
      for (auto& [offset, id, attributes] : drawn_.vertices)
        attributes.kind = id[0] == 'n' ? "host" : "switch";
    }
  }

  /// Tryst's own file calls its hosts n0, n1... and its switches s0, s1...
  static bool is_as_exported(const DrawnGraph::Vertex& vertex) {
    const std::string_view id = vertex.id;
    return vertex.attributes.kind.empty() && (id.starts_with('n') || id.starts_with('s')) &&
           to_integer(id.substr(1));
  }

  /// Returns the vertices that the block names.
  Ids read_block(Defaults defaults) {
    constexpr int deepest = 32;
    if (++defaults.depth > deepest)
      throw InputError(fmt::format("subgraphs are more than {} deep", deepest));
    Ids named;
    tokens_.expect("{");
    while (!tokens_.take("}")) {
      if (!tokens_.take(";")) read_statement(defaults, named);
    }
    return named;
  }

  void read_statement(Defaults& defaults, Ids& named) {
    if (tokens_.take("node")) {
      read_attributes(GraphElement::node, defaults.node);
    } else if (tokens_.take("edge")) {
      read_attributes(GraphElement::edge, defaults.edge);
    } else if (tokens_.take("graph")) {
      read_attributes(GraphElement::graph, attributes_at(defaults.depth));
    } else if (sees_subgraph()) {
      read_edges(read_end(defaults), defaults, named);
    } else {
      const std::string_view id = tokens_.take_id();
      if (tokens_.take("=")) {
        set(GraphElement::graph, id, tokens_.take_id(), attributes_at(defaults.depth));
        return;
      }
      const std::size_t vertex = vertex_of(id, defaults);
      read_attributes(GraphElement::node, drawn_.vertices[vertex].attributes);
      read_edges({id}, defaults, named);
    }
  }

  GraphAttributes& attributes_at(int depth) {
    if (depth > 1) drawn_.unused.insert("those of subgraphs");
    return depth > 1 ? of_subgraphs_ : drawn_.attributes;
  }

  bool sees_subgraph() const { return tokens_.sees("subgraph") || tokens_.sees("{"); }

  /// A vertex or a subgraph.
  Ids read_end(const Defaults& defaults) {
    if (!sees_subgraph()) return {drawn_.vertices[vertex_of(tokens_.take_id(), defaults)].id};
    if (tokens_.take("subgraph") && !tokens_.sees("{")) tokens_.take_id();
    return read_block(defaults);
  }

  /// Also passes the port that may follow the id.
  std::size_t vertex_of(std::string_view id, const Defaults& defaults) {
    const auto [entry, is_new] = vertices_.emplace(id, drawn_.vertices.size());
    if (is_new) drawn_.vertices.push_back({tokens_.offset(), id, defaults.node});
    while (tokens_.take(":")) tokens_.take_id();
    return entry->second;
  }

  void read_edges(Ids first, const Defaults& defaults, Ids& named) {
    const std::size_t offset = tokens_.offset();
    std::vector<Ids> chain{std::move(first)};
    while (tokens_.take(is_directed_ ? "->" : "--")) chain.push_back(read_end(defaults));
    GraphAttributes attributes = defaults.edge;
    read_attributes(GraphElement::edge, attributes);
    for (const Ids& ids : chain) named.insert(ids.begin(), ids.end());
    for (std::size_t i = 1; i < chain.size(); ++i) {
      edges_seen_ += chain[i - 1].size() * chain[i].size();
      if (edges_seen_ > most_cables)
        throw InputError(fmt::format("the graph has more than {} edges", most_cables));
      for (const std::string_view from : chain[i - 1]) {
        for (const std::string_view to : chain[i])
          add_edge({offset, from, to, is_directed_, attributes});
      }
    }
  }

  /// In a strict graph, an edge that is named again is the same edge.
  void add_edge(DrawnGraph::Edge edge) {
    if (is_strict_) {
      std::pair ends(edge.from, edge.to);
      if (!is_directed_ && edge.to < edge.from) std::swap(ends.first, ends.second);
      if (const auto [entry, is_new] = strict_edges_.emplace(ends, drawn_.edges.size()); !is_new) {
        edge.attributes.fall_back_on(drawn_.edges[entry->second].attributes);
        drawn_.edges[entry->second] = edge;
        return;
      }
    }
    drawn_.edges.push_back(edge);
  }

  void read_attributes(GraphElement element, GraphAttributes& attributes) {
    GraphAttributes given;
    while (tokens_.take("[")) {
      while (!tokens_.take("]")) {
        const std::string_view name = tokens_.take_id();
        tokens_.expect("=");
        set(element, name, tokens_.take_id(), given);
        if (!tokens_.take(",")) tokens_.take(";");
      }
    }
    given.fall_back_on(attributes);
    attributes = given;
  }

  void set(GraphElement element, std::string_view name, std::string_view value,
           GraphAttributes& into) {
    // The label \N stands for the id.
    if (std::ranges::count(drawing_attributes, name) == 0 && value != "\\N")
      drawn_.set(element, name, value, into);
  }

  const Source* source_;
  DotTokens tokens_;
  bool is_strict_ = false;
  bool is_directed_ = false;
  std::size_t edges_seen_ = 0;
  /// These two hold positions in `drawn_`.
  std::map<std::string_view, std::size_t> vertices_;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> strict_edges_;
  GraphAttributes of_subgraphs_;
  DrawnGraph drawn_;
};

}  // namespace

bool is_dot(std::string_view text) {
  DotTokens tokens(text);
  tokens.take("strict");
  return (tokens.take("graph") || tokens.take("digraph")) &&
         text.find('{') != std::string_view::npos;
}

ImportedFabric read_dot(const Source& source) { return DotReader(source).read(); }

}  // namespace tryst::importers
