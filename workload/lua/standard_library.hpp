#pragma once

#include "workload/lua/interpreter.hpp"

namespace tryst::lua {

/// Fills the table of shared globals, on top of the stack, with the safe part of Lua's library.
/// Then pushes the table that prelude.lua takes to finish the job.
void open_standard_library(Interpreter& interpreter);

}  // namespace tryst::lua
