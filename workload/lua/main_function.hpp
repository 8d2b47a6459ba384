#pragma once

#include <string_view>

#include "workload/lua/interpreter.hpp"

namespace tryst::lua {

/// Compiles a script, whose syntax is right, into a function of the rank, and pushes it. Each call
/// of the function has globals of its own. Calls of `constant_function`, if one is named, with
/// literal arguments are made now and for all. If Lua refuses, pushes its message and returns
/// false.
bool push_main_function(Interpreter& interpreter, std::string_view text,
                        std::string_view constant_function);

}  // namespace tryst::lua
