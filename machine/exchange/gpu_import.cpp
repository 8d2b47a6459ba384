#include "machine/exchange/gpu_import.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "machine/settings.hpp"

namespace tryst {
namespace {

/// Empty unless every GPU has one.
std::vector<std::int32_t> places_of(const std::vector<GpuDevice>& gpus,
                                    std::optional<std::int32_t> GpuDevice::* place) {
  std::vector<std::int32_t> places;
  for (const GpuDevice& gpu : gpus) {
    if (!(gpu.*place)) return {};
    places.push_back(*(gpu.*place));
  }
  return places;
}

}  // namespace

std::vector<std::pair<std::string_view, std::string>> settings_for_links(
    const std::vector<std::vector<double>>& bytes_per_second) {
  double slowest = HUGE_VAL;
  for (const std::vector<double>& row : bytes_per_second) {
    for (const double rate : row) slowest = rate > 0 ? std::min(slowest, rate) : slowest;
  }
  if (slowest == HUGE_VAL) return {};

  std::vector<std::string> rows;
  std::size_t single_links = 0;
  for (const std::vector<double>& row : bytes_per_second) {
    std::vector<double> counts(row.size());
    std::ranges::transform(row, counts.begin(),
                           [&](double rate) { return std::round(rate / slowest); });
    single_links += std::ranges::count(counts, 1);
    rows.push_back(fmt::format("{}", fmt::join(counts, ",")));
  }
  const bool is_even = single_links == rows.size() * (rows.size() - 1);
  return {{"gpu.link_bandwidth", to_string(Rate(slowest))},
          {"gpu.link_counts", is_even ? "" : fmt::format("{}", fmt::join(rows, ";"))}};
}

void adopt_gpus(Machine& machine, const Devices& devices, const Provenance& imported,
                std::vector<std::string>& notes) {
  const auto set = [&](std::string_view key, const std::string& value) {
    set_parameter(machine, key, {value}, imported);
    if (value.empty()) machine.provenance.erase(std::string(key));
  };
  const std::vector<GpuDevice>& gpus = devices.gpus;
  const GpuNode& node = machine.protocols.gpu.node;
  if (gpus.empty() && node.count == 0) return;
  if (std::ssize(gpus) != node.count) set("gpu.link_counts", "");
  set("gpu.per_node", std::to_string(gpus.size()));
  set("gpu.numa", fmt::format("{}", fmt::join(places_of(gpus, &GpuDevice::numa), ",")));
  set("gpu.nic", fmt::format("{}", fmt::join(places_of(gpus, &GpuDevice::nic), ",")));
  if (gpus.empty()) return;

  // A slot's rate is only a limit, and a lower one of the base may have been measured.
  const Rate slot = std::ranges::min(gpus, {}, &GpuDevice::bus_rate).bus_rate;
  if (slot < machine.protocols.gpu.host_bandwidth) set("gpu.host_bandwidth", to_string(slot));
  const auto links = settings_for_links(devices.gpu_links.bytes_per_second);
  for (const auto& [key, value] : links) set(key, value);
  if (!links.empty()) set("gpu.links", devices.gpu_links.has_switch ? "switch" : "pairwise");
  if (links.empty() && gpus.size() > 1 && node.link_bandwidth.is_unlimited()) {
    set_parameter(machine, "gpu.links", {"host"},
                  {Origin::assumed, "no link is shown", imported.where});
    notes.emplace_back(
        "The file shows no links between the GPUs, so they copy through the host. hwloc sees them "
        "if it was built with NVML or ROCm SMI; otherwise set gpu.links and gpu.link_bandwidth.");
  }
}

}  // namespace tryst
