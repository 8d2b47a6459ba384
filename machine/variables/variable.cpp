#include "machine/variables/variable.hpp"

#include <fmt/format.h>

#include "machine/settings.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

std::string shown(const SettingValue& value) {
  const auto* list = std::get_if<SettingValue::List>(&value.content);
  if (!list) return value.is_set() ? value.text() : "not set";
  std::string text;
  for (const SettingValue& item : *list) text += (text.empty() ? "" : ",") + item.text();
  return text.empty() ? "not set" : text;
}

}  // namespace

std::string_view Variable::as_one_of(const std::vector<std::string_view>& choices) const {
  for (const std::string_view choice : choices) {
    if (equal_ignoring_case(text(), choice)) return choice;
  }
  throw InputError(fmt::format("unknown value; {}", suggest(text(), choices)));
}

std::int64_t Variable::taken(LeadingNumber number) {
  if (!number.ignored.empty()) warn(fmt::format("the library reads this as {}", number.value));
  return number.value;
}

std::optional<std::string_view> Variable::value_of(std::string_view other) const {
  const auto found = environment_.find(other);
  if (found == environment_.end()) return std::nullopt;
  return found->second;
}

void Variable::set(std::string_view key, std::string_view value) {
  const ParameterTable table = parameters_of(machine_);
  const MachineParameter& parameter = table.at(key);
  const SettingValue before = parameter.get();
  parameter.assign({std::string(value)});
  if (parameter.get() == before) return;
  if (machine_.provenance_of(key).origin == Origin::set) {
    effect_.warnings.push_back(
        fmt::format("--env {} overrides the value that was given for {}.", effect_.name, key));
  }
  machine_.provenance[parameter.key] = {Origin::env, effect_.name + "=" + effect_.value, {"--env"}};
  effect_.changes.push_back({parameter.key, shown(before), shown(parameter.get())});
}

void Variable::set_if_unset(std::string_view key, std::string_view value) {
  if (machine_.provenance_of(key).origin == Origin::by_default) set(key, value);
}

void Variable::warn(std::string_view what) {
  effect_.warnings.push_back(fmt::format("--env {}={}: {}.", effect_.name, effect_.value, what));
}

void Variable::pass_over(std::string_view cause) {
  effect_.remark = cause;
  effect_.warnings.push_back(fmt::format("--env {} has no effect: {}.", effect_.name, cause));
}

}  // namespace tryst
