#include "study/sweep/arguments.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "study/sweep/values.hpp"

namespace tryst {
namespace {

struct Placeholder {
  /// With its braces.
  std::string_view text;
  std::size_t start = 0;
  std::string_view key;
  std::string_view unit;
};

bool is_key_name(std::string_view text) {
  return !text.empty() && std::isalpha(static_cast<unsigned char>(text.front())) != 0 &&
         std::ranges::all_of(
             text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; });
}

std::vector<Placeholder> placeholders_in(std::string_view word) {
  std::vector<Placeholder> found;
  for (std::size_t open = word.find('{'); open != std::string_view::npos;
       open = word.find('{', open + 1)) {
    const std::size_t close = word.find_first_of("{}", open + 1);
    if (close == std::string_view::npos) break;
    if (word[close] == '{' || (open > 0 && word[open - 1] == '$')) continue;
    const std::string_view inside = word.substr(open + 1, close - open - 1);
    const std::string_view key = inside.substr(0, inside.find(':'));
    if (!is_key_name(key)) continue;
    found.push_back({word.substr(open, close - open + 1), open, key,
                     inside.substr(std::min(inside.size(), key.size() + 1))});
  }
  return found;
}

/// A whole number has no exponent, since programs read it with atoi.
std::string as_argument(double number) {
  const double whole = std::round(number);
  return std::abs(number - whole) <= 1e-13 * std::abs(number) ? fmt::format("{:.0f}", whole)
                                                              : fmt::format("{:.12g}", number);
}

std::string text_for(const Placeholder& placeholder, const std::string& value) {
  const auto measure = measure_of(value);
  if (placeholder.unit == "text") return value;
  if (placeholder.unit.empty()) {
    const bool is_plain = value.find_first_not_of("+-.0123456789") == std::string::npos;
    return measure && !is_plain ? as_argument(measure->number) : value;
  }

  const Location where{std::string(placeholder.text)};
  const auto one = measure_of(fmt::format("1{}", placeholder.unit));
  if (!one || one->unit.empty() || one->number <= 0)
    throw InputError(where, "after the colon comes a unit, such as KiB or us, or the word text");
  // A bare number may stand for bytes, and zero for anything.
  const bool fits = measure && (measure->unit == one->unit || measure->number == 0 ||
                                (measure->unit.empty() && one->unit == "B"));
  if (!fits)
    throw InputError(where, fmt::format("\"{}\" cannot be given in {}", value, placeholder.unit));
  return as_argument(measure->number / one->number);
}

/// Braces within a longer text may be another language's, as in a line of Python.
void refuse_if_whole(std::string_view word, const Placeholder& placeholder) {
  const bool is_whole = word.ends_with(placeholder.text) &&
                        (placeholder.start == 0 || word[placeholder.start - 1] == '=');
  if (!is_whole) return;
  throw InputError({std::string(placeholder.text)},
                   fmt::format("it has no value; add --vary {}=A,B,C", placeholder.key));
}

}  // namespace

bool has_placeholder(const std::vector<std::string>& words, std::string_view key) {
  return std::ranges::any_of(words, [&](const std::string& word) {
    return std::ranges::count(placeholders_in(word), key, &Placeholder::key) > 0;
  });
}

std::vector<std::string> filled_in(const std::vector<std::string>& words,
                                   const ArgumentValues& values) {
  std::vector<std::string> filled;
  for (const std::string& word : words) {
    std::string& text = filled.emplace_back();
    std::size_t copied = 0;
    for (const Placeholder& placeholder : placeholders_in(word)) {
      const auto value = values.find(placeholder.key);
      if (value == values.end()) {
        refuse_if_whole(word, placeholder);
        continue;
      }
      text += word.substr(copied, placeholder.start - copied);
      text += text_for(placeholder, value->second);
      copied = placeholder.start + placeholder.text.size();
    }
    text += word.substr(copied);
  }
  return filled;
}

}  // namespace tryst
