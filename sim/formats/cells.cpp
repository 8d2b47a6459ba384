#include "sim/formats/cells.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::string_view number_marks = ".,' ";

/// Locales also group by no-break spaces and by a typographic apostrophe.
std::string with_ascii_marks(std::string_view cell) {
  std::string text(cell);
  for (const std::string_view mark : {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"}) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
      text.replace(at, mark.size(), " ");
    }
  }
  return text;
}

bool are_thousands(const Cells& groups) {
  return groups.front().size() <= 3 && !groups.front().starts_with('0') &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [](std::string_view group) { return group.size() == 3; });
}

/// For a number such as "1.024", with one point or comma before three digits.
bool is_decimal(std::string_view number, bool has_unit, std::optional<char> decimal_mark) {
  const char mark = number[number.size() - 4];
  if (decimal_mark && mark != *decimal_mark) return false;
  const bool suits_table = decimal_mark || (mark == '.' && has_unit);
  if (suits_table && (has_unit || !number.ends_with("000"))) return true;
  throw InputError(fmt::format("\"{}\" is ambiguous: write it with no grouping mark", number));
}

}  // namespace

Cells split_cells(std::string_view row) {
  constexpr std::string_view separators = "\t;|,";
  const auto* const separator = std::ranges::find_if(
      separators, [&](char c) { return trim(row).find(c) != std::string_view::npos; });
  Cells cells;
  if (separator == separators.end()) {
    cells = split_words(row);
  } else {
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= row.size(); ++i) {
      if (i < row.size() && row[i] == '"') quoted = !quoted;
      if (i < row.size() && (quoted || row[i] != *separator)) continue;
      cells.push_back(trim(row.substr(start, i - start)));
      start = i + 1;
    }
  }
  for (std::string_view& cell : cells) {
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = trim(cell.substr(1, cell.size() - 2));
    }
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::string ungrouped(std::string_view cell, std::optional<char> decimal_mark) {
  constexpr std::size_t longest = 64;
  if (cell.size() > longest) return std::string(cell);
  const std::string text = with_ascii_marks(cell);
  const std::string_view number =
      trim(std::string_view(text).substr(0, text.find_first_not_of("0123456789.,' ")));
  const std::string_view unit = std::string_view(text).substr(number.size());
  Cells groups = split_words(number, number_marks);
  if (groups.size() < 2 || !text.starts_with(groups.front())) return std::string(cell);

  const char first_mark = number[groups.front().size()];
  const char last_mark = number[number.find_last_of(number_marks)];
  bool has_fraction = last_mark == '.' || last_mark == ',';
  if (groups.size() > 2) {
    has_fraction = has_fraction && last_mark != first_mark;
  } else if (has_fraction && are_thousands(groups) && !to_lower(unit).starts_with('e')) {
    has_fraction = is_decimal(number, !unit.empty(), decimal_mark);
  }
  const bool is_whole = !has_fraction || groups.back().find_first_not_of('0') == std::string::npos;
  const std::string fraction = is_whole ? "" : fmt::format(".{}", groups.back());
  if (has_fraction) groups.pop_back();
  if (groups.size() > 1 && !are_thousands(groups)) return std::string(cell);
  return fmt::format("{}{}{}", fmt::join(groups, ""), fraction, unit);
}

}  // namespace tryst
