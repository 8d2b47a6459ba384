#pragma once

#include <optional>
#include <span>

namespace tryst {

/// Spearman's, with tied values at their mean rank. Nothing if either list has only one value.
std::optional<double> rank_correlation(std::span<const double> a, std::span<const double> b);

}  // namespace tryst
