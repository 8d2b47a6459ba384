#pragma once

#include <cstdint>
#include <memory>

#include "sim/event_queue.hpp"
#include "topology/network/config.hpp"
#include "topology/network/network.hpp"
#include "topology/topology.hpp"

namespace tryst {

/// The model that `config` names. The topology and the events must outlive it. Throws InputError.
std::unique_ptr<Network> make_network(const Topology& topology, const NetworkConfig& config,
                                      EventQueue& events, std::uint64_t seed);

/// A link's own rate if it has one, and otherwise that of its class.
Rate bandwidth_of(const Link& link, const NetworkConfig& config);

}  // namespace tryst
