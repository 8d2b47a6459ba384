#pragma once

#include "validate/calibration/calibrate.hpp"
#include "validate/measurements/measurements.hpp"

namespace tryst {

/// Fits `base` to measurements that were taken elsewhere. Throws InputError or DeadlockError.
Calibration calibrate_from(const Measurements& measurements, const Machine& base);

}  // namespace tryst
