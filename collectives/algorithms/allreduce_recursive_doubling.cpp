#include "collectives/algorithms/algorithms.hpp"
#include "collectives/shapes/compose.hpp"
#include "collectives/shapes/fold.hpp"

namespace tryst::coll {

namespace {

/// A million ranks may be in this at once, so the fold, which enlarges the frame, stays outside.
Schedule swap_and_reduce(Task task, Fold fold) {
  Stage stage = stage_for(3);
  if (!fold.is_paired(task.rank)) stage.copy(input, output, task.size);
  for (Rank distance = 1; distance < fold.size(); distance *= 2) {
    exchange(stage, fold.rank_at(fold.index_of(task.rank) ^ distance), output, scratch, task.size);
    co_yield stage;
    stage.reduce(scratch, output, task.size);
  }
  co_yield stage;
}

Schedule swap_for_pair(Task task, Fold fold) {
  co_yield copy(input, output, task.size);
  co_yield fold_whole(task, fold, output, scratch);
  if (!fold.sits_out(task.rank)) co_yield swap_and_reduce(task, fold);
  co_yield unfold(task, fold);
}

}  // namespace

Schedule allreduce_recursive_doubling(Task task) {
  const Fold fold(task.ranks, Fold::Stays::odd);
  return fold.is_paired(task.rank) ? swap_for_pair(task, fold) : swap_and_reduce(task, fold);
}

}  // namespace tryst::coll
