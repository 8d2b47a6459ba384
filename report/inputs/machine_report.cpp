#include "report/inputs/machine_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "machine/keys/toml.hpp"
#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "machine/trust_record.hpp"
#include "report/formats/columns.hpp"
#include "report/formats/json.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

struct SettingToJson {
  Json operator()(std::monostate /*unset*/) const { return nullptr; }
  Json operator()(const SettingValue::List& items) const {
    Json list = Json::array();
    for (const SettingValue& item : items) list.push_back(std::visit(*this, item.content));
    return list;
  }
  Json operator()(const auto& single) const { return single; }
};

Json trust_record_json(const Machine& machine) {
  Json checks = Json::array();
  for (const Check& check : machine.trust.checks) {
    checks.push_back({{"pattern", check.work},
                      {"cases", check.cases},
                      {"nodes", check.nodes},
                      {"ranks_per_node", check.ranks_per_node},
                      {"median_error", check.median_error},
                      {"max_error", check.max_error}});
  }
  return {{"checks", checks},
          {"unexplained", machine.trust.unexplained},
          {"changed", changed_since_check(machine)},
          {"edited", machine.trust.is_edited}};
}

}  // namespace

std::string presets_text() {
  std::vector<TextRow> rows;
  for (const std::string& name : preset_names())
    rows.push_back({name, load_machine(name).description});
  return in_columns(rows);
}

std::string presets_json() {
  Json presets = Json::array();
  for (const std::string& name : preset_names()) {
    presets.push_back({{"name", name}, {"description", load_machine(name).description}});
  }
  return json_document({{"presets", presets}});
}

std::string machine_json(const Machine& machine) {
  Json fields{{"name", machine.name}, {"description", machine.description}};
  Json origins;
  for (const Setting& setting : settings_of(machine)) {
    fields[setting.section][setting.name] = std::visit(SettingToJson(), setting.value.content);
    const auto& [origin, source, where] = setting.provenance;
    origins[setting.key()] = {{"origin", name_of(origin)}, {"source", source}};
  }
  fields["origins"] = origins;
  fields["trust"] = trust_record_json(machine);
  return json_document(fields);
}

std::string import_text(const ImportedMachine& imported) {
  if (const auto& node = imported.node) {
    const NodeShape& shape = node->shape;
    return fmt::format("a node of {} in {} and {}, with {}{}\n", counted(shape.cores, "core"),
                       counted(shape.sockets, "socket"),
                       counted(std::int64_t{shape.sockets} * shape.numa_per_socket, "NUMA domain"),
                       counted(std::ssize(node->nics), "NIC"),
                       node->gpus > 0 ? " and " + counted(node->gpus, "GPU") : "");
  }
  return fmt::format("{} switch{} with {} between them, and {} in {}\n",
                     with_commas(imported.switches), imported.switches == 1 ? "" : "es",
                     counted(imported.links, "link"), counted(imported.adapters, "adapter"),
                     counted(imported.nodes, "node"));
}

std::string import_json(const ImportedMachine& imported) {
  if (const auto& node = imported.node) {
    const NodeShape& shape = node->shape;
    return json_document({{"cores", shape.cores},
                          {"threads_per_core", shape.threads_per_core},
                          {"sockets", shape.sockets},
                          {"numa_per_socket", shape.numa_per_socket},
                          {"cores_per_cache", shape.cores_per_cache},
                          {"shared_cache_bytes", shape.cache_size.count()},
                          {"nics", node->nics},
                          {"gpus", node->gpus},
                          {"warnings", imported.warnings}});
  }
  return json_document({{"switches", imported.switches},
                        {"links", imported.links},
                        {"adapters", imported.adapters},
                        {"nodes", imported.nodes},
                        {"warnings", imported.warnings}});
}

std::string machine_keys_page() {
  std::string page =
      "# Machine keys\n\n"
      "Every key of a [machine file](machine-file.md). This page is the output of `tryst machine "
      "keys`.\n";
  Machine blank;
  std::string section;
  for (const MachineParameter& parameter : parameters_of(blank)) {
    if (parameter.section() != section) {
      section = parameter.section();
      page += fmt::format("\n## [{}]\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n",
                          section);
    }
    const SettingValue value = parameter.get();
    page += fmt::format("| `{}` | {} | {} | {} |\n", parameter.name(), parameter.kind,
                        value.is_set() ? fmt::format("`{}`", to_toml(value)) : "not set",
                        parameter.help);
  }
  return page;
}

}  // namespace tryst
