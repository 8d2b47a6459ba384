#include "machine/sections/trust.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <tuple>
#include <utility>

namespace tryst {
namespace {

using JobKind = std::tuple<std::string, bool, bool, std::string>;

JobKind job_kind(std::string_view work, std::int64_t nodes, std::int64_t ranks_per_node,
                 const std::string& bind) {
  if (work.ends_with(".lua")) work.remove_suffix(4);
  return {std::string(work), nodes > 1, nodes > 1 && ranks_per_node > 1,
          binding_kind(bind, ranks_per_node)};
}

/// To the tenth of a per cent that a file keeps.
double as_stored(double fraction) { return std::round(fraction * 1000) / 1000; }

}  // namespace

std::string binding_kind(const std::string& bind, std::int64_t ranks_per_node) {
  return ranks_per_node > 1 && (bind == "numa" || bind == "sockets") ? bind : "cores";
}

std::vector<Check> checks_from(std::span<const HeldOutCase> cases) {
  std::map<JobKind, std::vector<HeldOutCase>> groups;
  for (const HeldOutCase& item : cases)
    groups[job_kind(item.work, item.nodes, item.ranks_per_node, item.bind)].push_back(item);

  std::vector<Check> checks;
  checks.reserve(groups.size());
  for (auto& [kind, group] : groups) {
    std::ranges::sort(group, {}, [](const HeldOutCase& item) { return std::abs(item.error); });
    const auto size_at = [&items = group](std::size_t i) { return std::abs(items[i].error); };
    const double median = std::midpoint(size_at((group.size() - 1) / 2), size_at(group.size() / 2));
    const HeldOutCase largest = std::ranges::max(group, {}, [](const HeldOutCase& item) {
      return std::pair(item.nodes * item.ranks_per_node, item.nodes);
    });
    checks.push_back({std::get<0>(kind), std::ssize(group), largest.nodes, largest.ranks_per_node,
                      as_stored(median), as_stored(size_at(group.size() - 1)), std::get<3>(kind)});
  }
  return checks;
}

bool are_alike(const Check& a, const Check& b) {
  return job_kind(a.work, a.nodes, a.ranks_per_node, a.bind) ==
         job_kind(b.work, b.nodes, b.ranks_per_node, b.bind);
}

}  // namespace tryst
