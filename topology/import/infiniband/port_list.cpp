#include <algorithm>
#include <set>
#include <span>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "topology/import/infiniband/ib_dump.hpp"

// `ibnetdiscover --ports` has a line for each port: its type, LID, number, GUID, width and speed,
// the first four of its peer, and the two descriptions.
//     CA 11 1 0x0002c90000000a01 4x EDR - SW 1 1 0x0002c90000001000 ( 'cn01 HCA-1' - 'leaf1' )
namespace tryst::importers {
namespace {

using PortWords = std::vector<std::string_view>;

/// Whether the words from `first` on name a port.
bool names_port(const PortWords& words, std::size_t first) {
  if (words.size() < first + 4) return false;
  const std::string type = to_lower(words[first]);
  return (type == "ca" || type == "sw" || type == "rt") && to_integer(words[first + 1]) &&
         to_integer(words[first + 2]) && to_lower(words[first + 3]).starts_with("0x");
}

/// As the usual output spells it.
std::string device_id(const PortWords& words, std::size_t first) {
  const std::string type = to_lower(words[first]);
  return fmt::format("{}-{}", type == "ca" ? 'h' : type[0], to_lower(words[first + 3].substr(2)));
}

void add_listed_port(std::string_view text, std::int64_t line, IbDevices& devices) {
  const std::size_t quote = text.find('\'');
  const PortWords words = split_words(text.substr(0, quote));
  const std::size_t peer = std::ranges::find(words, "-") - words.begin() + 1;
  const bool has_peer = peer <= words.size();
  const std::size_t close = has_peer ? text.find("' - '", quote) : text.rfind('\'');
  if (!names_port(words, 0) || words.size() < 6 || (has_peer && !names_port(words, peer)) ||
      close == std::string_view::npos || close == quote) {
    throw InputError("this line is cut short, or is not one of ibnetdiscover --ports");
  }
  if (!has_peer) return;
  const std::string id = device_id(words, 0);
  IbDevice& device = devices[id];
  device.guid = id;
  device.is_switch = id.starts_with('s');
  device.description = trim(text.substr(quote + 1, close - quote - 1));
  device.ports.push_back({line, to_integer(words[2]).value(), device_id(words, peer),
                          to_integer(words[peer + 2]).value(), ib_rate(words[4], words[5])});
}

/// Each port of an adapter has a GUID of its own, so only the description shows that they are one.
void join_adapter_ports(IbDevices& devices) {
  std::map<std::string, std::vector<IbDevice*>> by_description;
  for (auto& [guid, device] : devices) {
    if (!device.is_switch && !own_name(device).empty())
      by_description[device.description].push_back(&device);
  }
  std::map<std::string, std::string> joined_to;
  for (const auto& [description, parts] : by_description) {
    std::set<std::int64_t> numbers;
    for (const IbDevice* part : parts) numbers.insert(part->ports.front().number);
    if (numbers.size() < parts.size()) continue;
    for (const IbDevice* part : std::span(parts).subspan(1)) {
      parts[0]->ports.insert(parts[0]->ports.end(), part->ports.begin(), part->ports.end());
      joined_to[part->guid] = parts[0]->guid;
    }
  }
  std::erase_if(devices, [&](const auto& entry) { return joined_to.contains(entry.first); });
  for (auto& [guid, device] : devices) {
    for (IbPort& port : device.ports) {
      if (joined_to.contains(port.peer)) port.peer = joined_to[port.peer];
    }
  }
}

}  // namespace

bool is_ib_port_list(std::string_view text) {
  return std::ranges::any_of(
      split_lines(text), [](std::string_view line) { return names_port(split_words(line), 0); });
}

IbDevices parse_ib_port_list(const Source& source) {
  IbDevices devices;
  std::int64_t line = 0;
  for (const std::string_view whole : split_lines(source.text)) {
    ++line;
    const std::string_view text = trim(whole);
    // Titles, and the tool's warnings about ports that do not answer, may come first.
    const bool is_heading = devices.empty() && text.find("0x") == std::string_view::npos;
    if (text.empty() || text.starts_with('#') || text.starts_with("ibwarn:") || is_heading)
      continue;
    located(source.at(line), [&] { add_listed_port(text, line, devices); });
  }
  join_adapter_ports(devices);
  return devices;
}

}  // namespace tryst::importers
