#pragma once

#include <map>
#include <string>
#include <string_view>

#include "study/machine/machine.hpp"

namespace tryst {

/// Variables as a job script would export them, by name.
using Environment = std::map<std::string, std::string, std::less<>>;

/// Changes the machine as the variables would change its MPI library, and adds what each did to
/// `machine.environment`. Throws InputError for an unknown variable or a bad value.
void apply_environment(Machine& machine, const Environment& environment);

}  // namespace tryst
