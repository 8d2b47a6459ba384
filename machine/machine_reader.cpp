#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "generated/presets.hpp"
#include "machine/keys/toml.hpp"
#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "machine/stack.hpp"
#include "machine/trust_record.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

Machine load_relative(const std::string& name, const std::filesystem::path& folder,
                      const Location& asked_at, int depth);

/// Reads one file, on top of the machine that it extends.
class MachineReader {
 public:
  MachineReader(std::string_view text, std::filesystem::path file)
      : file_(std::move(file)), entries_(parse_toml(text, file_)) {}

  Machine read(int depth) {
    if (entries_.empty()) throw InputError({file_}, "the machine file is empty");
    check_format();
    Machine machine;
    if (const auto base = take("extends")) {
      machine = load_relative(text_of(*base), file_.parent_path(), where(*base), depth + 1);
    }
    machine.name = file_;
    const auto description = take("description");
    machine.description = description ? text_of(*description) : "";

    std::vector<TomlEntry> trust;
    std::ranges::copy_if(entries_, std::back_inserter(trust), is_trust_entry);
    std::erase_if(entries_, is_trust_entry);

    const ParameterTable table = parameters_of(machine);
    const auto is_value = [](const TomlEntry& entry) { return !entry.key.starts_with("origin."); };
    const auto origins = std::ranges::stable_partition(entries_, is_value);
    const std::span values(entries_.begin(), origins.begin());
    for (const TomlEntry& entry : values) read_value(entry, table, machine);
    // A whole section's origin comes first, so that a single key's can replace it.
    std::ranges::stable_sort(origins, {},
                             [](const auto& e) { return std::ranges::count(e.key, '.'); });
    for (const TomlEntry& entry : origins) read_origin(entry, values, table, machine);
    select_by_library(machine);
    if (!trust.empty()) read_trust(trust, file_, machine);
    return machine;
  }

 private:
  Location where(const TomlEntry& entry) const { return {file_, entry.line}; }

  std::string text_of(const TomlEntry& entry) const {
    return located(where(entry), [&] { return entry.value.text(); });
  }

  std::optional<TomlEntry> take(std::string_view key) {
    const auto found = std::ranges::find(entries_, key, &TomlEntry::key);
    if (found == entries_.end()) return std::nullopt;
    TomlEntry entry = std::move(*found);
    entries_.erase(found);
    return entry;
  }

  void check_format() {
    const auto entry = take("format");
    if (!entry) return;
    const std::int64_t format = to_integer(text_of(*entry)).value_or(0);
    if (format < 1) throw InputError(where(*entry), "format must be a whole number, such as 1");
    if (format > machine_format) {
      throw InputError(where(*entry), fmt::format("format {} is newer than this Tryst, which reads "
                                                  "format {}",
                                                  format, machine_format));
    }
  }

  void read_value(const TomlEntry& entry, const ParameterTable& table, Machine& machine) const {
    if (!table.find(entry.key)) {
      check_outline(entry, table);
      if (!entry.value.is_set()) return;
    }
    located(where(entry), [&] {
      const MachineParameter& parameter = table.at(entry.key);
      parameter.assign(parameter.names_a_file(entry.value)
                           ? SettingValue{(file_.parent_path() / entry.value.text()).string()}
                           : entry.value);
    });
    machine.provenance[entry.key] = {.origin = Origin::file, .where = where(entry)};
  }

  /// Rejects an empty section that is unknown, and a misspelt or misplaced key of the file's head.
  void check_outline(const TomlEntry& entry, const ParameterTable& table) const {
    std::vector<std::string_view> outline{"format", "extends", "description"};
    const std::string_view name = std::string_view(entry.key).substr(entry.key.rfind('.') + 1);
    if (std::ranges::count(outline, name) > 0) {
      throw InputError(where(entry), fmt::format("{} belongs above the first section", name));
    }
    for (const MachineParameter& parameter : table) {
      if (entry.value.is_set() && (name != entry.key || parameter.name() == name)) return;
      if (!entry.value.is_set() && parameter.section() == entry.key) return;
      if (outline.back() != parameter.section()) outline.push_back(parameter.section());
    }
    throw InputError(where(entry),
                     fmt::format("unknown key \"{}\"; {}", entry.key, suggest(entry.key, outline)));
  }

  /// The entry's key is origin.ORIGIN.SECTION or origin.ORIGIN.SECTION.NAME.
  void read_origin(const TomlEntry& entry, std::span<const TomlEntry> values,
                   const ParameterTable& table, Machine& machine) const {
    const std::string path = entry.key.substr(entry.key.find('.') + 1);
    const std::string name = path.substr(0, path.find('.'));
    const auto stated =
        std::span(origin_names).subspan(static_cast<std::size_t>(Origin::published));
    const auto found = std::ranges::find(stated, name);
    if (found == stated.end()) {
      throw InputError(where(entry),
                       fmt::format("unknown origin \"{}\"; {}", name, suggest(name, stated)));
    }
    if (!entry.value.is_set()) return;

    const std::string subject = path.substr(path.find('.') + 1);
    if (std::ranges::find(table, subject, &MachineParameter::section) == table.end()) {
      located(where(entry), [&] { table.at(subject); });
    }
    for (const TomlEntry& value : values) {
      if (value.key != subject && !value.key.starts_with(subject + ".")) continue;
      machine.provenance[value.key] = {static_cast<Origin>(&*found - origin_names.data()),
                                       text_of(entry), where(value)};
    }
  }

  std::filesystem::path file_;
  std::vector<TomlEntry> entries_;
};

Machine load_relative(const std::string& name, const std::filesystem::path& folder,
                      const Location& asked_at, int depth) {
  constexpr int deepest = 32;
  if (depth > deepest) {
    throw InputError(asked_at, fmt::format("files extend one another in a circle, or more than {} "
                                           "deep",
                                           deepest));
  }
  for (const EmbeddedFile& preset : embedded::presets) {
    if (!equal_ignoring_case(preset.name, name)) continue;
    Machine machine = MachineReader(preset.text, fmt::format("{}.toml", preset.name)).read(depth);
    machine.name = preset.name;
    // No user can have edited a preset, whatever its checksum says.
    machine.trust.is_edited = false;
    return machine;
  }
  const std::filesystem::path file = folder / name;
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) {
    const std::vector<std::string> presets = preset_names();
    const std::vector<std::string_view> known(presets.begin(), presets.end());
    const bool is_path = name.find_first_of("./") != std::string::npos;
    throw InputError(asked_at, is_path ? fmt::format("there is no machine file {}", file.string())
                                       : fmt::format("\"{}\" is neither a preset nor a file; {}",
                                                     name, suggest(name, known)));
  }
  return MachineReader(read_text(file), file).read(depth);
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  names.reserve(embedded::presets.size());
  for (const EmbeddedFile& preset : embedded::presets) names.emplace_back(preset.name);
  return names;
}

Machine load_machine(const std::string& preset_or_file) {
  return load_relative(preset_or_file, {}, {"--machine"}, 0);
}

Machine parse_machine(std::string_view text, const std::filesystem::path& file) {
  return MachineReader(text, file).read(0);
}

}  // namespace tryst
