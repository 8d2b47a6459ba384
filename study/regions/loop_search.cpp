#include "study/regions/loop_search.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <utility>
#include <variant>

#include "sim/error.hpp"
#include "workload/watched.hpp"

namespace tryst {
namespace {

/// Ends the search, which is needless.
struct HasOwnLoop : std::exception {};

/// Ranks may be read at once.
class LoopSearch {
 public:
  LoopSearch(const Workload& workload, Rank ranks)
      : lines_repeat_(workload.lines_repeat), calls_(ranks, LoopCalls(lines_repeat_)) {}

  void read(Rank rank, const Batch& batch) {
    std::int32_t threads = 0;
    for (const Operation& operation : batch.operations) {
      if (threads == 0) calls_[rank].add(operation);
      if (const auto* fork = std::get_if<op::Fork>(&operation.call)) threads = fork->threads;
      if (std::holds_alternative<op::EndThread>(operation.call)) --threads;
      const auto* region = std::get_if<op::Region>(&operation.call);
      if (region && *region->name == loop_region) throw HasOwnLoop();
    }
  }

  /// It forgets the rank's calls.
  std::optional<LoopExtent> finish(Rank rank) {
    return find_loop_extent(std::exchange(calls_[rank], LoopCalls(lines_repeat_)));
  }

 private:
  bool lines_repeat_;
  std::vector<LoopCalls> calls_;
};

std::int64_t commonest_steps(const std::vector<std::optional<LoopExtent>>& extents) {
  std::map<std::int64_t, Rank> ranks{{0, 0}};
  for (const auto& extent : extents) {
    if (extent) ++ranks[extent->steps];
  }
  return std::ranges::max_element(ranks, {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace

Workload with_main_loop(Workload workload, Rank ranks,
                        const std::function<void(const Workload&)>& simulate) try {
  LoopSearch search(workload, ranks);
  std::unique_ptr<Program> replay;
  if (workload.is_replay) {
    replay = workload.start({});
  } else {
    simulate(
        watched(workload, ranks, [&](Rank rank, const Batch& batch) { search.read(rank, batch); }));
  }
  std::vector<std::optional<LoopExtent>> extents;
  for (Rank rank = 0; rank < ranks; ++rank) {
    for (Batch batch; replay && !batch.is_last;) {
      replay->next(rank, batch);
      search.read(rank, batch);
    }
    extents.push_back(search.finish(rank));
  }
  workload.loop_steps = commonest_steps(extents);
  if (workload.loop_steps == 0) {
    throw InputError({"--region"}, "no rank of " + workload.file +
                                       " repeats its calls three times, as a loop does");
  }
  return with_loop_region(std::move(workload), std::move(extents));
} catch (const HasOwnLoop&) {
  return workload;
}

void LoopWatch::note(const Operation& operation, Time time) {
  if (returns_.size() <= most_calls && calls_.add(operation)) returns_.push_back(time);
}

std::optional<LoopTime> LoopWatch::loop() const {
  const auto extent = returns_.size() <= most_calls ? find_loop_extent(calls_) : std::nullopt;
  if (!extent) return std::nullopt;
  const auto time_at = [&](CallMoment moment) { return returns_[moment.calls] + moment.compute; };
  return LoopTime{extent->steps, time_at(extent->end) - time_at(extent->start)};
}

}  // namespace tryst
