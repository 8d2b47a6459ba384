#pragma once

#include <span>

#include "study/skeleton/outline/statement.hpp"

namespace tryst::skeleton {

/// Adds calls to an outline, with a loop wherever some of them repeat three times or more.
void add_folded(Outline& outline, std::span<const Statement> calls);

}  // namespace tryst::skeleton
