#include "hardware/gpu_link_rates.hpp"

#include <algorithm>
#include <string_view>

#include <hwloc.h>

namespace tryst {
namespace {

bool is_gpu_switch(hwloc_obj_t object) {
  return object != nullptr && object->subtype != nullptr &&
         std::string_view(object->subtype) == "NVSwitch";
}

/// The matrix has the drivers' devices, which hang below their PCI functions.
GpuLinkRates rates_in(const hwloc_distances_s& matrix, std::span<hwloc_obj* const> gpus) {
  constexpr double megabyte = 1e6;
  const std::span<const hwloc_obj_t> objects(matrix.objs, matrix.nbobjs);
  const auto gpu_at = [&](std::size_t row) {
    const auto is_it = [&](hwloc_obj_t gpu) {
      return objects[row] != nullptr && (objects[row] == gpu || objects[row]->parent == gpu);
    };
    return static_cast<std::size_t>(std::ranges::find_if(gpus, is_it) - gpus.begin());
  };
  GpuLinkRates rates{{gpus.size(), std::vector<double>(gpus.size())},
                     std::ranges::any_of(objects, is_gpu_switch)};
  for (std::size_t from = 0; from < objects.size(); ++from) {
    if (gpu_at(from) == gpus.size()) continue;
    std::vector<double>& row = rates.bytes_per_second[gpu_at(from)];
    for (std::size_t to = 0; to < objects.size(); ++to) {
      const double rate = megabyte * static_cast<double>(matrix.values[from * objects.size() + to]);
      for (std::size_t peer = 0; peer < gpus.size(); ++peer) {
        if (peer != gpu_at(from) && (peer == gpu_at(to) || is_gpu_switch(objects[to])))
          row[peer] += rate;
      }
    }
  }
  return rates;
}

}  // namespace

GpuLinkRates link_rates_of(const HwlocTree& tree, std::span<hwloc_obj* const> gpus) {
  for (const char* name : {"NVLinkBandwidth", "XGMIBandwidth", "XeLinkBandwidth"}) {
    unsigned count = 1;
    hwloc_distances_s* matrix = nullptr;
    if (hwloc_distances_get_by_name(tree.get(), name, &count, &matrix, 0) != 0 || count == 0)
      continue;
    GpuLinkRates rates = rates_in(*matrix, gpus);
    hwloc_distances_release(tree.get(), matrix);
    return rates;
  }
  return {};
}

}  // namespace tryst
