#include "hardware/devices.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwloc.h>

#include "sim/text.hpp"

namespace tryst {
namespace {

/// In rising order of the claim to be the fabric's.
enum class Interface : std::uint8_t { none, ethernet, unplugged, roce, fabric };

/// A PCI function with the operating system's devices on it, or such a device alone.
struct Adapter {
  hwloc_obj_t object = nullptr;
  std::string name;
  Interface interface = Interface::none;
  bool is_gpu = false;
};

std::string_view text_or_empty(const char* text) { return text == nullptr ? "" : text; }

/// A port in state 4 is active. Only InfiniBand and Omni-Path give it a LID.
Interface interface_of_ports(hwloc_obj_t device) {
  Interface best = Interface::fabric;
  for (int port = 1;; ++port) {
    const auto about = [&](std::string_view what) {
      return text_or_empty(
          hwloc_obj_get_info_by_name(device, fmt::format("Port{}{}", port, what).c_str()));
    };
    if (about("State").empty()) return best;
    if (port == 1) best = Interface::unplugged;
    if (about("State") == "4")
      best = std::max(best, about("LID") == "0x0" ? Interface::roce : Interface::fabric);
  }
}

Interface interface_of(hwloc_obj_t device) {
  const std::string_view name = text_or_empty(device->name);
  const std::string_view subtype = text_or_empty(device->subtype);
  // An older hwloc gives Slingshot's interfaces no subtype.
  if (subtype == "Slingshot" || subtype == "BXI" || name.starts_with("hsn"))
    return Interface::fabric;
  if (device->attr->osdev.type == HWLOC_OBJ_OSDEV_OPENFABRICS) return interface_of_ports(device);
  return device->attr->osdev.type == HWLOC_OBJ_OSDEV_NETWORK ? Interface::ethernet
                                                             : Interface::none;
}

void add_device(Adapter& adapter, hwloc_obj_t device) {
  const hwloc_obj_osdev_type_t type = device->attr->osdev.type;
  adapter.is_gpu |= type == HWLOC_OBJ_OSDEV_COPROC;
  if (const Interface interface = interface_of(device); interface > adapter.interface) {
    adapter.interface = interface;
    adapter.name = text_or_empty(device->name);
  }
}

Adapter adapter_at(hwloc_obj_t function) {
  const auto& pci = function->attr->pcidev;
  // PCI's classes.
  constexpr int infiniband = 0x0207;
  constexpr int other_fabric = 0x0208;
  constexpr int old_infiniband = 0x0c06;
  constexpr int controller_3d = 0x0302;
  constexpr int other_display = 0x0380;
  constexpr int accelerator = 0x1200;
  Adapter adapter{.object = function,
                  .name = fmt::format("{:02x}:{:02x}.{:x}", pci.bus, pci.dev, pci.func),
                  .is_gpu = pci.class_id == controller_3d || pci.class_id == other_display ||
                            pci.class_id == accelerator};
  for (hwloc_obj_t device = function->io_first_child; device != nullptr;
       device = device->next_sibling) {
    if (device->type == HWLOC_OBJ_OS_DEVICE) add_device(adapter, device);
  }
  // Without the driver's device, only the class tells.
  const bool has_fabric_class =
      pci.class_id == infiniband || pci.class_id == other_fabric || pci.class_id == old_infiniband;
  if (has_fabric_class && adapter.interface <= Interface::ethernet)
    adapter.interface = Interface::fabric;
  return adapter;
}

std::vector<Adapter> adapters_of(hwloc_topology_t topology) {
  std::vector<Adapter> adapters;
  for (hwloc_obj_t function = nullptr;
       (function = hwloc_get_next_pcidev(topology, function)) != nullptr;)
    adapters.push_back(adapter_at(function));
  for (hwloc_obj_t device = nullptr;
       (device = hwloc_get_next_osdev(topology, device)) != nullptr;) {
    if (device->parent->type != HWLOC_OBJ_PCI_DEVICE)
      add_device(adapters.emplace_back(Adapter{device}), device);
  }
  return adapters;
}

std::optional<std::int32_t> domain_near(hwloc_topology_t topology, hwloc_obj_t device,
                                        const CoreLayout& layout) {
  hwloc_const_cpuset_t near = hwloc_get_non_io_ancestor_obj(topology, device)->cpuset;
  std::set<std::int32_t> domains;
  for (const CorePlace& core : layout.cores) {
    if (hwloc_bitmap_isset(near, core.cpus.front()) != 0) domains.insert(core.numa);
  }
  const bool is_near_all = domains.size() > 1 && std::ssize(domains) > layout.cores.back().numa;
  if (domains.empty() || is_near_all) return std::nullopt;
  return *domains.begin();
}

/// As in "Cassini 1 [Slingshot 200Gb]". Other makers name the fastest of several rates, or none.
Rate rate_in_name(hwloc_obj_t function) {
  const auto words =
      split_words(text_or_empty(hwloc_obj_get_info_by_name(function, "PCIDevice")), " []");
  const auto family = std::ranges::find(words, "Slingshot");
  if (words.end() - family < 2 || !family[1].ends_with("Gb")) return {};
  const auto gigabits = to_integer(family[1].substr(0, family[1].size() - 2));
  return gigabits > 0 ? Rate(static_cast<double>(*gigabits) * 1e9 / 8) : Rate();
}

/// The ports of one card are functions of one PCI device, and share its lanes.
Rate share_of_slot(hwloc_obj_t function, std::span<const Adapter> nics) {
  if (function->type != HWLOC_OBJ_PCI_DEVICE) return {};
  const auto& pci = function->attr->pcidev;
  if (!(pci.linkspeed > 0)) return {};
  const auto sharers = std::ranges::count_if(nics, [&](const Adapter& nic) {
    if (nic.object->type != HWLOC_OBJ_PCI_DEVICE) return false;
    const auto& other = nic.object->attr->pcidev;
    return other.domain == pci.domain && other.bus == pci.bus && other.dev == pci.dev;
  });
  return Rate(double{pci.linkspeed} * 1e9 / static_cast<double>(sharers));
}

std::vector<std::string> notes_on(std::span<const Adapter> adapters, Interface fabric) {
  std::vector<std::string> notes;
  for (const auto& [interface, cause] : {std::pair(Interface::ethernet, "with no RDMA"),
                                         {Interface::unplugged, "with no active port"},
                                         {Interface::roce, "on Ethernet beside another fabric"}}) {
    std::vector<std::string_view> names;
    for (const Adapter& adapter : adapters) {
      if (adapter.interface == interface && interface != fabric) names.push_back(adapter.name);
    }
    if (!names.empty())
      notes.push_back(fmt::format("Left out, as NICs {}: {}.", cause, fmt::join(names, ", ")));
  }
  return notes;
}

/// How many objects of the tree lie above both.
int shared_ancestors(hwloc_obj_t a, hwloc_obj_t b) {
  int shared = 0;
  for (hwloc_obj_t above_a = a; above_a != nullptr; above_a = above_a->parent) {
    for (hwloc_obj_t above_b = b; above_b != nullptr; above_b = above_b->parent)
      shared += above_a == above_b ? 1 : 0;
  }
  return shared;
}

/// GPUs take turns among the NICs that are equally near.
std::optional<std::int32_t> nic_near(hwloc_obj_t gpu, std::span<const Adapter> nics,
                                     std::span<const GpuDevice> earlier) {
  if (nics.empty()) return std::nullopt;
  const auto merit = [&](const Adapter& nic) {
    return std::pair(shared_ancestors(gpu, nic.object),
                     -std::ranges::count(earlier, &nic - nics.data(), &GpuDevice::nic));
  };
  return static_cast<std::int32_t>(std::ranges::max_element(nics, {}, merit) - nics.begin());
}

}  // namespace

Devices devices_of(const HwlocTree& tree, const CoreLayout& layout) {
  std::vector<Adapter> adapters = adapters_of(tree.get());
  Interface fabric = Interface::roce;
  for (const Adapter& adapter : adapters) fabric = std::max(fabric, adapter.interface);
  Devices devices{.notes = notes_on(adapters, fabric)};
  std::vector<hwloc_obj_t> gpus;
  for (const Adapter& adapter : adapters) {
    if (adapter.is_gpu) gpus.push_back(adapter.object);
  }
  std::erase_if(adapters, [&](const Adapter& adapter) { return adapter.interface != fabric; });
  for (const Adapter& nic : adapters) {
    devices.nics.push_back({nic.name, domain_near(tree.get(), nic.object, layout),
                            rate_in_name(nic.object), share_of_slot(nic.object, adapters)});
  }
  for (hwloc_obj_t gpu : gpus) {
    const Adapter alone{gpu};
    devices.gpus.push_back({domain_near(tree.get(), gpu, layout),
                            nic_near(gpu, adapters, devices.gpus),
                            share_of_slot(gpu, {&alone, 1})});
  }
  devices.gpu_links = link_rates_of(tree, gpus);
  return devices;
}

}  // namespace tryst
