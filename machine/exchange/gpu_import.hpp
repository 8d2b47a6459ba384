#pragma once

#include <string>
#include <utility>
#include <vector>

#include "hardware/devices.hpp"
#include "machine/machine.hpp"

namespace tryst {

/// The keys of [gpu] that give these rates between the GPUs, with values as `--set` takes them. One
/// link is as fast as the slowest pair that has any. There are none if no pair has.
std::vector<std::pair<std::string_view, std::string>> settings_for_links(
    const std::vector<std::vector<double>>& bytes_per_second);

/// Gives `machine` the GPUs of a node that hwloc has described, in place of its own.
void adopt_gpus(Machine& machine, const Devices& devices, const Provenance& imported,
                std::vector<std::string>& notes);

}  // namespace tryst
