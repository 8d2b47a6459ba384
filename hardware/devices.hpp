#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hardware/core_layout.hpp"
#include "hardware/gpu_link_rates.hpp"

namespace tryst {

/// An adapter of the fabric that MPI uses.
struct FabricNic {
  std::string name;
  /// The first NUMA domain that it is near. Nothing if it is equally near all of several.
  std::optional<std::int32_t> numa;
  /// Of its cable, where the product's name gives it. hwloc does not ask the port.
  Rate link_rate;
  /// Its share of its PCIe slot.
  Rate bus_rate;
};

struct GpuDevice {
  /// As a NIC's.
  std::optional<std::int32_t> numa;
  /// The position among the NICs of one that is nearest in the tree.
  std::optional<std::int32_t> nic;
  /// Of its PCIe slot.
  Rate bus_rate;
};

struct Devices {
  /// In the order of the tree.
  std::vector<FabricNic> nics;
  std::vector<GpuDevice> gpus;
  GpuLinkRates gpu_links;
  /// Full sentences on the other network interfaces.
  std::vector<std::string> notes;
};

Devices devices_of(const HwlocTree& tree, const CoreLayout& layout);

}  // namespace tryst
