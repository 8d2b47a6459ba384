#pragma once

#include <filesystem>

#include "validate/validation.hpp"

namespace tryst {

/// What a check calls the case, and the shape of its job. The error is left at zero.
HeldOutCase job_of_case(const Case& item, const Placement& placement);

/// A case that names no binding had the machine's.
std::vector<Check> checks_of_cases(std::vector<HeldOutCase> cases, const Machine& machine);

/// Writes the machine with checks from the cases that were not fitted. Throws InputError if there
/// is none.
void write_checked_machine(const std::filesystem::path& file, Machine machine,
                           const Validation& validation);

}  // namespace tryst
