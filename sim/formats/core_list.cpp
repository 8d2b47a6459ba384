#include "sim/formats/core_list.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst {
namespace {

std::pair<std::int64_t, std::int64_t> core_range(std::string_view word) {
  const std::size_t dash = word.find('-');
  const auto first = to_integer(word.substr(0, dash));
  const auto last = dash == std::string_view::npos ? first : to_integer(word.substr(dash + 1));
  if (!first || !last || *first > *last)
    throw InputError(fmt::format("\"{}\" is neither a core nor a range such as 4-7", word));
  if (*last >= most_listed_cores)
    throw InputError(fmt::format("cores go up to {}", with_commas(most_listed_cores - 1)));
  return {*first, *last};
}

std::string_view without_slurms_words(std::string_view line) {
  constexpr std::string_view mark = "map_cpu:";
  const std::size_t at = line.find(mark);
  return at == std::string_view::npos ? line : line.substr(at + mark.size());
}

}  // namespace

std::vector<std::int32_t> parse_core_list(std::string_view text, const Location& start) {
  std::vector<std::int32_t> numbers;
  std::set<std::int64_t> seen;
  Location where = start;
  for (const std::string_view line : split_lines(text)) {
    const std::string_view list = without_slurms_words(line.substr(0, line.find('#')));
    for (const std::string_view word : split_words(list, " \t,;\"")) {
      const auto [first, last] = located(where, [&] { return core_range(word); });
      for (std::int64_t core = first; core <= last; ++core) {
        if (!seen.insert(core).second)
          throw InputError(where, fmt::format("core {} is listed twice", core));
        numbers.push_back(static_cast<std::int32_t>(core));
      }
    }
    ++where.line;
  }
  return numbers;
}

std::string format_core_list(std::span<const std::int32_t> cores) {
  std::string text;
  for (std::size_t first = 0, end = 0; first < cores.size(); first = end) {
    for (end = first + 1; end < cores.size() && cores[end] == cores[end - 1] + 1;) ++end;
    if (end - first < 3) end = first + 1;
    text += fmt::format("{}{}", text.empty() ? "" : ",", cores[first]);
    if (end - first > 1) text += fmt::format("-{}", cores[end - 1]);
  }
  return text;
}

bool are_first_cores(std::span<const std::int32_t> cores) {
  return std::ranges::equal(cores, std::views::iota(0, static_cast<std::int32_t>(cores.size())));
}

}  // namespace tryst
