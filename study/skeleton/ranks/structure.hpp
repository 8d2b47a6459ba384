#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "study/skeleton/ranks/common_order.hpp"

namespace tryst::skeleton {

/// A position of the common order at which a rule tells which ranks call.
struct Regular {
  Guard guard;
  /// The ranks that the rule names, and those of them that made the call.
  Rank expected = 0;
  Rank present = 0;
  /// A hash of the messages that those ranks send, less one of those that they receive. Where the
  /// sum of these is zero, no message is under way.
  std::uint64_t surplus = 0;
};

/// Has nothing for a position whose traffic has no structure: no rule gives its callers, `is_known`
/// refuses its token, or its messages would not all be both sent and received.
std::vector<std::optional<Regular>> find_structure(
    const CommonOrder& order, const Tokens& tokens, const Grid& grid, const Shapes& shapes,
    const std::function<bool(const Token&)>& is_known);

}  // namespace tryst::skeleton
