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

/// Takes the tokens from the calls that are plainly without structure, so that they do not disturb
/// the common order: those that `is_known` refuses, and those whose peers no rule's ranks all have.
void drop_stray_tokens(Tokens& tokens, const Grid& grid,
                       const std::function<bool(const Token&)>& is_known);

/// Has nothing for a position whose traffic has no structure: no rule gives its callers, or its
/// messages would not all be both sent and received.
std::vector<std::optional<Regular>> find_structure(const CommonOrder& order, const Tokens& tokens,
                                                   const Grid& grid, const Shapes& shapes);

}  // namespace tryst::skeleton
