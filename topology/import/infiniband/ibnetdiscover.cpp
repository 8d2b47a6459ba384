#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "topology/import/infiniband/ib_dump.hpp"

namespace tryst::importers {
namespace {

/// A switch's own engine for reductions shows as an adapter.
bool is_aggregation_node(const IbDevice& device) {
  return !device.is_switch && device.description.ends_with("Aggregation Node");
}

IbDevices checked_ib_devices(const Source& source) {
  IbDevices devices =
      is_ib_port_list(source.text) ? parse_ib_port_list(source) : parse_ib_records(source);
  if (devices.empty()) throw InputError({source.file}, "it describes no switch");
  for (auto& [guid, device] : devices) {
    std::ranges::sort(device.ports, {}, &IbPort::number);
    for (const IbPort& port : device.ports) {
      const auto peer = devices.find(port.peer);
      if (peer == devices.end()) {
        throw InputError(source.at(port.line),
                         fmt::format("{} has no record; is the file cut short?", port.peer));
      }
      if (!device.is_switch && !peer->second.is_switch) {
        throw InputError(source.at(port.line), "this link joins two adapters with no switch");
      }
    }
  }
  return devices;
}

class IbFabric {
 public:
  explicit IbFabric(const Source& source)
      : devices_(checked_ib_devices(source)), by_host_(source.options.by_host) {
    for (const auto& [guid, device] : devices_) ++namesakes_[{device.is_switch, own_name(device)}];
  }

  ImportedFabric build() {
    std::vector<std::pair<std::string, const IbDevice*>> switches;
    for (const auto& [guid, device] : devices_) {
      if (device.is_switch) switches.emplace_back(name_of(device), &device);
    }
    std::ranges::sort(switches);
    for (const auto& [name, device] : switches) {
      graph_.switches.push_back(name);
      for (const IbPort& port : device->ports) {
        if (!devices_.at(port.peer).is_switch || device->guid <= port.peer)
          add_cable(*device, port);
      }
    }
    // What is left was listed only from its other end.
    for (const auto& [guid, device] : devices_) {
      for (const IbPort& port : device.ports) {
        const IbDevice& peer = devices_.at(port.peer);
        if (peer.is_switch)
          add_cable(peer, {port.line, port.peer_port, guid, port.number, port.rate});
      }
    }
    graph_.hosts.insert(graph_.hosts.end(), aggregation_nodes_.begin(), aggregation_nodes_.end());
    ImportedFabric fabric = as_fabric(std::move(graph_));
    fabric.knows_nics = true;
    fabric.notes = notes();
    return fabric;
  }

 private:
  std::string name_of(const IbDevice& device) const {
    std::string name = own_name(device);
    if (name.empty()) return device.guid;
    const bool may_share = by_host_ && !device.is_switch;
    return may_share || namesakes_.at({device.is_switch, name}) == 1 ? name
                                                                     : name + "/" + device.guid;
  }

  /// From a switch. Both ends list a cable, and it is taken from the first.
  void add_cable(const IbDevice& from, const IbPort& port) {
    const IbDevice& peer = devices_.at(port.peer);
    if (!plugged_.emplace(from.guid, port.number).second) return;
    plugged_.emplace(peer.guid, port.peer_port);
    if (&peer == &from) {
      ++loops_;
      return;
    }
    if (by_host_ && is_aggregation_node(peer)) return;
    const std::string name = name_of(peer);
    if (!peer.is_switch && hosts_.insert(name).second) {
      (is_aggregation_node(peer) ? aggregation_nodes_ : graph_.hosts).push_back(name);
    }
    graph_.cables.push_back({name, name_of(from), port.rate});
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    const auto engines = std::ranges::count_if(
        devices_, [](const auto& entry) { return is_aggregation_node(entry.second); });
    if (engines > 0) {
      notes.push_back(fmt::format(
          "The switches' own aggregation nodes ({}) are {}.", counted(engines, "adapter"),
          by_host_ ? "left out" : "numbered last; --by-host leaves them out"));
    }
    const auto shared = std::ranges::count_if(namesakes_, [](const auto& entry) {
      return !entry.first.first && !entry.first.second.empty() && entry.second > 1;
    });
    if (shared > 0 && !by_host_) {
      notes.push_back(fmt::format(
          "Each adapter is a node, but several report the same host ({}); --by-host joins them.",
          counted(shared, "name")));
    }
    const auto routers = std::ranges::count_if(
        devices_, [](const auto& entry) { return entry.first.starts_with("r-"); });
    if (routers > 0)
      notes.push_back(fmt::format("A router to another subnet is taken for a node ({}).",
                                  counted(routers, "router")));
    if (loops_ > 0)
      notes.push_back(fmt::format("A cable from a switch to itself is left out ({}).",
                                  counted(loops_, "cable")));
    return notes;
  }

  IbDevices devices_;
  bool by_host_;
  /// By whether they are switches, and by name.
  std::map<std::pair<bool, std::string>, int> namesakes_;
  /// By GUID and number, the ports whose cables have been seen.
  std::set<std::pair<std::string, std::int64_t>> plugged_;
  std::int64_t loops_ = 0;
  FabricGraph graph_;
  std::set<std::string> hosts_;
  std::vector<std::string> aggregation_nodes_;
};

}  // namespace

ImportedFabric read_ibnetdiscover(const Source& source) { return IbFabric(source).build(); }

}  // namespace tryst::importers
