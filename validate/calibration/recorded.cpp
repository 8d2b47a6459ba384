#include "validate/calibration/recorded.hpp"

#include <utility>

#include "sim/error.hpp"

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

}  // namespace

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

}  // namespace tryst
