#include "validate/rigs/real_placement.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "validate/launch/launcher.hpp"

namespace tryst {
namespace {

std::string_view without_domain(std::string_view host) { return host.substr(0, host.find('.')); }

/// Empty if a host is not listed.
Placement seats_by_name(std::span<const Site> sites, std::span<const std::string> hosts) {
  std::map<std::string_view, NodeId> nodes;
  for (NodeId node = 0; node < std::ssize(hosts); ++node) {
    nodes.emplace(without_domain(hosts[node]), node);
  }
  Placement placement;
  for (const Site& site : sites) {
    const auto node = nodes.find(without_domain(site.host));
    if (node == nodes.end()) return {};
    placement.push_back({node->second});
  }
  return placement;
}

Placement seats_by_appearance(std::span<const Site> sites, const Placement& wanted) {
  std::vector<NodeId> nodes;
  std::set<NodeId> listed;
  const auto list = [&](NodeId node) {
    if (listed.insert(node).second) nodes.push_back(node);
  };
  for (const Seat seat : wanted) list(seat.node);
  for (NodeId node = 0; nodes.size() < sites.size(); ++node) list(node);

  Placement placement;
  for (const Locality& locality : localities_of(sites)) placement.push_back({nodes[locality.node]});
  return placement;
}

}  // namespace

Placement real_placement(std::span<const Site> sites, std::span<const std::string> hosts,
                         const WantedPlacement& wanted) {
  Placement placement = seats_by_name(sites, hosts);
  if (placement.empty()) placement = seats_by_appearance(sites, wanted.placement);
  renumber_slots(placement);

  const std::int32_t fullest = most_ranks_on_a_node(placement);
  if (wanted.insists_on_ranks_per_node && fullest != most_ranks_on_a_node(wanted.placement)) {
    throw InputError(
        {"--ppn"},
        fmt::format("it asks for {} on a node, but the launcher placed {}; with Slurm, use '{}'",
                    counted(most_ranks_on_a_node(wanted.placement), "rank"), fullest,
                    srun_launcher));
  }
  const auto [real, asked] =
      std::ranges::mismatch(placement, wanted.placement, {}, &Seat::node, &Seat::node);
  if (wanted.insists_on_mapping && real != placement.end()) {
    const auto rank = real - placement.begin();
    throw InputError({"--map"},
                     fmt::format("it puts rank {} on node {}, but the launcher put it on "
                                 "{}, which is node {}",
                                 rank, asked->node, sites[rank].host, real->node));
  }
  return placement;
}

}  // namespace tryst
