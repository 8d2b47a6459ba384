#include "cli/completion/vocabulary.hpp"

#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "mapping/launcher_file.hpp"
#include "report/mapping/map_report.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "study/advice/remedy.hpp"
#include "study/sweep/grid.hpp"

namespace tryst::cli {
namespace {

using Words = std::vector<std::string>;

Words words_of(const auto& names) { return {names.begin(), names.end()}; }

Words pattern_names() {
  Words names;
  for (const BuiltinPattern& pattern : builtin_patterns()) names.emplace_back(pattern.name);
  return names;
}

Words mapping_names() { return {"block", "cyclic", "folded", "random"}; }

/// Each key with the values that it can take, where those are few.
using Keys = std::map<std::string, Words, std::less<>>;

Keys machine_keys() {
  Keys keys;
  Machine blank;
  for (const MachineParameter& parameter : parameters_of(blank)) {
    keys[parameter.key] = words_of(parameter.choices);
  }
  return keys;
}

Keys variable_keys(std::string_view prefix) {
  Keys keys;
  for (const std::string_view name : known_variable_names())
    keys[fmt::format("{}{}", prefix, name)];
  return keys;
}

Keys parameter_keys(const std::string& workload) {
  PatternSource source;
  std::error_code ignored;
  if (const auto pattern = find_builtin_pattern(workload)) {
    source = pattern->source();
  } else if (workload.ends_with(".lua") && std::filesystem::is_regular_file(workload, ignored)) {
    source = {workload, read_text(workload)};
  }
  Keys keys;
  for (const DeclaredParameter& parameter : declared_parameters(source)) {
    // The shell puts the word on the command line as it is.
    if (shell_word(parameter.name) == parameter.name) keys[parameter.name];
  }
  return keys;
}

Keys sweep_keys(const std::string& workload) {
  Keys keys{{"map", mapping_names()}, {"machine", preset_names()}, {"workload", pattern_names()}};
  for (const std::string_view key : job_keys()) keys[std::string(key)];
  keys.merge(machine_keys());
  keys.merge(variable_keys("env."));
  keys.merge(parameter_keys(workload));
  return keys;
}

/// The keys, and after an equals sign the key's values, of which a list may have several.
Completions assignments(const Keys& keys, std::string_view typed) {
  Completions found;
  const std::size_t equals = typed.find('=');
  if (equals == std::string_view::npos) {
    for (const auto& [key, values] : keys) found.words.push_back(key + "=");
  } else if (const auto key = keys.find(typed.substr(0, equals)); key != keys.end()) {
    const std::string before(typed.substr(0, typed.find_last_of("=,") + 1));
    for (const std::string& value : key->second) found.words.push_back(before + value);
  }
  return found;
}

}  // namespace

Completions vocabulary_of(const Option& option, std::string_view typed,
                          const std::string& workload) {
  const std::string_view name = split_words(option.names, ",").back();
  if (name == "WORKLOAD") return {pattern_names(), true};
  if (name == "NAME") return {pattern_names()};
  if (name == "SHELL") return {Words{"bash", "zsh"}};
  if (name == "COLLECTIVE") return {words_of(collective_names)};
  if (name == "MACHINE" || option.value_name == "PRESET|FILE") return {preset_names(), true};
  if (name == "--map" || option.value_name == "MAP...") return {mapping_names(), true};
  if (name == "--bind") return {words_of(binding_names), true};
  if (name == "--objective") return {words_of(objective_names)};
  if (name == "--export") return {words_of(launcher_format_names)};
  if (name == "--skip") return {words_of(topic_names)};
  if (name == "--set") return assignments(machine_keys(), typed);
  if (name == "--env") return assignments(variable_keys(""), typed);
  if (name == "--param") return assignments(parameter_keys(workload), typed);
  if (option.value_name == "KEY=VALUES") return assignments(sweep_keys(workload), typed);
  // The help spells out some choices, as in "openmpi|mpich".
  if (!option.value_name.empty() && option.value_name == to_lower(option.value_name)) {
    return {words_of(split_words(option.value_name, "|"))};
  }
  return {.includes_files = true};
}

}  // namespace tryst::cli
