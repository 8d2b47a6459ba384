#pragma once

#include <span>

#include "study/skeleton/outline/statement.hpp"

namespace tryst::skeleton {

/// The program of the last sequence, with a sample from each. Throws an InputError with no
/// location.
Outline outline_of(std::span<const Sequence> sequences, const Shapes& shapes);

}  // namespace tryst::skeleton
