#include "validate/calibration/recorded.hpp"

#include <utility>

#include "sim/error.hpp"
#include "study/simulate.hpp"
#include "validate/rigs/rig.hpp"

namespace tryst {
namespace {

class RecordedProgram final : public Program {
 public:
  explicit RecordedProgram(std::shared_ptr<const std::vector<Batch>> batches)
      : batches_(std::move(batches)) {}

  void next(Rank rank, Batch& batch) override { batch = (*batches_)[rank]; }

 private:
  std::shared_ptr<const std::vector<Batch>> batches_;
};

Workload recorded(Workload workload, Rank ranks) {
  const Communicators communicators(ranks);
  const auto program = workload.start({&communicators});
  auto batches = std::make_shared<std::vector<Batch>>(ranks);
  for (Rank rank = 0; rank < ranks; ++rank) {
    try {
      program->next(rank, (*batches)[rank]);
    } catch (const InputError&) {
      return workload;  // It may need the network. If it is wrong, the run will say so.
    }
    if (!(*batches)[rank].is_last) return workload;
  }
  workload.start = [batches](const RunContext& /*context*/) {
    return std::make_unique<RecordedProgram>(batches);
  };
  return workload;
}

}  // namespace

Time observed_time(const JobResult& job, bool is_mean_of_ranks) {
  if (!is_mean_of_ranks) return job.time;
  Time mean;
  for (const RankResult& rank : job.ranks) mean += rank.finish / std::ssize(job.ranks);
  return mean;
}

RecordedCase::RecordedCase(const Case& item, Placement placement, bool is_mean_of_ranks)
    : workload_(recorded(load_case(item), static_cast<Rank>(placement.size()))),
      placement_(std::move(placement)),
      nodes_(nodes_of(placement_).back() + 1),
      is_mean_of_ranks_(is_mean_of_ranks) {}

Time RecordedCase::time_on(const Machine& machine, const Topology& topology) const {
  const RunResult run = simulate(workload_, machine, topology, placement_, {.links_reported = 0});
  return observed_time(run.job, is_mean_of_ranks_);
}

}  // namespace tryst
