#include "collectives/shapes/rings.hpp"

namespace tryst::coll {

namespace {

Extent slice_of(const Task& task, const RingReduction& ring, std::int64_t block) {
  const Extent whole = ring.blocks[task.wrap(block)];
  if (ring.slices == 1) return whole;
  const Extent slice = Blocks::even(ring.slices, whole.size, task.element)[ring.slice];
  return {whole.start + slice.start, slice.size};
}

}  // namespace

Schedule reduce_round_ring(Task task, RingReduction ring) {
  Stage stage = stage_for(3);
  Extent outgoing = slice_of(task, ring, ring.own_block - 1);
  Place inbox = ring.inboxes;
  for (Rank step = 1; step < task.ranks; ++step) {
    // The next receive is posted before the last arrival is reduced, so it needs other room.
    const Extent incoming = slice_of(task, ring, ring.own_block - 1 - step);
    const Place next_inbox = ring.inboxes + incoming.start;
    stage.recv(task.behind(1), next_inbox, incoming.size);
    if (step > 1) stage.reduce(inbox, ring.data + outgoing.start, outgoing.size);
    stage.send(task.ahead(1), ring.data + outgoing.start, outgoing.size);
    co_yield stage;
    outgoing = incoming;
    inbox = next_inbox;
  }
  stage.reduce(inbox, ring.data + outgoing.start, outgoing.size);
  co_yield stage;
}

Schedule pass_round_ring(Task task, Blocks blocks, Rank own_block) {
  Stage stage = stage_for(2);
  Extent outgoing = blocks[own_block];
  for (Rank step = 1; step < task.ranks; ++step) {
    const Extent incoming = blocks[task.wrap(own_block - step)];
    stage.recv(task.behind(1), output + incoming.start, incoming.size);
    stage.send(task.ahead(1), output + outgoing.start, outgoing.size);
    co_yield stage;
    outgoing = incoming;
  }
}

}  // namespace tryst::coll
