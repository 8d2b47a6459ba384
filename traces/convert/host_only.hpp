#pragma once

#include <string_view>

#include "traces/model/trace.hpp"

namespace tryst::trace {

/// The trace for a `reader` that knows no GPUs, such as "OTF2". The CPUs do the GPUs' jobs, with a
/// remark. Throws an InputError if a buffer is on a GPU.
Trace on_hosts_only(Trace trace, std::string_view reader);

}  // namespace tryst::trace
