#pragma once

#include <string_view>
#include <vector>

namespace tryst {

using Cells = std::vector<std::string_view>;

/// The cells of a table's row, unquoted, up to the last that is not empty. They may be separated by
/// tabs, semicolons, bars, commas or spaces.
Cells split_cells(std::string_view row);

}  // namespace tryst
