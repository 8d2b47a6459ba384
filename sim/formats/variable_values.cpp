#include "sim/formats/variable_values.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <initializer_list>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

using Spellings = std::initializer_list<std::string_view>;

constexpr std::int64_t largest_integer = std::numeric_limits<std::int64_t>::max();
/// Lets a leading 0x mean hexadecimal, and a leading 0 octal.
constexpr int base_by_prefix = 0;

LeadingNumber leading_number(std::string_view text, int base) {
  const std::string terminated(text);
  char* end = nullptr;
  errno = 0;
  const std::int64_t value = std::strtoll(terminated.c_str(), &end, base);
  if (errno == ERANGE) throw InputError("the number is too large");
  return {value, text.substr(end - terminated.c_str())};
}

LeadingNumber not_negative(LeadingNumber number) {
  if (number.value < 0) throw InputError("the number is negative");
  return number;
}

/// Multiplies by 1,024 to the power that the next letter has in `units`, if it is one of them.
LeadingNumber with_unit(LeadingNumber number, std::string_view units) {
  const std::size_t unit = units.find(to_lower(number.ignored.substr(0, 1)));
  if (number.ignored.empty() || unit == std::string_view::npos) return number;
  const std::size_t shift = 10 * (unit + 1);
  if (number.value > largest_integer >> shift) throw InputError("the number is too large");
  return {number.value << shift, number.ignored.substr(1)};
}

bool switch_among(std::string_view text, std::string_view library, Spellings on, Spellings off) {
  if (std::ranges::count(on, text) > 0) return true;
  if (std::ranges::count(off, text) > 0) return false;
  throw InputError(fmt::format("the value must be one that {} knows: {}; or {}", library,
                               fmt::join(on, ", "), fmt::join(off, ", ")));
}

}  // namespace

std::string export_line(std::string_view name, std::string_view value) {
  // Open MPI's lists start with a caret, which needs no quotes in an assignment.
  const std::size_t carets = value.starts_with('^') ? 1 : 0;
  return fmt::format("export {}={}{}", name, value.substr(0, carets),
                     shell_word(value.substr(carets)));
}

std::string export_lines(const Environment& variables) {
  std::string lines;
  for (const auto& [name, value] : variables) lines += export_line(name, value) + '\n';
  return lines;
}

LeadingNumber open_mpi::read_number(std::string_view text) {
  LeadingNumber number = not_negative(leading_number(text, base_by_prefix));
  if (number.ignored == text) return number;
  number = with_unit(number, "kmg");
  // These are passed over too, but mean what was meant.
  if (equal_ignoring_case(number.ignored, "b") || number.ignored == "iB") number.ignored = {};
  return number;
}

bool open_mpi::read_switch(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  if (const LeadingNumber number = leading_number(text, 10); number.ignored.empty())
    return number.value != 0;
  return switch_among(text, "Open MPI", {"1", "true", "t", "enabled", "yes", "y"},
                      {"0", "false", "f", "disabled", "no", "n"});
}

std::size_t open_mpi::read_choice(std::string_view text, std::span<const std::string_view> names) {
  const LeadingNumber number = leading_number(text, base_by_prefix);
  for (std::int64_t i = 0; i < std::ssize(names); ++i) {
    if (number.ignored.empty() ? number.value == i : equal_ignoring_case(text, names[i])) return i;
  }
  throw InputError(fmt::format("Open MPI takes 0 to {} here, or a name; {}", names.size() - 1,
                               suggest(text, names)));
}

int mpich::read_number(std::string_view text) {
  const LeadingNumber number = not_negative(leading_number(text, 10));
  if (!number.ignored.empty()) throw InputError("MPICH takes only decimal digits here");
  if (number.value > std::numeric_limits<int>::max()) throw InputError("the number is too large");
  return static_cast<int>(number.value);
}

bool mpich::read_switch(std::string_view text) {
  return switch_among(text, "MPICH", {"1", "yes", "YES", "true", "TRUE", "on", "ON"},
                      {"0", "no", "NO", "false", "FALSE", "off", "OFF"});
}

std::string mpich::usual_name(std::string_view name) {
  for (const std::string_view prefix : {"MPICH_", "MPIR_PARAM_"}) {
    if (name.starts_with(prefix)) return fmt::format("MPIR_CVAR_{}", name.substr(prefix.size()));
  }
  return std::string(name);
}

Bytes ucx::read_size(std::string_view text) {
  if (equal_ignoring_case(text, "inf") || equal_ignoring_case(text, "auto")) return Bytes::max();
  const LeadingNumber digits = not_negative(leading_number(text, 10));
  const LeadingNumber size = with_unit(digits, "kmgt");
  // UCX looks at no more than two letters.
  const bool has_unit = size.ignored != digits.ignored;
  const std::string rest = to_lower(size.ignored.substr(0, has_unit ? 1 : 2));
  if (digits.ignored == text || (!rest.empty() && rest != "b"))
    throw InputError("UCX takes a whole number with k, m, g or t, as in 8k or 8KB, or inf or auto");
  return Bytes(size.value);
}

LeadingNumber ucx::read_count(std::string_view text) {
  if (equal_ignoring_case(text, "inf") || text == "-1") return {largest_integer};
  const LeadingNumber count = not_negative(leading_number(text, 10));
  if (count.ignored == text) throw InputError("UCX takes a whole number or inf here");
  return count;
}

bool ucx::read_switch(std::string_view text) {
  // Only these may be in capitals.
  const std::string lower = to_lower(text);
  const bool is_word = lower.starts_with('y') || lower.starts_with('n');
  return switch_among(is_word ? std::string_view(lower) : text, "UCX", {"y", "yes", "on", "1"},
                      {"n", "no", "off", "0"});
}

LeadingNumber libfabric::read_number(std::string_view text) {
  return not_negative(leading_number(text, base_by_prefix));
}

bool intel_mpi::read_switch(std::string_view text) {
  return switch_among(to_lower(text), "Intel MPI", {"enable", "yes", "on", "1"},
                      {"disable", "no", "off", "0"});
}

}  // namespace tryst
