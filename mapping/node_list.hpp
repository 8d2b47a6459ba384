#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "mapping/allocation.hpp"

namespace tryst {

/// Finds nodes by number or by host name. Where the machine file names no hosts, the number that
/// ends a name is the node's.
class NodeFinder {
 public:
  explicit NodeFinder(const Topology& topology) : topology_(&topology) {}

  /// Throws an InputError with no location.
  NodeId find(std::string_view name);

 private:
  const Topology* topology_;
  std::unordered_map<std::string, NodeId> by_name_;
  /// What comes before the number in the names so far, where the machine has none.
  std::string stem_;
};

/// Whether the machine file gives the nodes' host names.
bool has_host_names(const Topology& topology);

/// Reads "0-7,16", "nid[0010-0017]" or a host file, whose repeated hosts count once. Throws
/// InputError, naming `file`.
Allocation parse_node_list(std::string_view text, const std::string& file,
                           const Topology& topology);

/// "0-7,16"
std::string format_node_list(std::span<const NodeId> nodes);

}  // namespace tryst
