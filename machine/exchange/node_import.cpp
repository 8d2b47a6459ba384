#include "machine/exchange/node_import.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "hardware/devices.hpp"
#include "machine/exchange/gpu_import.hpp"

namespace tryst {
namespace {

class NodeAdopter {
 public:
  NodeAdopter(Machine& machine, const std::filesystem::path& file, std::vector<std::string>& notes)
      : machine_(machine),
        imported_{Origin::published, "imported from " + file.filename().string(), {file}},
        notes_(notes) {}

  void adopt_shape(const NodeShape& shape) {
    // The places of the base's NICs are numbers of its own domains.
    if (shape.sockets * shape.numa_per_socket !=
        machine_.node.sockets * machine_.node.numa_per_socket)
      forget_nic_places();
    for (const auto& [key, value] : settings_for(shape))
      set_parameter(machine_, key, {value}, imported_);
  }

  void adopt_nics(const std::vector<FabricNic>& nics) {
    if (nics.empty()) {
      notes_.emplace_back(
          "The file shows no NIC of a fabric, so nic.per_node is not from it. lstopo sees them on "
          "a compute node, unless it has --no-io.");
      return;
    }
    set_parameter(machine_, "nic.per_node", {std::to_string(nics.size())}, imported_);
    adopt_places(nics);
    adopt_rate(nics);
  }

  const Provenance& provenance() const { return imported_; }

 private:
  void forget_nic_places() {
    machine_.protocols.nic.numa.clear();
    machine_.provenance.erase("nic.numa");
  }

  void adopt_places(const std::vector<FabricNic>& nics) {
    forget_nic_places();
    if (machine_.node.sockets * machine_.node.numa_per_socket == 1) return;
    if (const auto lost = std::ranges::find(nics, std::optional<std::int32_t>(), &FabricNic::numa);
        lost != nics.end()) {
      notes_.push_back(fmt::format(
          "The file does not say which NUMA domain {} is near, so the NICs are spread evenly.",
          lost->name));
      return;
    }
    for (const FabricNic& nic : nics) machine_.protocols.nic.numa.push_back(*nic.numa);
    machine_.provenance["nic.numa"] = imported_;
  }

  void adopt_rate(const std::vector<FabricNic>& nics) {
    constexpr std::string_view key = "network.injection_bandwidth";
    const auto rate_of = [](const FabricNic& nic) { return std::min(nic.link_rate, nic.bus_rate); };
    const FabricNic& slowest = *std::ranges::min_element(nics, {}, rate_of);
    const Rate rate = rate_of(slowest);
    if (rate < rate_of(*std::ranges::max_element(nics, {}, rate_of))) {
      notes_.push_back(
          fmt::format("The NICs differ, and all are taken to be as slow as {}.", slowest.name));
    }
    // These rates are only limits, and a lower one of the base may have been measured.
    if (rate >= machine_.network.injection_bandwidth) {
      if (rate.is_unlimited() && !machine_.provenance.contains(key)) {
        notes_.push_back(fmt::format(
            "The file does not give {}: take it from a machine with -m, or use --set.", key));
      }
      return;
    }
    Provenance provenance = imported_;
    if (slowest.link_rate.is_unlimited()) {
      provenance.origin = Origin::assumed;
      provenance.source = "the PCIe slot, " + imported_.source;
      notes_.push_back(fmt::format(
          "hwloc does not know the rate of {}'s cable, so {} is that of its PCIe slot, {}. If the "
          "cable is slower, use --set.",
          slowest.name, key, to_string(rate)));
    }
    set_parameter(machine_, key, {to_string(rate)}, provenance);
  }

  Machine& machine_;
  Provenance imported_;
  std::vector<std::string>& notes_;
};

}  // namespace

SettingTexts settings_for(const NodeShape& shape) {
  SettingTexts settings{{"node.cores", std::to_string(shape.cores)},
                        {"node.threads_per_core", std::to_string(shape.threads_per_core)},
                        {"node.sockets", std::to_string(shape.sockets)},
                        {"node.numa_per_socket", std::to_string(shape.numa_per_socket)},
                        {"node.cores_per_cache", std::to_string(shape.cores_per_cache)}};
  if (shape.cache_size > 0_B)
    settings.emplace_back("node.shared_cache_size", to_exact_string(shape.cache_size));
  return settings;
}

ImportedNode import_node(std::string xml, const std::filesystem::path& file, Machine& machine) {
  const auto rehearse = [](const HwlocTree& trial) { devices_of(trial, core_layout_of(trial)); };
  const HwlocTree tree =
      located({file}, [&] { return HwlocTree::from_xml(std::move(xml), rehearse); });
  const CoreLayout layout = located({file}, [&] { return core_layout_of(tree); });
  const Devices devices = devices_of(tree, layout);

  ImportedNode node{.shape = layout.shape, .notes = layout.notes};
  node.notes.insert(node.notes.end(), devices.notes.begin(), devices.notes.end());
  for (const FabricNic& nic : devices.nics) node.nics.push_back(nic.name);
  NodeAdopter adopter(machine, file, node.notes);
  adopter.adopt_shape(layout.shape);
  adopter.adopt_nics(devices.nics);
  node.gpus = static_cast<std::int32_t>(devices.gpus.size());
  adopt_gpus(machine, devices, adopter.provenance(), node.notes);
  return node;
}

}  // namespace tryst
