#include "study/trust/assumed_values.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace tryst {
namespace {

enum class CostKind : std::uint8_t { time, network_rate, memory_rate, limit };

constexpr std::array cost_kind_names{"the latencies and overheads", "the network's rates",
                                     "the rates of copies and reductions", "the size limits"};

std::optional<CostKind> cost_kind_of(const MachineParameter& parameter) {
  const std::string_view section = parameter.section();
  if (section == "topology" || section == "noise" || section == "failures") return std::nullopt;
  if (parameter.kind == "time") return CostKind::time;
  if (parameter.kind == "rate")
    return section == "network" ? CostKind::network_rate : CostKind::memory_rate;
  // The network's sizes are the shape of its packets.
  if ((parameter.kind == "size" && section != "network") || parameter.key == "nic.list_size")
    return CostKind::limit;
  return std::nullopt;
}

std::string scaled_text(const MachineParameter& parameter, double factor) {
  std::string text = parameter.get().text();
  if (text == "unlimited") return text;
  if (parameter.kind == "time") return to_exact_string(parse_time(text).scaled(factor));
  if (parameter.kind == "rate")
    return to_exact_string(Rate(parse_rate(text).bytes_per_second() * factor));
  return std::to_string(parse_bytes(text).scaled(factor).count());
}

bool is_on_the_way(std::string_view key, MessageWays ways) {
  if (key.starts_with("gpu")) return ways.on_gpus;
  if (key.starts_with("nccl.")) return ways.by_nccl;
  if (key.starts_with("shared_memory.")) return ways.within_nodes;
  if (key.starts_with("topology.") || key.starts_with("network.") || key.starts_with("nic."))
    return ways.between_nodes;
  return true;
}

}  // namespace

AssumedValues assumed_values_of(const Machine& machine, MessageWays ways) {
  AssumedValues values;
  for (const char* name : cost_kind_names) values.by_kind.push_back({name});
  Machine copy = machine;
  for (const MachineParameter& parameter : parameters_of(copy)) {
    const std::string& key = parameter.key;
    if (machine.provenance_of(key).origin != Origin::assumed || !parameter.applies ||
        !is_on_the_way(key, ways)) {
      continue;
    }
    const std::optional<CostKind> kind = cost_kind_of(parameter);
    // Twice nothing is nothing.
    if (kind && scaled_text(parameter, 2) != scaled_text(parameter, 1)) {
      values.singly.push_back({key, {key}});
      values.by_kind[static_cast<std::size_t>(*kind)].keys.push_back(key);
    } else {
      values.others.push_back(key);
    }
  }
  std::erase_if(values.by_kind, [](const ValueGroup& group) { return group.keys.empty(); });
  return values;
}

SettingTexts scaled_settings(const Machine& machine, const ValueGroup& group, double factor) {
  Machine copy = machine;
  const ParameterTable table = parameters_of(copy);
  SettingTexts settings;
  for (const std::string& key : group.keys)
    settings.emplace_back(key, scaled_text(table.at(key), factor));
  return settings;
}

void add_settings(Scenario& scenario, const SettingTexts& settings) {
  SettingTexts& given = scenario.request.machine.settings;
  given.insert(given.end(), settings.begin(), settings.end());
  set_from_options(scenario.machine, settings);
}

}  // namespace tryst
