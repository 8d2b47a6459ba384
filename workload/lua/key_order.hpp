#pragma once

#include "workload/lua/call.hpp"

namespace tryst::lua {

/// Lua's own order of a table's keys changes from process to process. Ours is: numbers ascending,
/// then strings by their bytes, false, true, handles, and other values by age.

/// (table [, key]) gives a list of the table's keys, and that one, in order.
int sorted_keys(Call& call);

/// (table) gives the first key, or nothing.
int first_key(Call& call);

}  // namespace tryst::lua
