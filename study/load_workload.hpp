#pragma once

#include <string>

#include "workload/pattern.hpp"
#include "workload/program.hpp"

namespace tryst {

/// What a command's WORKLOAD names: a built-in pattern, or else a file. Throws InputError.
Workload load_workload(const std::string& name, const PatternParameters& parameters = {},
                       const Limits& limits = {});

/// Throws an InputError that suggests the nearest name.
BuiltinPattern builtin_pattern_named(const std::string& name);

}  // namespace tryst
