#include "machine/keys/toml.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

SettingValue value_of(const toml::node& node, const std::string& file) {
  if (const auto* text = node.as_string()) return {text->get()};
  if (const auto* count = node.as_integer()) return {count->get()};
  if (const auto* number = node.as_floating_point()) return {number->get()};
  if (const auto* flag = node.as_boolean()) return {flag->get()};
  if (const auto* array = node.as_array()) {
    SettingValue::List items;
    for (const toml::node& item : *array) items.push_back(value_of(item, file));
    return {items};
  }
  throw InputError({file, node.source().begin.line},
                   "a value must be text, a number, true, false or a list of these");
}

void flatten(const toml::table& table, const std::string& prefix, const std::string& file,
             std::vector<TomlEntry>& entries) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    const toml::table* inner = node.as_table();
    if (inner && !inner->empty()) {
      flatten(*inner, key + ".", file, entries);
    } else {
      entries.push_back(
          {key, inner ? SettingValue() : value_of(node, file), name.source().begin.line});
    }
  }
}

/// A value with a unit and no quotes is the commonest slip, and the parser's words do not help.
std::string advice_on(std::string_view text, std::size_t line_number) {
  const auto lines = split_lines(text);
  if (line_number == 0 || line_number > lines.size()) return "";
  const std::string_view line = lines[line_number - 1];
  const auto sides = split_words(line.substr(0, line.find('#')), "=");
  if (sides.size() != 2 || sides[1].find_first_of("\"'[{") != std::string_view::npos) return "";
  const std::string_view value = trim(sides[1]);
  if (value.empty() || to_real(value) || value == "true" || value == "false") return "";
  return fmt::format("; text and values with a unit need quotes: {} = \"{}\"", trim(sides[0]),
                     value);
}

/// The parser recurses once for each part of a dotted key, with no limit of its own.
void check_key_depth(std::string_view text, const std::string& file) {
  constexpr std::int64_t most_dots = 256;
  Location where{file};
  for (const std::string_view line : split_lines(text)) {
    ++where.line;
    if (std::ranges::count(line.substr(0, line.rfind('=')), '.') > most_dots &&
        !line.starts_with('#')) {
      throw InputError(where, fmt::format("a key has more than {} parts", most_dots));
    }
  }
}

}  // namespace

std::vector<TomlEntry> parse_toml(std::string_view text, const std::string& file) {
  check_key_depth(text, file);
  std::vector<TomlEntry> entries;
  try {
    flatten(toml::parse(text), "", file, entries);
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw InputError({file, line}, std::string(error.description()) + advice_on(text, line));
  }
  std::ranges::stable_sort(entries, {}, &TomlEntry::line);
  return entries;
}

std::string to_toml(const SettingValue& value) {
  if (const auto* list = std::get_if<SettingValue::List>(&value.content)) {
    std::vector<std::string> items;
    for (const SettingValue& item : *list) items.push_back(to_toml(item));
    const std::string line = fmt::format("[{}]", fmt::join(items, ", "));
    constexpr std::size_t longest_line = 100;
    return line.size() <= longest_line ? line
                                       : fmt::format("[\n  {},\n]", fmt::join(items, ",\n  "));
  }
  if (const auto* text = std::get_if<std::string>(&value.content)) {
    std::ostringstream quoted;
    using enum toml::format_flags;
    quoted << toml::toml_formatter(toml::value(*text),
                                   allow_unicode_strings | allow_multi_line_strings);
    return quoted.str();
  }
  return value.text();
}

}  // namespace tryst
