#pragma once

#include <cstdint>
#include <memory>

#include "topology/network/idle_network.hpp"

namespace tryst {

std::unique_ptr<Network> make_latency_model(IdleNetwork idle, EventQueue& events);

}  // namespace tryst
