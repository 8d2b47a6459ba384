#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "machine/keys/toml.hpp"
#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "machine/trust_record.hpp"
#include "sim/files/files.hpp"
#include "sim/files/output_target.hpp"

namespace tryst {
namespace {

std::string file_head(const Machine& machine) {
  std::string text = fmt::format("format = {}\n", machine_format);
  if (!machine.description.empty()) {
    text += fmt::format("description = {}\n", to_toml({machine.description}));
  }
  return text;
}

std::string assignment(const Setting& setting) {
  return setting.value.is_set() ? fmt::format("{} = {}", setting.name, to_toml(setting.value))
                                : fmt::format("# {} is not set", setting.name);
}

std::string value_sections(std::span<const Setting> settings, bool with_origins) {
  std::string text;
  std::string_view section;
  for (const Setting& setting : settings) {
    if (setting.section != section) text += fmt::format("\n[{}]\n", setting.section);
    section = setting.section;
    text +=
        with_origins && setting.value.is_set()
            ? fmt::format("{:<38} # {}\n", assignment(setting), name_of(setting.provenance.origin))
            : assignment(setting) + "\n";
  }
  return text;
}

std::string origin_sections(std::span<const Setting> settings) {
  std::string text;
  for (const Origin origin :
       {Origin::published, Origin::assumed, Origin::measured, Origin::set, Origin::env}) {
    std::string lines;
    for (const Setting& setting : settings) {
      if (setting.provenance.origin != origin || !setting.value.is_set()) continue;
      lines += fmt::format("{} = {}\n", setting.key(), to_toml({setting.provenance.source}));
    }
    if (!lines.empty()) text += fmt::format("\n[origin.{}]\n{}", name_of(origin), lines);
  }
  return text;
}

}  // namespace

std::string describe_machine(const Machine& machine) {
  std::vector<Setting> settings = settings_of(machine);
  for (Setting& setting : settings) {
    if (setting.is_path) setting.value = {std::filesystem::absolute(setting.value.text()).string()};
  }
  return file_head(machine) + value_sections(settings, true) + origin_sections(settings) +
         trust_section(machine);
}

std::string machine_file_text(const Machine& machine, const std::filesystem::path& folder) {
  std::vector<Setting> settings = changed_settings(machine);
  for (Setting& setting : settings) {
    if (!setting.is_path) continue;
    const std::filesystem::path path = std::filesystem::absolute(setting.value.text());
    setting.value = {std::filesystem::proximate(path, folder).string()};
  }
  return file_head(machine) + value_sections(settings, false) + origin_sections(settings) +
         trust_section(machine);
}

void write_machine(const std::filesystem::path& file, const Machine& machine) {
  const std::filesystem::path folder =
      OutputTarget(file).is_stream() ? "." : std::filesystem::absolute(file).parent_path();
  write_atomically(file, machine_file_text(machine, folder));
}

}  // namespace tryst
