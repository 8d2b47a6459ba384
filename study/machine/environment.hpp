#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "study/machine/machine.hpp"

namespace tryst {

/// Variables as a job script would export them, by name.
using Environment = std::map<std::string, std::string, std::less<>>;

std::vector<std::string_view> known_variable_names();

/// The machine's `nic.family`, or if it names none, the one that its matching implies.
NicFamily family_of(const Machine& machine);

/// Changes the machine as the variables would change its MPI library, and adds what each did to
/// `machine.environment`. Throws InputError for an unknown variable or a bad value.
void apply_environment(Machine& machine, const Environment& environment);

}  // namespace tryst
