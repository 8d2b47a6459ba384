#include "sim/cells.hpp"

#include <algorithm>

#include "sim/text.hpp"

namespace tryst {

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

}  // namespace tryst
