#include "protocols/gpu/gpu_links.hpp"

#include <algorithm>

#include "sim/error.hpp"

namespace tryst {
namespace {

GpuLinks::Booking book(SerialResource& link, Rate rate, Bytes bytes, Time ready) {
  if (rate.is_unlimited()) return {ready, ready};
  const Time start = link.reserve(ready, bytes / rate);
  return {start, link.free_at()};
}

/// The bytes flow through both at once.
GpuLinks::Booking in_series(GpuLinks::Booking a, GpuLinks::Booking b) {
  return {std::max(a.start, b.start), std::max(a.end, b.end)};
}

}  // namespace

GpuLinks::GpuLinks(const SourceMap& source, const GpuConfig& config, const Directory& directory)
    : source_(source),
      config_(config),
      directory_(directory),
      nodes_(config.node.count > 0 ? directory.node_extent() : 0) {}

void GpuLinks::require_gpus(const Processor& processor) const {
  if (config_.node.count > 0) return;
  throw InputError(source_.where(processor.line),
                   "the call's buffer is on a GPU, but the machine has none: set gpu.per_node and "
                   "gpu.link_bandwidth, take a machine such as lumi-g, or give -p buffer=host");
}

GpuLinks::NodeLinks& GpuLinks::links_of(Rank rank) {
  NodeLinks& links = nodes_[directory_.node_of(rank)];
  if (links.to_host.empty()) {
    const std::size_t gpus = config_.node.count;
    links.between.resize(gpus * (config_.node.wiring == GpuWiring::pairwise ? gpus : 2));
    links.to_host = links.from_host = links.to_nic = std::vector<SerialResource>(gpus);
  }
  return links;
}

const std::vector<GpuId>& GpuLinks::route(GpuId from, GpuId to) {
  const GpuNode& node = config_.node;
  const std::size_t gpus = node.count;
  routes_.resize(gpus * gpus);
  std::vector<GpuId>* const routes = &routes_[from * gpus];
  if (routes[from].empty()) {
    std::vector<GpuId> reached{from};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const GpuId here = reached[next];
      for (GpuId there = 0; there < node.count; ++there) {
        if (there == from || !routes[there].empty() || node.links_between(here, there) == 0)
          continue;
        routes[there] = routes[here];
        routes[there].push_back(there);
        reached.push_back(there);
      }
    }
    routes[from] = {from};
  }
  return routes[to];
}

GpuLinks::Booking GpuLinks::between(Rank from, Rank to, Bytes bytes, Time ready, Rate most) {
  const GpuNode& node = config_.node;
  const Rate one_link = std::min(node.link_bandwidth, most);
  GpuId here = gpu_of(from);
  const GpuId last = gpu_of(to);
  if (here == last) return {ready, ready + bytes * 2 / config_.memory_bandwidth};
  std::vector<SerialResource>& links = links_of(from).between;
  if (node.wiring == GpuWiring::switched) {
    return in_series(book(links[here], one_link, bytes, ready),
                     book(links[node.count + last], one_link, bytes, ready));
  }
  if (node.wiring == GpuWiring::through_host || route(here, last).empty())
    return in_series(to_host(from, bytes, ready), from_host(to, bytes, ready));
  Booking whole{ready, ready};
  for (const GpuId next : route(here, last)) {
    const Rate rate(one_link.bytes_per_second() * node.links_between(here, next));
    whole = in_series(whole, book(links[here * node.count + next], rate, bytes, ready));
    here = next;
  }
  return whole;
}

GpuLinks::Booking GpuLinks::to_host(Rank rank, Bytes bytes, Time ready) {
  return book(links_of(rank).to_host[host_link_of(rank)], config_.host_bandwidth, bytes, ready);
}

GpuLinks::Booking GpuLinks::from_host(Rank rank, Bytes bytes, Time ready) {
  return book(links_of(rank).from_host[host_link_of(rank)], config_.host_bandwidth, bytes, ready);
}

Time GpuLinks::to_nic(Rank rank, Bytes bytes, Rate rate, Time ready) {
  const GpuNode& node = config_.node;
  if (rate >= node.nic_rate) return ready;
  const auto first = std::ranges::find(node.nic, node.nic_of(gpu_of(rank))) - node.nic.begin();
  const Booking read = book(links_of(rank).to_nic[first], rate, bytes, ready);
  return read.end - bytes / node.nic_rate;
}

}  // namespace tryst
