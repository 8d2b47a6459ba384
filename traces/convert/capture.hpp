#pragma once

#include <functional>

#include "collectives/planner.hpp"
#include "traces/model/trace.hpp"

namespace tryst::trace {

/// The trace of any workload: what its ranks did, and got, when `simulate` ran it. The
/// clock is as in a Header.
Trace capture(const Workload& workload, Rank ranks, Planner& planner,
              const std::function<void(const Workload&)>& simulate,
              const std::string& clock = Header().clock);

}  // namespace tryst::trace
