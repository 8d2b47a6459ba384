#pragma once

#include <string_view>
#include <vector>

#include "machine/machine.hpp"
#include "sim/formats/variable_values.hpp"

namespace tryst {

/// Cray MPICH's, which set `Machine::rank_order`.
inline constexpr std::string_view rank_order_variable = "MPICH_RANK_REORDER_METHOD";
inline constexpr std::string_view rank_order_file_variable = "MPICH_RANK_REORDER_FILE";

std::vector<std::string_view> known_variable_names();

/// Changes the machine as the variables would change its MPI library, and adds what each did to
/// `machine.environment`. Throws InputError for an unknown variable or a bad value.
void apply_environment(Machine& machine, const Environment& environment);

/// The variables of `machine.environment` as a real job needs them, in whatever folder it runs.
/// Throws InputError if they would move the ranks that its launcher has placed.
Environment exported_variables(const Machine& machine);

}  // namespace tryst
