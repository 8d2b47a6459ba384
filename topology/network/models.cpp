#include "topology/network/models.hpp"

#include "topology/network/each_model.hpp"

namespace tryst {

std::unique_ptr<Network> make_network(const Topology& topology, const NetworkConfig& config,
                                      EventQueue& events, std::uint64_t /*seed*/) {
  return make_latency_model(IdleNetwork(topology, config), events);
}

}  // namespace tryst
