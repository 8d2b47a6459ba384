#include "collectives/shapes/relay.hpp"

#include <iterator>
#include <optional>

namespace tryst::coll {

namespace {

/// Receives one segment from each child and reduces it into `sum`. Two receives are under way at a
/// time, so that a reduction overlaps the next arrival. The first lands in `sum`, which saves a
/// copy. `forward` sends the segment before.
void add_children(Stage& stage, const Tree& tree, Extent segment, Place sum, Place inboxes,
                  const std::optional<Step>& forward) {
  std::uint32_t arrival = stage.recv(tree.children.front(), sum + segment.start, segment.size);
  std::optional<std::uint32_t> previous;
  if (forward) previous = stage.add(*forward);
  const auto after_previous = [&](std::uint32_t step) {
    if (previous) stage.dependencies.push_back({*previous, step});
    return step;
  };

  Place operand = input + segment.start;
  for (std::int64_t next = 1; next <= std::ssize(tree.children); ++next) {
    const Place inbox = inboxes + segment.size * (next % 2);
    std::uint32_t next_arrival = 0;
    if (next < std::ssize(tree.children)) {
      next_arrival = after_previous(stage.recv(tree.children[next], inbox, segment.size));
    }
    previous = after_previous(stage.reduce(operand, sum + segment.start, segment.size));
    stage.dependencies.push_back({arrival, *previous});
    arrival = next_arrival;
    operand = inbox;
  }
}

}  // namespace

Schedule relay_down(Task task, TreeShape shape, Extent extent, Sends sends) {
  const Tree tree = shape(task);
  const Blocks segments = task.segments(extent.size);
  const Place data = output + extent.start;
  Stage stage;
  for (std::int64_t next = 0; next <= segments.count(); ++next) {
    if (tree.has_parent() && next < segments.count()) {
      stage.recv(tree.parent, data + segments.start(next), segments[next].size);
    }
    if (next > 0) {
      for (const Rank child : tree.children) {
        stage.send(child, data + segments.start(next - 1), segments[next - 1].size);
        if (sends == Sends::in_turn) co_yield stage;
      }
    }
    co_yield stage;
  }
}

Schedule reduce_up(Task task, TreeShape shape) {
  const Tree tree = shape(task);
  const Blocks segments = task.segments(task.size);
  const Place sum = tree.children.empty() ? input : tree.has_parent() ? scratch : output;
  std::optional<Step> forward;
  Stage stage;
  for (std::int64_t i = 0; i < segments.count(); ++i) {
    if (!tree.children.empty()) {
      add_children(stage, tree, segments[i], sum, scratch + task.size, forward);
    } else if (forward) {
      stage.add(*forward);
    }
    co_yield stage;
    if (tree.has_parent()) {
      forward = {.kind = Step::Kind::send,
                 .peer = tree.parent,
                 .bytes = segments[i].size,
                 .from = sum + segments.start(i)};
    }
  }
  if (forward) stage.add(*forward);
  co_yield stage;
}

}  // namespace tryst::coll
