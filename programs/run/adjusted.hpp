#pragma once

#include "traces/replay/replay.hpp"

namespace tryst::live {

/// The same workload with the options of a replay. It gets its batches back as it made them, so a
/// trace that is taken of it has none of the options.
Workload adjusted(Workload workload, const trace::ReplayOptions& options);

}  // namespace tryst::live
