#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "collectives/nccl/kernel_planner.hpp"
#include "tests/collectives/world.hpp"

namespace tryst {

/// One symbolic byte: the sum, over a set of ranks, of the byte that each calls `name`.
struct Symbol {
  /// One bit for each rank. None marks a byte that was never written.
  std::uint64_t ranks = 0;
  std::int64_t name = 0;

  friend bool operator==(const Symbol&, const Symbol&) = default;
};

using Symbols = std::vector<Symbol>;

struct RankState {
  Symbols input;
  Symbols output;
  Symbols scratch;
  /// A kernel's scratch, by where each slice starts.
  std::map<std::int64_t, Symbols> slots;
  /// The ranks whose entry into the call is known to have come before this one's exit.
  std::uint64_t heard_from = 0;
};

/// Runs the calls on the states, in an order drawn from `seed`. No send is buffered. Throws
/// std::logic_error on a deadlock, on sizes that differ, on a step outside its buffer or on bytes
/// never written, on a buffer touched while a message uses it, and on a rank counted twice in a
/// sum.
void interpret(TestWorld& world, const Calls& calls, std::vector<RankState>& states,
               std::uint64_t seed);

/// The same for NCCL, whose lanes run side by side, and whose sends are buffered.
void interpret_kernels(const TestWorld& world, nccl::KernelPlanner& planner, const Calls& calls,
                       std::vector<RankState>& states, std::uint64_t seed);

}  // namespace tryst
