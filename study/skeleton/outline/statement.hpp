#pragma once

#include <cstdint>
#include <vector>

#include "study/skeleton/ranks/sequence.hpp"

namespace tryst::skeleton {

/// The steps of the main loop in which something happens. They count from 1.
struct When {
  enum class Kind : std::uint8_t {
    always,
    periodic,  ///< `steps` has the first, and it recurs after each `period`
    listed,    ///< in each `period`, at `steps`
    first,
    last,
    once,  ///< at the one of `steps`, which counts back from the last if it is negative
  };

  Kind kind = Kind::always;
  std::int64_t period = 0;
  std::vector<std::int64_t> steps;
  bool is_negated = false;

  friend auto operator<=>(const When&, const When&) = default;
};

/// What one trace has of a statement: sums over the times that it ran.
struct Sample {
  double runs = 0;
  double bytes = 0;
  double pass_compute = 0;
  Work work;

  Sample& operator+=(const Sample& other) {
    runs += other.runs;
    bytes += other.bytes;
    pass_compute += other.pass_compute;
    work += other.work;
    return *this;
  }
};

/// A call, or one end of a block. The start of a block may have compute before it, and the end of
/// a `when` block has the compute that comes last in it.
struct Statement {
  enum class Type : std::uint8_t {
    call,
    begin_steps,
    end_steps,
    begin_loop,
    end_loop,
    begin_when,
    end_when,
  };

  Type type = Type::call;
  Token token;
  Guard guard;
  /// In the largest trace.
  double bytes = 0;
  /// Of a loop, in the largest trace.
  std::int64_t passes = 0;
  When when;
  /// One for each trace.
  std::vector<Sample> samples;

  static Statement of(const Item& item) { return {Type::call, item.token, item.guard, item.bytes}; }

  bool is_call() const { return type == Type::call; }
  bool begins_block() const {
    return type == Type::begin_steps || type == Type::begin_loop || type == Type::begin_when;
  }
  bool ends_block() const { return !is_call() && !begins_block(); }
};

/// The program that all the ranks run. Its blocks nest.
using Outline = std::vector<Statement>;

/// For each end of a block, the position of the other.
inline std::vector<std::size_t> other_ends(const Outline& outline) {
  std::vector<std::size_t> others(outline.size());
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    if (outline[i].begins_block()) open.push_back(i);
    if (!outline[i].ends_block()) continue;
    others[i] = open.back();
    others[open.back()] = i;
    open.pop_back();
  }
  return others;
}

}  // namespace tryst::skeleton
