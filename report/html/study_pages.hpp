#pragma once

#include <string>

#include "validate/calibration/calibrate.hpp"
#include "validate/validation.hpp"

// The pages of the commands that make many runs.
namespace tryst {

std::string calibration_page(const Calibration& calibration, const std::string& machine_file);
std::string validation_page(const Validation& validation);

}  // namespace tryst
