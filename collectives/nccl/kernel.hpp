#pragma once

#include <optional>
#include <vector>

#include "collectives/nccl/config.hpp"
#include "workload/schedule.hpp"

namespace tryst::nccl {

/// How a kernel's slices travel.
struct Carriage {
  /// In a group of sends there is none, and each slice's size decides.
  std::optional<Protocol> protocol;
  /// The slots of a connection's buffer that a slice takes.
  int slice_steps = 1;

  Protocol protocol_of(Bytes slice) const {
    return protocol.value_or(slice <= 16_KiB ? Protocol::ll : Protocol::simple);
  }
};

/// One rank's part in one call of NCCL.
struct Kernel {
  Carriage carriage;
  /// They run side by side.
  std::vector<Schedule> lanes;
};

}  // namespace tryst::nccl
