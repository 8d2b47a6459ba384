#include "collectives/shapes/fold.hpp"

#include "collectives/shapes/compose.hpp"

namespace tryst::coll {

Schedule fold_whole(Task task, Fold fold, Place data, Place inbox) {
  if (fold.sits_out(task.rank)) {
    co_yield send(Fold::partner(task.rank), data, task.size);
  } else if (fold.is_paired(task.rank)) {
    co_yield recv(Fold::partner(task.rank), inbox, task.size);
    co_yield reduce(inbox, data, task.size);
  }
}

Schedule fold_by_halves(Task task, Fold fold, Place data, Place inbox) {
  if (!fold.is_paired(task.rank)) co_return;
  const Rank partner = Fold::partner(task.rank);
  const Blocks halves = Blocks::halved(2, task.size, task.element);
  const Extent mine = halves[task.rank % 2];
  const Extent theirs = halves[partner % 2];

  Stage stage;
  stage.recv(partner, inbox, mine.size);
  stage.send(partner, data + theirs.start, theirs.size);
  co_yield stage;
  stage.reduce(inbox, data + mine.start, mine.size);
  if (fold.sits_out(task.rank)) {
    stage.send(partner, data + mine.start, mine.size);
  } else {
    stage.recv(partner, data + theirs.start, theirs.size);
  }
  co_yield stage;
}

Schedule unfold(Task task, Fold fold) {
  if (!fold.is_paired(task.rank)) return {};
  const Rank partner = Fold::partner(task.rank);
  return fold.sits_out(task.rank) ? recv(partner, output, task.size)
                                  : send(partner, output, task.size);
}

}  // namespace tryst::coll
