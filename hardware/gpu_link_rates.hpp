#pragma once

#include <span>
#include <vector>

#include "hardware/hwloc_tree.hpp"

struct hwloc_obj;

namespace tryst {

/// NVLink, xGMI or Xe Link, as hwloc has them from the GPUs' drivers.
struct GpuLinkRates {
  /// By the two GPUs. Empty if the file does not tell.
  std::vector<std::vector<double>> bytes_per_second;
  /// The rates are those through a switch.
  bool has_switch = false;
};

GpuLinkRates link_rates_of(const HwlocTree& tree, std::span<hwloc_obj* const> gpus);

}  // namespace tryst
