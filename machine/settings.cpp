#include "machine/settings.hpp"

#include "machine/keys/toml.hpp"
#include "machine/sections/sections.hpp"
#include "machine/stack.hpp"

namespace tryst {

ParameterTable parameters_of(Machine& machine) {
  ParameterTable table;
  declare_node(table, machine.node, machine.protocols.node);
  declare_topology(table, machine.topology);
  declare_network(table, machine.network);
  declare_nic(table, machine.protocols.nic, machine.nic_family, machine.topology.nics_per_node,
              machine.network.gap);
  declare_mpi(table, machine.protocols.mpi, machine.mpi_stack);
  declare_shared_memory(table, machine.protocols.shared_memory);
  declare_collectives(table, machine.collectives);
  declare_switch_reduction(table, machine.collectives.switches);
  declare_gpu(table, machine.protocols.gpu);
  declare_gpu_mpi(table, machine.protocols.gpu_mpi, machine.collectives);
  declare_nccl(table, machine.protocols.nccl);
  declare_noise(table, machine.protocols.noise);
  declare_failures(table, machine.protocols.failures);
  return table;
}

void set_parameter(Machine& machine, std::string_view key, const SettingValue& value,
                   const Provenance& provenance) {
  const ParameterTable table = parameters_of(machine);
  located(provenance.where, [&] { table.at(key).assign(value); });
  machine.provenance.insert_or_assign(std::string(key), provenance);
}

void set_from_options(Machine& machine, const SettingTexts& settings) {
  const Provenance provenance{.origin = Origin::set, .where = {"--set"}};
  for (const auto& [key, text] : settings) {
    const bool is_toml = text.starts_with('[') || text.starts_with('"');
    set_parameter(machine, key,
                  is_toml ? parse_toml("value = " + text, "--set").at(0).value : SettingValue{text},
                  provenance);
  }
  select_by_library(machine);
}

std::vector<Setting> settings_of(const Machine& machine) {
  Machine copy = machine;
  std::vector<Setting> settings;
  for (const MachineParameter& parameter : parameters_of(copy)) {
    if (!parameter.applies) continue;
    const SettingValue value = parameter.get();
    settings.push_back({.section = std::string(parameter.section()),
                        .name = std::string(parameter.name()),
                        .value = value,
                        .provenance = machine.provenance_of(parameter.key),
                        .is_path = parameter.names_a_file(value)});
  }
  return settings;
}

std::vector<Setting> changed_settings(const Machine& machine) {
  Machine blank;
  const ParameterTable defaults = parameters_of(blank);
  std::vector<Setting> settings = settings_of(machine);
  std::erase_if(settings, [&](const Setting& setting) {
    return setting.provenance.origin == Origin::by_default &&
           setting.value == defaults.at(setting.key()).get();
  });
  return settings;
}

}  // namespace tryst
