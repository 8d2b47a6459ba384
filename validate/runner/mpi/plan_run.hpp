#pragma once

#include "runner/plan.hpp"
#include "runner/results.hpp"

namespace tryst {

/// Prints a record, on rank 0 alone.
void print_record(const Record& record);

/// Times all the cases, and prints the results. Collective.
void run_plan(Plan plan);

}  // namespace tryst
