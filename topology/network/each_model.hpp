#pragma once

#include <cstdint>
#include <memory>

#include "topology/network/idle_network.hpp"

namespace tryst {

std::unique_ptr<Network> make_latency_model(IdleNetwork idle, EventQueue& events);
std::unique_ptr<Network> make_flow_model(IdleNetwork idle, EventQueue& events, std::uint64_t seed);
std::unique_ptr<Network> make_packet_model(IdleNetwork idle, EventQueue& events,
                                           std::uint64_t seed);

}  // namespace tryst
