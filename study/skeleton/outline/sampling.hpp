#pragma once

#include <span>

#include "study/skeleton/outline/statement.hpp"

namespace tryst::skeleton {

/// Gives each statement a sample from each sequence. Throws as `align`.
void add_samples(Outline& outline, std::span<const Sequence> sequences, const Shapes& shapes);

}  // namespace tryst::skeleton
