#include "study/skeleton/ranks/directions.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace tryst::skeleton {
namespace {

/// The axes of which `offset` goes half way round.
Axes half_turns_in(const Offset& offset, const Grid& grid) {
  Axes axes = 0;
  for (int axis = 0; axis < grid.axes(); ++axis) {
    if (2 * offset[axis] == grid.extents[axis]) axes |= 1U << axis;
  }
  return axes & grid.periodic;
}

/// The bits of `turn` say which of `axes` go forward, the last axis first.
Offset turned(Offset offset, Axes axes, unsigned turn) {
  for (int axis = most_axes; axis-- > 0;) {
    if (!has_axis(axes, axis)) continue;
    if (turn % 2 == 0) offset[axis] = -offset[axis];
    turn /= 2;
  }
  return offset;
}

/// What the axes that show directions tell of a shape.
struct Habit {
  /// Whether it goes forward, or back.
  std::set<bool> directions;
  std::map<Offset, std::int64_t> uses;
  /// Of any one offset that shows all its directions.
  std::int64_t most_uses = 0;

  /// Of the nth message with `offset`, as `turned` takes it.
  unsigned turn_of(const Offset& offset, unsigned nth) const {
    if (directions.size() == 1) return *directions.begin() ? ~0U : 0;
    return uses.at(offset) > most_uses ? nth : 0;
  }
};

std::map<ShapeId, Habit> habits_in(const Sequence& sequence) {
  std::map<ShapeId, Habit> habits;
  for (const Item& item : sequence.items) {
    Habit& habit = habits[item.token.shape];
    const Offset& offset = item.token.to.offset;
    const Axes unclear = half_turns_in(offset, sequence.grid);
    ++habit.uses[offset];
    if (unclear == 0) habit.most_uses = std::max(habit.most_uses, habit.uses[offset]);
    for (int axis = 0; axis < most_axes; ++axis) {
      if (has_axis(axes_of(offset) & ~unclear, axis)) habit.directions.insert(offset[axis] > 0);
    }
  }
  return habits;
}

}  // namespace

void choose_directions(Sequence& sequence, Axes axes, const Shapes& shapes) {
  const Grid& grid = sequence.grid;
  const std::map<ShapeId, Habit> habits = habits_in(sequence);
  std::map<std::pair<ShapeId, Offset>, unsigned> turns;
  // By the offset as the trace has it: the directions chosen, in order.
  std::map<Offset, std::vector<Offset>> sent;
  for (Item& item : sequence.items) {
    Offset& offset = item.token.to.offset;
    const Axes open = half_turns_in(offset, grid) & axes;
    const Shape& shape = shapes[item.token.shape];
    if (open == 0 || !item.guard.admits_all()) continue;
    const unsigned turn =
        habits.at(item.token.shape).turn_of(offset, turns[{item.token.shape, offset}]++);
    const Offset chosen = turned(offset, open, turn);
    if (shape.sends()) sent[offset].push_back(chosen);
    offset = chosen;
  }

  // Messages between two ranks keep their order, so the nth receive takes the nth send.
  std::map<Offset, std::size_t> received;
  for (Item& item : sequence.items) {
    if (!item.token.from.is_offset() || !item.guard.admits_all()) continue;
    const Offset way = grid.shortest(opposite(item.token.from.offset));
    if (const std::size_t nth = received[way]++; nth < sent[way].size()) {
      item.token.from.offset = opposite(sent[way][nth]);
    }
  }
}

}  // namespace tryst::skeleton
