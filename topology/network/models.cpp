#include "topology/network/models.hpp"

#include "topology/network/each_model.hpp"

namespace tryst {

std::unique_ptr<Network> make_network(const Topology& topology, const NetworkConfig& config,
                                      EventQueue& events, std::uint64_t seed) {
  IdleNetwork idle(topology, config);
  if (config.model == NetworkModel::latency) return make_latency_model(std::move(idle), events);
  if (config.model == NetworkModel::flow) return make_flow_model(std::move(idle), events, seed);
  return make_packet_model(std::move(idle), events, seed);
}

}  // namespace tryst
