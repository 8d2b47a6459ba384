#include "mapping/node_list.hpp"

#include <cctype>
#include <map>

#include <fmt/core.h>

#include "sim/error.hpp"
#include "sim/host_list.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// The names on one line, without a comment or Open MPI's "slots=4".
std::vector<std::string> names_on(std::string_view line) {
  line = trim(line.substr(0, std::min(line.find('#'), line.find("slots="))));
  if (line.empty()) return {};
  const bool only_numbers = line.find_first_not_of("0123456789-, ") == std::string_view::npos;
  return expand_host_list(only_numbers ? fmt::format("[{}]", line) : std::string(line));
}

}  // namespace

bool has_host_names(const Topology& topology) {
  return topology.node_name(0) != topology.fabric().Fabric::node_name(0);
}

NodeId NodeFinder::find(std::string_view name) {
  const NodeId count = topology_->node_count();
  if (!to_integer(name) && has_host_names(*topology_)) {
    if (by_name_.empty()) {
      for (NodeId node = 0; node < count; ++node)
        by_name_.emplace(topology_->node_name(node), node);
    }
    const auto found = by_name_.find(std::string(name));
    if (found == by_name_.end())
      throw InputError(fmt::format("the machine has no host \"{}\"", name));
    return found->second;
  }
  const bool is_host = !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0;
  const auto number =
      to_integer(is_host ? name.substr(name.find_last_not_of("0123456789") + 1) : name);
  if (!number) throw InputError(fmt::format("\"{}\" is not a node's number or name", name));
  if (is_host) {
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    if (stem_.empty()) stem_ = stem;
    if (stem != stem_) {
      throw InputError(fmt::format(
          "the machine file names no hosts, so it cannot tell where both {}N and {}N are; give "
          "node numbers, or import the fabric",
          stem_, stem));
    }
  }
  if (*number < 0 || *number >= count) {
    throw InputError(
        fmt::format("the machine has no node {}: its nodes are 0 to {}", name, count - 1));
  }
  return static_cast<NodeId>(*number);
}

Allocation parse_node_list(std::string_view text, const std::string& file,
                           const Topology& topology) {
  NodeFinder finder(topology);
  std::map<NodeId, std::string> listed;
  Allocation allocation;
  bool all_named = true;
  const std::vector<std::string_view> lines = split_lines(text);
  for (std::int64_t line = 0; line < std::ssize(lines); ++line) {
    try {
      for (const std::string& name : names_on(lines[line])) {
        const auto [entry, is_new] = listed.emplace(finder.find(name), name);
        if (entry->second != name) {
          throw InputError(
              fmt::format("{} and {} are both node {}", entry->second, name, entry->first));
        }
        if (!is_new) continue;
        allocation.nodes.push_back(entry->first);
        allocation.hosts.push_back(name);
        all_named = all_named && !to_integer(name);
      }
    } catch (const InputError& error) {
      throw InputError({file, lines.size() > 1 ? line + 1 : 0}, error.what());
    }
  }
  if (!all_named) allocation.hosts.clear();
  return allocation;
}

std::string format_node_list(std::span<const NodeId> nodes) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < nodes.size(); first = ++last) {
    while (last + 1 < nodes.size() && nodes[last + 1] == nodes[last] + 1) ++last;
    text += fmt::format("{}{}", first > 0 ? "," : "", nodes[first]);
    if (last > first) text += fmt::format("-{}", nodes[last]);
  }
  return text;
}

}  // namespace tryst
