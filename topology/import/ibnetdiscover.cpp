#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "sim/text.hpp"
#include "topology/import/ib_dump.hpp"

namespace tryst::importers {
namespace {

/// A switch's own engine for reductions shows as an adapter.
bool is_aggregation_node(const IbDevice& device) {
  return !device.is_switch && device.description.ends_with("Aggregation Node");
}

/// "leaf1" from "MF0;leaf1:MQM9701/U1", or "host1" from "host1 mlx5_0". Empty if the description is
/// the maker's, or names no particular host.
std::string own_name(const IbDevice& device) {
  const std::string& text = device.description;
  if (device.is_switch) {
    const std::size_t start = text.find(';') + 1;
    return start == 0 ? text : text.substr(start, text.find(':', start) - start);
  }
  const auto words = split_words(text);
  return words.empty() || words.size() > 2 || words[0].starts_with("localhost")
             ? ""
             : std::string(words[0]);
}

class IbFabric {
 public:
  explicit IbFabric(const Source& source)
      : devices_(parse_ib_dump(source)), by_host_(source.options.by_host) {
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
      for (const IbPort& port : device->ports) add_cable(*device, port);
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

  /// Both ends list a cable; one between switches is taken from its lesser end.
  void add_cable(const IbDevice& from, const IbPort& port) {
    const IbDevice& peer = devices_.at(port.peer);
    if (peer.is_switch && peer.guid <= from.guid) return;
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
    return notes;
  }

  std::map<std::string, IbDevice> devices_;
  bool by_host_;
  /// By whether they are switches, and by name.
  std::map<std::pair<bool, std::string>, int> namesakes_;
  FabricGraph graph_;
  std::set<std::string> hosts_;
  std::vector<std::string> aggregation_nodes_;
};

}  // namespace

ImportedFabric read_ibnetdiscover(const Source& source) { return IbFabric(source).build(); }

}  // namespace tryst::importers
