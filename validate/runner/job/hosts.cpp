#include "runner/job/hosts.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst {

HostRanks ranks_by_host(std::span<const Site> sites) {
  HostRanks hosts;
  Rank rank = 0;
  for (const Locality& at : localities_of(sites)) {
    if (at.node == std::ssize(hosts)) hosts.emplace_back();
    hosts[at.node].push_back(rank++);
  }
  return hosts;
}

std::vector<Rank> processes_for(std::span<const std::int32_t> hosts, std::span<const Site> sites) {
  const HostRanks launched = ranks_by_host(sites);
  std::vector<std::size_t> taken(launched.size());
  std::vector<Rank> processes;
  for (const std::int32_t host : hosts) {
    if (host >= std::ssize(launched)) {
      throw InputError(fmt::format("the mapping needs {}, and the launcher gave {}",
                                   counted(std::ranges::max(hosts) + 1, "host"), launched.size()));
    }
    if (taken[host] == launched[host].size()) {
      throw InputError(fmt::format("the mapping puts {} on {}, and the launcher gave it {}",
                                   counted(std::ranges::count(hosts, host), "rank"),
                                   sites[launched[host].front()].host, taken[host]));
    }
    processes.push_back(launched[host][taken[host]++]);
  }
  return processes;
}

}  // namespace tryst
