#include "study/sweep/values.hpp"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "sim/units.hpp"

namespace tryst {
namespace {

struct TypedNumber {
  double number = 0;
  std::string_view unit;
};

/// "4" and "KiB" of "4 KiB". A shape such as 4x4 and a name such as 4.map are not numbers.
std::optional<TypedNumber> typed_number(std::string_view text) {
  text = trim(text);
  TypedNumber typed;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), typed.number);
  if (error != std::errc() || !std::isfinite(typed.number)) return std::nullopt;
  typed.unit = trim({end, text.end()});
  if (typed.unit.find_first_of("0123456789.") != std::string_view::npos) return std::nullopt;
  return typed;
}

std::optional<Measure> measure_by(std::string_view unit, auto parse) {
  try {
    return Measure{parse(), unit};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// `typed` as a multiple of `unit`. A bare number may stand for bytes, and zero for anything.
double in_unit(const TypedNumber& typed, std::string_view unit) {
  if (typed.unit == unit || (typed.number == 0 && typed.unit.empty())) return typed.number;
  const auto from = measure_of(fmt::format("1{}", typed.unit.empty() ? "B" : typed.unit));
  const auto to = measure_of(fmt::format("1{}", unit));
  if (!from || !to || from->unit != to->unit) {
    throw InputError("its ends and its step need units of one kind");
  }
  return typed.number * from->number / to->number;
}

std::vector<std::string_view> split_outside_brackets(std::string_view text) {
  std::vector<std::string_view> items;
  int depth = 0;
  bool is_quoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (text[i] == '[') ++depth;
    if (text[i] == ']') --depth;
    if (text[i] != ',' || depth > 0) continue;
    items.push_back(trim(text.substr(start, i - start)));
    start = i + 1;
  }
  if (is_quoted || depth != 0) throw InputError("a bracket or a quote has no partner");
  items.push_back(trim(text.substr(start)));
  return items;
}

}  // namespace

std::optional<Measure> measure_of(std::string_view text) {
  const auto typed = typed_number(text);
  if (!typed) return std::nullopt;
  if (typed->unit.empty()) return Measure{typed->number, ""};
  if (auto time = measure_by("s", [&] { return parse_time(text).seconds(); })) return time;
  const auto bytes = [&] { return static_cast<double>(parse_bytes(text).count()); };
  if (auto size = measure_by("B", bytes)) return size;
  return measure_by("B/s", [&] { return parse_rate(text).bytes_per_second(); });
}

ValueList::ValueList(std::string_view text) {
  for (std::string_view item : split_outside_brackets(text)) {
    if (item.empty()) throw InputError("a value is empty");
    if (item.size() > 1 && item.starts_with('"') && item.ends_with('"')) {
      items_.push_back({std::string(item.substr(1, item.size() - 2))});
    } else {
      const Location range{fmt::format("the range {}", item)};
      items_.push_back({std::string(item), located(range, [&] { return read_range(item); })});
    }
  }
}

std::optional<ValueList::Range> ValueList::read_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  const std::size_t colon = std::min(text.find(':', dots), text.size());
  const auto from = typed_number(text.substr(0, dots));
  if (!from || from->unit.starts_with('/')) return std::nullopt;
  const auto to = typed_number(text.substr(dots + 2, colon - dots - 2));
  if (!to) throw InputError("it must end with a number");

  Range range{.unit = std::string(from->unit.empty() ? to->unit : from->unit)};
  const std::string_view usual_step = range.unit.empty() ? "+1" : "x2";
  std::string_view step_text = colon < text.size() ? trim(text.substr(colon + 1)) : usual_step;
  range.is_geometric = step_text.starts_with('x') || step_text.starts_with('*');
  if (range.is_geometric || step_text.starts_with('+')) step_text.remove_prefix(1);
  const auto step = typed_number(step_text);
  if (!step || (range.is_geometric && !step->unit.empty())) {
    throw InputError("its step must be such as +4KiB or x2");
  }
  range.first = in_unit(*from, range.unit);
  range.step = range.is_geometric ? step->number : in_unit(*step, range.unit);
  const double last = in_unit(*to, range.unit);

  if (range.first >= 0x1p53) throw InputError("it must start below 2^53, or be a list of values");
  if (last < range.first) throw InputError("it ends below its start");
  if (range.is_geometric && range.first <= 0) {
    throw InputError("multiplying needs a start above zero; give a step to add, after \":+\"");
  }
  if (range.step <= (range.is_geometric ? 1 : 0)) throw InputError("its step leads nowhere");
  const double steps = range.is_geometric ? std::log(last / range.first) / std::log(range.step)
                                          : (last - range.first) / range.step;
  // Rounding must not lose the end of 0.1..0.3:+0.1.
  range.count = std::floor(steps + 1e-9) + 1;
  return range;
}

std::string ValueList::Range::at(double index) const {
  const double number = is_geometric ? first * std::pow(step, index) : first + step * index;
  const auto one = measure_of("1" + unit);
  if (one && one->unit == "B") return to_exact_string(Bytes::rounded(number * one->number));
  if (one && one->unit == "s") return to_exact_string(Time::from_seconds(number * one->number));
  return number == std::floor(number) ? fmt::format("{:.0f}{}", number, unit)
                                      : fmt::format("{:.12g}{}", number, unit);
}

double ValueList::count() const {
  double count = 0;
  for (const Item& item : items_) count += item.range ? item.range->count : 1;
  return count;
}

std::vector<std::string> ValueList::values() const {
  std::vector<std::string> values;
  for (const auto& [text, range] : items_) {
    if (!range) values.push_back(text);
    for (std::int64_t i = 0; range && i < static_cast<std::int64_t>(range->count); ++i) {
      values.push_back(range->at(static_cast<double>(i)));
    }
  }
  return values;
}

}  // namespace tryst
