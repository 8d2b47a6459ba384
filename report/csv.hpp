#pragma once

#include <string>

#include "report/columns.hpp"

namespace tryst {

/// One line of CSV. A cell that a spreadsheet would take for a formula gets an apostrophe.
std::string csv_row(const TextRow& cells);

}  // namespace tryst
