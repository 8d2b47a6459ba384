#pragma once

#include "protocols/core/agent.hpp"
#include "protocols/core/message.hpp"
#include "protocols/core/request.hpp"
#include "workload/operation.hpp"

namespace tryst {

/// Picks the protocol for a send whose request is filled in, and takes its first step.
void start_send(Engine& engine, Agent& agent, Request& send, SendMode mode = SendMode::standard);

/// Takes the first step of `request.protocol`, as for RMA.
void start_protocol(Engine& engine, Agent& agent, Request& request);

}  // namespace tryst
