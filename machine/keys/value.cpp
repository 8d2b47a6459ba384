#include "machine/keys/value.hpp"

#include <limits>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {

std::string SettingValue::text() const {
  if (const auto* flag = std::get_if<bool>(&content)) return *flag ? "true" : "false";
  if (const auto* count = std::get_if<std::int64_t>(&content)) return std::to_string(*count);
  if (const auto* number = std::get_if<double>(&content)) return fmt::format("{}", *number);
  if (const auto* words = std::get_if<std::string>(&content)) return *words;
  throw InputError("expected one value, not a list");
}

SettingValue::List SettingValue::items(std::string_view separators) const {
  if (const auto* list = std::get_if<List>(&content)) return *list;
  const std::string whole = text();
  List list;
  for (const std::string_view word : split_words(whole, separators)) {
    list.push_back({std::string(trim(word))});
  }
  return list;
}

bool Codec<bool>::read(const SettingValue& value) {
  const std::string text = to_lower(value.text());
  if (text != "true" && text != "false") {
    throw InputError(fmt::format("\"{}\" is neither true nor false", value.text()));
  }
  return text == "true";
}

template <std::signed_integral Integer>
Integer Codec<Integer>::read(const SettingValue& value) {
  constexpr Integer largest = std::numeric_limits<Integer>::max();
  const std::string text = value.text();
  if (equal_ignoring_case(text, "unlimited")) return largest;
  const auto count = to_integer(text);
  if (!count) throw InputError(fmt::format("\"{}\" is not a whole number", text));
  if (*count < 0) throw InputError(fmt::format("{} is negative", *count));
  if (*count > largest) {
    throw InputError(fmt::format("{} passes the limit of {}", *count, with_commas(largest)));
  }
  return static_cast<Integer>(*count);
}

template <std::signed_integral Integer>
SettingValue Codec<Integer>::write(Integer count) {
  if (count == std::numeric_limits<Integer>::max()) return {std::string("unlimited")};
  return {std::int64_t{count}};
}

template struct Codec<std::int32_t>;
template struct Codec<std::int64_t>;

double Codec<double>::read(const SettingValue& value) {
  const auto number = to_real(value.text());
  if (!number) throw InputError(fmt::format("\"{}\" is not a number", value.text()));
  if (*number < 0) throw InputError(fmt::format("{} is negative", *number));
  return *number;
}

}  // namespace tryst
