#pragma once

#include "workload/data_path.hpp"
#include "workload/pattern.hpp"

namespace tryst {

/// What `-p buffer` and `-p library` say. Throws an InputError with no location.
PathOptions path_options_in(const PatternParameters& parameters);

/// Leaves the fewest parameters that ask for `path`: none for the host.
void set_path(PatternParameters& parameters, DataPath path);

}  // namespace tryst
