#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "machine/machine.hpp"
#include "sim/formats/variable_values.hpp"

namespace tryst {

/// What a job script can tell NCCL. What it leaves open, the library chooses.
struct NcclSetting {
  std::optional<nccl::Algorithm> algorithm;
  std::optional<nccl::Protocol> protocol;
  int channels = 0;

  /// Such as "Tree, LL128, 8 channels", or "its own choice".
  std::string name() const;
  Environment variables() const;
  /// Sentences on what the simulation does not count.
  std::string risk() const;
};

/// Every combination, the simplest first. LL128 is among them only where the machine allows it,
/// since it corrupts data on hardware that does not write 128 bytes at once.
std::vector<NcclSetting> nccl_settings(const Machine& machine, bool varies_algorithm,
                                       std::span<const int> channels);

}  // namespace tryst
