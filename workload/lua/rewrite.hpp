#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace tryst::lua {

// Changes to valid Lua text, made once before all ranks run it. Every line keeps its number.

/// A function body that reports its steps: it calls `step_counter` with a number of them on entry
/// to each function and every so many passes of a loop, and gets back `passes_per_count`. Lua's
/// own hook would slow every instruction.
std::string with_step_counts(std::string_view body);

inline constexpr std::string_view step_counter = "__tryst_count";
inline constexpr int passes_per_count = 32;

/// Replaces each call of `function` whose arguments are literals with the text that `evaluate`
/// gives for it, if any. Nothing changes if the name is used in any other way than to call it.
std::string with_calls_folded(
    std::string_view text, std::string_view function,
    const std::function<std::optional<std::string>(std::string_view call)>& evaluate);

}  // namespace tryst::lua
