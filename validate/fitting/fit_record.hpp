#pragma once

#include <span>

#include "validate/calibration/calibrate.hpp"
#include "validate/fitting/rows/rows.hpp"

namespace tryst {

/// Simulates the rows on the fitted machine, as far as that is quick. Each way gets its errors, and
/// the machine remembers those of the rows that were kept back, and what it could not explain.
void record_errors(Calibration& calibration, std::span<Row> rows);

}  // namespace tryst
