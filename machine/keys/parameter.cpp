#include "machine/keys/parameter.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

void check_range(const SettingValue& value, double least, double most) {
  if (const auto* list = std::get_if<SettingValue::List>(&value.content)) {
    for (const SettingValue& item : *list) check_range(item, least, most);
    return;
  }
  const std::string text = value.text();
  const bool is_unlimited = text == "unlimited";
  // What follows the number is a unit. It can only make the value larger.
  const double number = is_unlimited ? HUGE_VAL : std::strtod(text.c_str(), nullptr);
  if (number < least) throw InputError(fmt::format("{} is below the least value, {}", text, least));
  if (number > most) throw InputError(fmt::format("{} is above the largest value, {}", text, most));
}

}  // namespace

bool MachineParameter::names_a_file(const SettingValue& value) const {
  const auto* text = std::get_if<std::string>(&value.content);
  return path_unless && text != nullptr && !text->empty() &&
         text->find('\n') == std::string::npos && std::ranges::count(*path_unless, *text) == 0;
}

void MachineParameter::assign(const SettingValue& value) const {
  located({key}, [&] { set(value); });
}

MachineParameter& MachineParameter::between(double least, double most) {
  set = [least, most, read = get, write = std::move(set)](const SettingValue& value) {
    write(value);
    check_range(read(), least, most);
  };
  return *this;
}

MachineParameter& MachineParameter::as_path(const std::vector<std::string_view>& unless) {
  kind = unless.empty() ? "file" : fmt::format("{} or a file", fmt::join(unless, ", "));
  path_unless = unless;
  return *this;
}

MachineParameter& ParameterTable::add(std::string_view name, MachineParameter parameter) {
  parameter.key = section_.empty() ? std::string(name) : fmt::format("{}.{}", section_, name);
  parameter.applies = applies_;
  return parameters_.emplace_back(std::move(parameter));
}

MachineParameter& ParameterTable::add_choice(std::string_view name,
                                             const std::vector<std::string_view>& spellings,
                                             std::string_view help,
                                             std::function<std::size_t()> get,
                                             std::function<void(std::size_t)> set) {
  auto spell = [spellings, get = std::move(get)] {
    return SettingValue{std::string(spellings[get()])};
  };
  auto choose = [spellings, set = std::move(set)](const SettingValue& value) {
    const auto found = std::ranges::find(spellings, to_lower(value.text()));
    if (found == spellings.end()) {
      throw InputError(fmt::format("\"{}\" is not a choice; {}", value.text(),
                                   suggest(value.text(), spellings)));
    }
    set(found - spellings.begin());
  };
  return add(name, {.kind = fmt::to_string(fmt::join(spellings, ", ")),
                    .help = help,
                    .get = std::move(spell),
                    .set = std::move(choose),
                    .choices = spellings});
}

const MachineParameter* ParameterTable::find(std::string_view key) const {
  const auto found = std::ranges::find(parameters_, key, &MachineParameter::key);
  return found == parameters_.end() ? nullptr : &*found;
}

const MachineParameter& ParameterTable::at(std::string_view key) const {
  if (const MachineParameter* parameter = find(key)) return *parameter;

  // The right name in the wrong section, or in none, is nearer than any misspelling.
  const std::string_view name = key.substr(key.rfind('.') + 1);
  std::vector<std::string_view> keys;
  std::vector<std::string_view> namesakes;
  for (const MachineParameter& parameter : parameters_) {
    keys.push_back(parameter.key);
    if (parameter.name() == name) namesakes.push_back(parameter.key);
  }
  const std::string advice =
      namesakes.empty() ? suggest(key, keys)
                        : fmt::format("did you mean \"{}\"?", fmt::join(namesakes, "\" or \""));
  throw InputError(fmt::format("unknown key \"{}\"; {}", key, advice));
}

}  // namespace tryst
