#include "sim/units.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

struct Unit {
  std::string_view name;
  std::int64_t scale;
};

constexpr std::int64_t kilo = 1000;
constexpr std::int64_t mega = kilo * kilo;
constexpr std::int64_t giga = mega * kilo;
constexpr std::int64_t tera = giga * kilo;

constexpr std::array time_units{Unit{"ps", 1}, Unit{"ns", kilo}, Unit{"us", mega}, Unit{"ms", giga},
                                Unit{"s", tera}};
constexpr std::array other_time_units{Unit{"µs", mega}, Unit{"μs", mega}, Unit{"sec", tera},
                                      Unit{"min", 60 * tera}, Unit{"h", 3600 * tera}};
constexpr std::array binary_units{Unit{"B", 1}, Unit{"KiB", 1LL << 10}, Unit{"MiB", 1LL << 20},
                                  Unit{"GiB", 1LL << 30}, Unit{"TiB", 1LL << 40}};
constexpr std::array decimal_units{Unit{"B", 1}, Unit{"kB", kilo}, Unit{"MB", mega},
                                   Unit{"GB", giga}, Unit{"TB", tera}};

constexpr std::string_view unlimited = "unlimited";

struct Reading {
  double number = 0;
  std::string_view unit;
};

Reading read_number(std::string_view text, std::string_view example) {
  text = trim(text);
  Reading reading;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), reading.number);
  if (error != std::errc() || !std::isfinite(reading.number)) {
    throw InputError(fmt::format("\"{}\" is not a number with a unit, such as {}", text, example));
  }
  if (reading.number < 0) throw InputError(fmt::format("\"{}\" is negative", text));
  reading.unit = trim({end, text.end()});
  return reading;
}

std::optional<double> scale_of(std::string_view name, std::span<const Unit> units,
                               std::span<const Unit> more_units) {
  for (const auto list : {units, more_units}) {
    for (const Unit& unit : list) {
      if (equal_ignoring_case(unit.name, name)) return static_cast<double>(unit.scale);
    }
  }
  return std::nullopt;
}

[[noreturn]] void reject_unit(std::string_view text, std::string_view unit,
                              std::string_view known) {
  throw InputError(unit.empty()
                       ? fmt::format("\"{}\" needs a unit: {}", text, known)
                       : fmt::format("\"{}\" has the unknown unit {}; use {}", text, unit, known));
}

/// Bytes per second in one `unit`. Only the last letter's case tells bits from bytes.
std::optional<double> rate_scale(std::string_view unit) {
  if (!unit.ends_with("/s") && !unit.ends_with("ps")) return std::nullopt;
  unit.remove_suffix(2);
  if (unit.ends_with("bit")) unit.remove_suffix(2);
  const auto scale = scale_of(unit, decimal_units, binary_units);
  return scale && unit.ends_with('b') ? *scale / 8 : scale;
}

std::string in_largest_unit(double count, std::span<const Unit> units) {
  const Unit* best = units.data();
  for (const Unit& unit : units) {
    if (std::abs(count) >= static_cast<double>(unit.scale)) best = &unit;
  }
  const double value = count / static_cast<double>(best->scale);
  return std::abs(value) < 1000 ? fmt::format("{:.4g} {}", value, best->name)
                                : fmt::format("{:.0f} {}", value, best->name);
}

std::string in_whole_units(std::int64_t count, std::span<const Unit> units) {
  const Unit* best = units.data();
  for (const Unit& unit : units) {
    if (count != 0 && count % unit.scale == 0) best = &unit;
  }
  return fmt::format("{}{}", count / best->scale, best->name);
}

}  // namespace

void throw_time_overflow() { throw OverflowError("a time passes the limit of 106 days"); }

void throw_size_overflow() { throw OverflowError("a size passes the limit of 8 EiB"); }

Time parse_time(std::string_view text) {
  const auto [number, unit] = read_number(text, "1.5us");
  const auto scale = scale_of(unit, time_units, other_time_units);
  if (!scale) reject_unit(text, unit, "ps, ns, us, ms, s, min or h");
  return Time::rounded(number * *scale);
}

Bytes parse_bytes(std::string_view text) {
  if (equal_ignoring_case(trim(text), unlimited)) return Bytes::max();
  const auto [number, unit] = read_number(text, "16KiB");
  const auto scale = unit.empty() ? 1.0 : scale_of(unit, binary_units, decimal_units);
  if (!scale) reject_unit(text, unit, "B, kB, KiB, MB, MiB, GB or GiB");
  if (unit.size() == 2 && unit.ends_with('b')) {
    throw InputError(fmt::format("\"{}\" could be bits or bytes; end a size with B", text));
  }
  if (*scale == 1 && number != std::floor(number)) {
    throw InputError(fmt::format("\"{}\" is not a whole number of bytes", text));
  }
  return Bytes::rounded(number * *scale);
}

Rate parse_rate(std::string_view text) {
  if (equal_ignoring_case(trim(text), unlimited)) return {};
  const auto [number, unit] = read_number(text, "10GB/s");
  const auto scale = rate_scale(unit);
  if (!scale) reject_unit(text, unit, "MB/s or GB/s for bytes, Mb/s or Gb/s for bits");
  if (number == 0) throw InputError(fmt::format("a rate of \"{}\" would move nothing", text));
  return Rate(number * *scale);
}

std::string to_string(Time time) {
  return time == Time() ? "0 s" : in_largest_unit(static_cast<double>(time.count()), time_units);
}

std::string to_string(Bytes bytes) {
  if (bytes == Bytes::max()) return std::string(unlimited);
  return in_largest_unit(static_cast<double>(bytes.count()), binary_units);
}

std::string to_string(Rate rate) {
  if (rate.is_unlimited()) return std::string(unlimited);
  return in_largest_unit(rate.bytes_per_second(), decimal_units) + "/s";
}

std::string to_exact_string(Time time) {
  if (time.count() % kilo != 0 && time < 1_ms) {
    return fmt::format("{}ns", static_cast<double>(time.count()) / kilo);
  }
  return time == Time() ? "0ns" : in_whole_units(time.count(), time_units);
}

std::string to_exact_string(Bytes bytes) {
  if (bytes == Bytes::max()) return std::string(unlimited);
  return std::min(in_whole_units(bytes.count(), binary_units),
                  in_whole_units(bytes.count(), decimal_units),
                  [](const auto& a, const auto& b) { return a.size() < b.size(); });
}

std::string to_exact_string(Rate rate) {
  if (rate.is_unlimited()) return std::string(unlimited);
  const double value = rate.bytes_per_second();
  const Unit* best = decimal_units.data();
  for (const Unit& unit : decimal_units) {
    const auto scale = static_cast<double>(unit.scale);
    if (value >= scale && value / scale * scale == value) best = &unit;
  }
  return fmt::format("{}{}/s", value / static_cast<double>(best->scale), best->name);
}

}  // namespace tryst
