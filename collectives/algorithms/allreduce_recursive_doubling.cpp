#include "collectives/algorithms/algorithms.hpp"
#include "collectives/shapes/fold.hpp"

namespace tryst::coll {

Schedule allreduce_recursive_doubling(Task task) {
  const Fold fold(task.ranks, Fold::Stays::odd);
  Stage stage = stage_for(3);
  stage.copy(input, output, task.size);
  if (fold.is_paired(task.rank)) {
    co_yield stage;
    co_yield fold_whole(task, fold, output, scratch);
  }
  if (!fold.sits_out(task.rank)) {
    for (Rank distance = 1; distance < fold.size(); distance *= 2) {
      exchange(stage, fold.rank_at(fold.index_of(task.rank) ^ distance), output, scratch,
               task.size);
      co_yield stage;
      stage.reduce(scratch, output, task.size);
    }
    co_yield stage;
  }
  co_yield unfold(task, fold);
}

}  // namespace tryst::coll
