#pragma once

#include "protocols/core/ids.hpp"
#include "workload/rank.hpp"

// In a large job every event finds its rank out of the cache. These ask for what an event will
// touch while earlier events run; each stage follows the pointers that the one before has fetched.
namespace tryst {

void look_ahead_to_rank(Engine& engine, Rank rank, int stage);
void look_ahead_to_arrival(Engine& engine, MessageId id, int stage);

}  // namespace tryst
