#pragma once

#include "protocols/core/agent.hpp"
#include "protocols/core/message.hpp"
#include "protocols/core/request.hpp"
#include "workload/operation.hpp"

namespace tryst {

/// Picks the protocol for the send that `send` describes, and takes its first step. Returns the
/// request that it needs, or null if it is complete.
Request* start_send(Engine& engine, Agent& agent, const Request& send,
                    SendMode mode = SendMode::standard);

/// Takes the first step of `request.protocol`, as for RMA.
void start_protocol(Engine& engine, Agent& agent, const Request& request);

}  // namespace tryst
