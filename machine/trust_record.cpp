#include "machine/trust_record.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <zlib.h>

#include "machine/settings.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

using CheckedValues = std::map<std::string, std::string>;

constexpr std::string_view check_columns =
    "pattern, cases, nodes, ranks per node, median error, largest error";

/// All that differs from its default, but for the names of hosts, which cost nothing.
CheckedValues values_to_check(const Machine& machine) {
  Machine blank;
  const ParameterTable defaults = parameters_of(blank);
  CheckedValues values;
  for (const Setting& setting : settings_of(machine)) {
    const std::string key = setting.key();
    if (key == "topology.hosts" || key == "topology.host_list") continue;
    if (setting.value == defaults.at(key).get()) continue;
    // A path is spelt anew for each folder that the file is written to.
    values[key] = setting.is_path ? std::filesystem::path(setting.value.text()).filename().string()
                                  : to_toml(setting.value);
  }
  return values;
}

std::string checksum_of_values(const CheckedValues& values) {
  std::string text;
  for (const auto& [key, value] : values) text += fmt::format("{}={}\n", key, value);
  return fmt::format("{:08x}",
                     crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

const SettingValue::List& list_in(const SettingValue& value) {
  const auto* list = std::get_if<SettingValue::List>(&value.content);
  if (list == nullptr) throw InputError("expected a list in brackets");
  return *list;
}

std::vector<std::string> texts_in(const SettingValue& value) {
  std::vector<std::string> texts;
  std::ranges::transform(list_in(value), std::back_inserter(texts), &SettingValue::text);
  // They become part of a report's one line.
  for (const std::string& text : texts) {
    if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; }))
      throw InputError("a text must be one line, with no control characters");
  }
  return texts;
}

std::int64_t count_in(const std::string& text) {
  const auto count = Codec<std::int32_t>::read({text});
  if (count < 1) throw InputError("a count must be at least 1");
  return count;
}

double error_in(std::string_view text) {
  text = trim(text);
  const auto number =
      text.ends_with('%') ? to_real(trim(text.substr(0, text.size() - 1))) : std::nullopt;
  if (!number || *number < 0 || *number > 1e12)
    throw InputError(fmt::format(R"("{}" is no error: write it as in "4.5%")", text));
  return std::round(*number * 10) / 1000;
}

/// A row that names no binding had that of its file.
std::string usual_binding(const Check& check, const Machine& machine) {
  return binding_kind(machine.node.bind, check.ranks_per_node);
}

Check check_in(const SettingValue& row, const Machine& machine) {
  const std::vector<std::string> cells = texts_in(row);
  if (cells.size() != 6 && cells.size() != 7)
    throw InputError(fmt::format("expected {}", check_columns));
  Check check{to_lower(trim(cells[0])), count_in(cells[1]), count_in(cells[2]),
              count_in(cells[3]),       error_in(cells[4]), error_in(cells[5])};
  check.bind = cells.size() == 7 ? to_lower(trim(cells[6])) : usual_binding(check, machine);
  if (binding_kind(check.bind, 2) != check.bind)
    throw InputError("the binding must be cores, numa or sockets");
  if (check.work.empty()) throw InputError("the pattern has no name");
  if (check.median_error > check.max_error)
    throw InputError("the median error is above the largest");
  return check;
}

std::string list_assignment(std::string_view name, const std::vector<std::string>& texts) {
  if (texts.empty()) return "";
  return fmt::format("{} = {}\n", name, to_toml(Codec<std::vector<std::string>>::write(texts)));
}

}  // namespace

bool is_trust_entry(const TomlEntry& entry) {
  return entry.key.starts_with("trust.") || (entry.key == "trust" && !entry.value.is_set());
}

void read_trust(std::span<const TomlEntry> entries, const std::string& file, Machine& machine) {
  constexpr auto keys = std::to_array<std::string_view>(
      {"trust.checks", "trust.unexplained", "trust.changed", "trust.edited", "trust.checksum"});
  TrustRecord record;
  CheckedValues values = values_to_check(machine);
  const std::string checksum = checksum_of_values(values);
  const auto read = [&](std::string_view key, const SettingValue& value) {
    if (key == "trust.checks") {
      for (const SettingValue& row : list_in(value)) {
        const Location which{fmt::format("row {}", record.checks.size() + 1)};
        record.checks.push_back(located(which, [&] { return check_in(row, machine); }));
      }
    } else if (key == "trust.unexplained") {
      record.unexplained = texts_in(value);
    } else if (key == "trust.changed") {
      const ParameterTable table = parameters_of(machine);
      // No value is spelt so, and so the key differs whatever it holds.
      for (const std::string& changed : texts_in(value)) values[table.at(changed).key] = "";
    } else if (key == "trust.edited") {
      record.is_edited |= Codec<bool>::read(value);
    } else {
      record.is_edited |= !equal_ignoring_case(value.text(), checksum);
    }
  };
  for (const TomlEntry& entry : entries) {
    if (entry.key == "trust") continue;
    located({file, entry.line}, [&] {
      if (std::ranges::count(keys, entry.key) == 0)
        throw InputError(
            fmt::format("unknown key \"{}\"; {}", entry.key, suggest(entry.key, keys)));
      located({entry.key}, [&] { read(entry.key, entry.value); });
    });
  }
  record.checked_values = std::make_shared<const CheckedValues>(std::move(values));
  machine.trust = std::move(record);
}

std::string trust_section(const Machine& machine) {
  const TrustRecord& record = machine.trust;
  if (record.is_empty()) return "";
  std::string text = "\n[trust]\n";
  if (!record.checks.empty()) {
    text += fmt::format("checks = [\n  # {}\n", check_columns);
    for (const Check& check : record.checks) {
      text += fmt::format(
          "  [{}, {}, {}, {}, \"{:.1f}%\", \"{:.1f}%\"{}],\n", to_toml({check.work}), check.cases,
          check.nodes, check.ranks_per_node, 100 * check.median_error, 100 * check.max_error,
          check.bind == usual_binding(check, machine) ? "" : ", " + to_toml({check.bind}));
    }
    text += "]\n";
  }
  text += list_assignment("unexplained", record.unexplained);
  text += list_assignment("changed", changed_since_check(machine));
  if (record.is_edited) text += "edited = true\n";
  return text + fmt::format("checksum = \"{}\"\n", checksum_of_values(values_to_check(machine)));
}

std::vector<std::string> changed_since_check(const Machine& machine) {
  if (!machine.trust.checked_values) return {};
  CheckedValues differences;
  std::ranges::set_symmetric_difference(*machine.trust.checked_values, values_to_check(machine),
                                        std::inserter(differences, differences.end()));
  std::vector<std::string> keys;
  keys.reserve(differences.size());
  for (const auto& [key, value] : differences) keys.push_back(key);
  return keys;
}

void add_checks(Machine& machine, std::span<const Check> checks) {
  TrustRecord& record = machine.trust;
  if (record.is_edited || !changed_since_check(machine).empty()) record.checks.clear();
  for (const Check& check : checks)
    std::erase_if(record.checks, [&](const Check& old) { return are_alike(old, check); });
  record.checks.insert(record.checks.end(), checks.begin(), checks.end());
  record.checked_values = std::make_shared<const CheckedValues>(values_to_check(machine));
  record.is_edited = false;
}

}  // namespace tryst
