#pragma once

#include <string>
#include <vector>

#include "study/sweep/sweep.hpp"
#include "validate/calibration/calibrate.hpp"
#include "validate/validation.hpp"

// The pages of the commands that make many runs.
namespace tryst {

/// Throws InputError unless `--html` could write `file`, which may be empty, and would replace none
/// of `others`.
void check_page_file(const std::string& file, const std::vector<std::string>& others);

std::string calibration_page(const Calibration& calibration, const std::string& machine_file);
std::string validation_page(const Validation& validation);
std::string sweep_page(const Sweep& sweep);

}  // namespace tryst
