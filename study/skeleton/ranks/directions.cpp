#include "study/skeleton/ranks/directions.hpp"

#include <map>
#include <set>
#include <tuple>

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

/// For each shape, whether it goes forward or back on the axes that show it.
std::map<ShapeId, std::set<bool>> habits_in(const Sequence& sequence) {
  std::map<ShapeId, std::set<bool>> habits;
  for (const Item& item : sequence.items) {
    const Offset& offset = item.token.to.offset;
    const Axes plain = axes_of(offset) & ~half_turns_in(offset, sequence.grid);
    for (int axis = 0; axis < most_axes; ++axis) {
      if (has_axis(plain, axis)) habits[item.token.shape].insert(offset[axis] > 0);
    }
  }
  return habits;
}

}  // namespace

void choose_directions(Sequence& sequence, Axes axes, const Shapes& shapes) {
  const Grid& grid = sequence.grid;
  std::map<ShapeId, std::set<bool>> habits = habits_in(sequence);
  std::map<std::pair<ShapeId, Offset>, unsigned> turns;
  // By the offset as the trace has it: the directions chosen, in order.
  std::map<Offset, std::vector<Offset>> sent;
  for (Item& item : sequence.items) {
    Offset& offset = item.token.to.offset;
    const Axes open = half_turns_in(offset, grid) & axes;
    const Shape& shape = shapes[item.token.shape];
    if (open == 0 || !item.guard.admits_all()) continue;
    const std::set<bool>& habit = habits[item.token.shape];
    const unsigned turn =
        habit.size() == 1 ? (*habit.begin() ? ~0U : 0) : turns[{item.token.shape, offset}]++;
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
