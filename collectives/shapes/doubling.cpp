#include "collectives/shapes/doubling.hpp"

namespace tryst::coll {

namespace {

/// Only the first `supplied` of a group of `width` ranks had a partner. They pass on what it gave.
Schedule supply_the_rest(Task task, std::int64_t width, std::int64_t supplied, Extent extent) {
  Stage stage;
  for (std::int64_t distance = width / 2; distance > 0; distance /= 2) {
    const std::int64_t index = task.position() % (2 * distance);
    const std::int64_t lower = index % distance;
    if (lower >= supplied || lower + distance < supplied) continue;
    if (index == lower) {
      stage.send(task.ahead(distance), output + extent.start, extent.size);
    } else {
      stage.recv(task.behind(distance), output + extent.start, extent.size);
    }
    co_yield stage;
  }
}

}  // namespace

Schedule gather_by_doubling(Task task, Blocks blocks) {
  Stage stage = stage_for(2);
  for (std::int64_t width = 1; width < task.ranks; width *= 2) {
    const std::int64_t partner = task.position() ^ width;
    const std::int64_t other_group = partner / width * width;
    const Extent mine = blocks.range(other_group ^ width, width);
    const Extent theirs = blocks.range(other_group, width);
    if (partner < task.ranks) {
      stage.recv(task.at_position(partner), output + theirs.start, theirs.size);
      stage.send(task.at_position(partner), output + mine.start, mine.size);
      co_yield stage;
    }
    if (other_group + width > task.ranks) {
      co_yield supply_the_rest(task, width, task.ranks - other_group, theirs);
    }
  }
}

}  // namespace tryst::coll
