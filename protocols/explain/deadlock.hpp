#pragma once

#include <functional>
#include <string>

#include "protocols/core/strand.hpp"
#include "workload/operation.hpp"

namespace tryst {

/// The chain of ranks that wait for each other, with each one's call and what it waits for.
/// `operation_of` gives the call that a strand is in.
std::string describe_deadlock(Engine& engine,
                              const std::function<const Operation*(const Strand&)>& operation_of);

}  // namespace tryst
