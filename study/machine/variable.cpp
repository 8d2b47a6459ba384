#include "study/machine/variable.hpp"

#include <fmt/core.h>

#include "sim/text.hpp"
#include "study/machine/settings.hpp"

namespace tryst {

Bytes parse_library_size(std::string_view text) {
  std::string size = to_lower(trim(text));
  if (size == "inf") return Bytes::max();
  if (size.ends_with('b')) size.pop_back();
  if (!size.empty() && std::string_view("kmgt").find(size.back()) != std::string_view::npos) {
    size += "iB";
  }
  return parse_bytes(size);
}

bool Variable::as_switch() const {
  for (const char* yes : {"1", "y", "yes", "on", "true", "enable", "enabled"}) {
    if (equal_ignoring_case(text(), yes)) return true;
  }
  for (const char* no : {"0", "n", "no", "off", "false", "disable", "disabled"}) {
    if (equal_ignoring_case(text(), no)) return false;
  }
  throw InputError("the value must be 1 or 0, y or n, on or off");
}

std::string_view Variable::as_one_of(const std::vector<std::string_view>& choices) const {
  for (const std::string_view choice : choices) {
    if (equal_ignoring_case(text(), choice)) return choice;
  }
  throw InputError(fmt::format("unknown value; {}", suggest(text(), choices)));
}

Bytes Variable::size_of(std::string_view name, Bytes otherwise) const {
  const auto found = environment_.find(name);
  return found == environment_.end() ? otherwise : parse_library_size(found->second);
}

void Variable::set(std::string_view key, std::string_view value) {
  const ParameterTable table = parameters_of(machine_);
  const MachineParameter& parameter = table.at(key);
  const SettingValue before = parameter.get();
  parameter.assign({std::string(value)});
  if (parameter.get() == before) return;
  if (machine_.provenance_of(key).origin == Origin::set) effect_.overridden.emplace_back(key);
  machine_.provenance[parameter.key] = {Origin::env, effect_.name + "=" + effect_.value, {"--env"}};
  effect_.changes.push_back(
      {parameter.key, before.is_set() ? before.text() : "not set", parameter.get().text()});
}

void Variable::set_if_unset(std::string_view key, std::string_view value) {
  if (machine_.provenance_of(key).origin == Origin::by_default) set(key, value);
}

}  // namespace tryst
