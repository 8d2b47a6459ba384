#include "mapping/traffic_files/traffic_columns.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

// The likeliest come first.
constexpr std::string_view source_names = "source src sender from";
constexpr std::string_view destination_names = "destination dest dst receiver target to";
constexpr std::string_view byte_names = "bytes byte nbytes totalbytes size volume traffic";
/// These leave a name of bytes as it is, where any other word may be a unit or a mean.
constexpr std::string_view neutral_words =
    "b total sum sent send data message msg num number in of per pair";

/// In lower case: "total" and "bytes" for "TotalBytes" or "total (bytes)".
std::vector<std::string> words_of(std::string_view name) {
  std::string spaced;
  for (const unsigned char letter : name) {
    if (std::isupper(letter) != 0 && !spaced.empty() &&
        std::islower(static_cast<unsigned char>(spaced.back())) != 0) {
      spaced += ' ';
    }
    spaced += static_cast<char>(letter);
  }
  spaced = to_lower(spaced);
  const Cells words = split_words(spaced, " \t_-.()[]/");
  return {words.begin(), words.end()};
}

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split_words(words), word) > 0;
}

bool mentions(std::string_view name, std::string_view words) {
  return std::ranges::any_of(words_of(name),
                             [&](const std::string& word) { return is_among(word, words); });
}

bool means_bytes(std::string_view name) {
  return mentions(name, byte_names) && std::ranges::all_of(words_of(name), [](const auto& word) {
           return is_among(word, byte_names) || is_among(word, neutral_words);
         });
}

bool may_be_rank(std::string_view name) { return !mentions(name, "hop node host"); }

/// Those that `fit`, and mention the first of `words` that any such does.
std::vector<std::size_t> find_columns(const Cells& names, std::string_view words,
                                      bool (*fits)(std::string_view)) {
  std::vector<std::size_t> found;
  for (const std::string_view word : split_words(words)) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (mentions(names[i], word) && fits(names[i])) found.push_back(i);
    }
    if (!found.empty()) break;
  }
  return found;
}

bool is_split_by_blanks(std::string_view row) {
  return trim(row).find_first_of("\t;|,") == std::string_view::npos;
}

/// Between blanks, "src rank" and "size (MB)" are one name each, and so is all from the last
/// column's first word on.
Cells names_in(std::string_view row, std::size_t width) {
  Cells cells = split_cells(row);
  if (!is_split_by_blanks(row) || cells.size() == width) return cells;
  Cells names;
  for (const std::string_view cell : cells) {
    const bool continues =
        !names.empty() &&
        (cell.find_first_of("([") == 0 || names.size() == width ||
         (equal_ignoring_case(cell, "rank") &&
          (mentions(names.back(), source_names) || mentions(names.back(), destination_names))));
    if (continues) {
      names.back() = {names.back().begin(), cell.end()};
    } else {
      names.push_back(cell);
    }
  }
  return names;
}

/// Prose has "from" and "to" as well, so it must fit the rows, or start with the two ranks.
std::optional<TrafficHeader> header_in_comment(TableRow comment, std::size_t width) {
  std::string_view text = comment.text;
  text.remove_prefix(std::min(text.find_first_not_of("#% \t"), text.size()));
  text.remove_prefix(text.find(':') + 1);
  TrafficHeader header{names_in(text, width), comment.line};
  if (header.names.size() < 3 || !header.names_ranks()) return std::nullopt;
  const bool starts_with_ranks = TrafficHeader{{header.names[0], header.names[1]}}.names_ranks();
  if (starts_with_ranks || split_cells(text).size() == width) return header;
  return std::nullopt;
}

}  // namespace

bool TrafficHeader::names_ranks() const {
  const auto sources = find_columns(names, source_names, may_be_rank);
  const auto destinations = find_columns(names, destination_names, may_be_rank);
  return !sources.empty() && !destinations.empty() && sources[0] != destinations[0];
}

std::optional<TrafficHeader> find_traffic_header(std::span<const TableRow> above,
                                                 std::string_view first_row) {
  const std::size_t width = split_cells(first_row).size();
  std::optional<TrafficHeader> commented;
  std::optional<TrafficHeader> plain;
  for (const TableRow& row : above) {
    if (split_cells(row.text)[0].find_first_of("#%") == 0) {
      if (auto header = header_in_comment(row, width)) commented = header;
      continue;
    }
    const TrafficHeader header{names_in(row.text, width), row.line};
    const std::size_t cells = split_cells(row.text).size();
    const bool fits = is_split_by_blanks(row.text) ? is_split_by_blanks(first_row) && cells == width
                                                   : cells >= width;
    plain = header.names_ranks() || fits ? std::optional(header) : std::nullopt;
  }
  return plain && (plain->names_ranks() || !commented) ? plain : commented;
}

TrafficColumns columns_of(const TrafficHeader& header, std::size_t width) {
  const Cells& names = header.names;
  const std::array found{find_columns(names, source_names, may_be_rank),
                         find_columns(names, destination_names, may_be_rank),
                         find_columns(names, byte_names, means_bytes)};
  if (found[2].size() > 1) {
    throw InputError(fmt::format(R"(both "{}" and "{}" could be the bytes: rename one)",
                                 names[found[2][0]], names[found[2][1]]));
  }
  if (found[2].empty() && names.size() >= 3) {
    throw InputError(
        "no column is known to be each pair's total, in bytes: if one is, name it \"bytes\"");
  }
  TrafficColumns columns{.named =
                             names.size() >= width && header.names_ranks() && !found[2].empty()};
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i].empty()) continue;
    if (!columns.named && found[i][0] != i)
      throw InputError("name the columns source, destination and bytes, and any others too");
    columns.positions[i] = found[i][0];
  }
  return columns;
}

}  // namespace tryst
