#include "study/skeleton/outline/alignment.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::skeleton {
namespace {

/// Viterbi's method. A state is the statement that comes next, and there is a row of states for
/// each number of items taken.
class Aligner {
 public:
  Aligner(const Outline& outline, const Grid* grid, const Shapes& shapes, double size_weight)
      : outline_(outline),
        grid_(grid),
        shapes_(shapes),
        size_weight_(size_weight),
        others_(other_ends(outline)),
        width_(outline.size() + 1) {
    for (const Statement& statement : outline) {
      symbols_.push_back(statement.is_call() ? symbol_of(statement.token, statement.guard) : -1);
      log_sizes_.push_back(log_size(statement.bytes));
    }
  }

  std::vector<Move> align(std::span<const Item> items) {
    arrivals_.resize((items.size() + 1) * width_);
    costs_.assign(width_, std::numeric_limits<double>::infinity());
    costs_.front() = 0;
    move_within(0);
    for (std::size_t row = 1; row <= items.size(); ++row) {
      take(items[row - 1], row);
      move_within(row);
    }
    return way_back(items.size());
  }

 private:
  /// How a state is best reached.
  enum class Arrival : std::uint8_t { unmatched_item, match, step, repeat, pass_over };
  using enum Statement::Type;

  /// So that of two equal ways, the one with fewer passes is taken.
  static constexpr double repeat_cost = 1e-4;

  /// Small sizes are all alike.
  static double log_size(double bytes) { return std::log(bytes + 64); }

  int symbol_of(const Token& token, const Guard& guard) {
    const auto seen =
        grid_ ? std::pair(as_seen_on(*grid_, token, shapes_), Guard()) : std::pair(token, guard);
    return numbers_.try_emplace(seen, static_cast<int>(numbers_.size())).first->second;
  }

  bool offer(std::size_t row, std::size_t state, double cost, Arrival arrival) {
    if (cost >= costs_[state]) return false;
    costs_[state] = cost;
    arrivals_[row * width_ + state] = arrival;
    return true;
  }

  void take(const Item& item, std::size_t row) {
    const int symbol = symbol_of(item.token, item.guard);
    const double size = log_size(item.bytes);
    for (std::size_t state = width_; state-- > 0;) {
      costs_[state] += 1;
      if (state == 0 || symbols_[state - 1] != symbol) continue;
      const double mismatch = size_weight_ * std::abs(size - log_sizes_[state - 1]) +
                              (outline_[state - 1].guard == item.guard ? 0 : size_weight_);
      offer(row, state, costs_[state - 1] + mismatch, Arrival::match);
    }
  }

  /// After a repeat has improved a state, those that follow it are offered again.
  void move_within(std::size_t row) {
    for (std::size_t at = 0; at < outline_.size();) {
      const Statement::Type type = outline_[at].type;
      offer(row, at + 1, costs_[at] + (type == call ? 1 : 0), Arrival::step);
      if (type == begin_when) offer(row, others_[at] + 1, costs_[at], Arrival::pass_over);
      const bool repeats = (type == end_loop || type == end_steps) &&
                           offer(row, others_[at] + 1, costs_[at] + repeat_cost, Arrival::repeat);
      at = (repeats ? others_[at] : at) + 1;
    }
  }

  std::vector<Move> way_back(std::size_t row) const {
    std::vector<Move> moves;
    for (std::size_t state = outline_.size(); row > 0 || state > 0;) {
      switch (arrivals_[row * width_ + state]) {
        case Arrival::unmatched_item:
          moves.push_back({.item = static_cast<std::int32_t>(--row)});
          break;
        case Arrival::match:
          moves.push_back({static_cast<std::int32_t>(--state), static_cast<std::int32_t>(--row)});
          break;
        case Arrival::step:
          if (!outline_[--state].is_call()) moves.push_back({static_cast<std::int32_t>(state)});
          break;
        case Arrival::repeat:
          state = others_[state - 1];
          moves.push_back({static_cast<std::int32_t>(state)});
          break;
        case Arrival::pass_over:
          state = others_[state - 1];
          break;
      }
    }
    std::ranges::reverse(moves);
    return moves;
  }

  const Outline& outline_;
  const Grid* grid_;
  const Shapes& shapes_;
  double size_weight_;
  std::vector<std::size_t> others_;
  std::size_t width_;
  std::map<std::pair<Token, Guard>, int> numbers_;
  std::vector<int> symbols_;
  std::vector<double> log_sizes_;
  /// Of the latest row.
  std::vector<double> costs_;
  std::vector<Arrival> arrivals_;
};

}  // namespace

std::vector<Move> align(const Outline& outline, std::span<const Item> items, const Grid* grid,
                        const Shapes& shapes, double size_weight) {
  constexpr std::size_t most_states = 1U << 30;
  if (outline.size() * items.size() > most_states) {
    throw InputError(
        fmt::format("its calls repeat too little for a skeleton: {} come to {}. Record fewer steps",
                    counted(std::ssize(items), "call"), counted(std::ssize(outline), "statement")));
  }
  return Aligner(outline, grid, shapes, size_weight).align(items);
}

}  // namespace tryst::skeleton
