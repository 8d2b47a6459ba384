#include "programs/run/adjusted.hpp"

#include <utility>
#include <vector>

namespace tryst::live {
namespace {

class AdjustedProgram final : public Program {
 public:
  AdjustedProgram(std::unique_ptr<Program> program, trace::ReplayOptions options, std::size_t ranks)
      : program_(std::move(program)), options_(std::move(options)), originals_(ranks) {}

  void next(Rank rank, Batch& batch) override {
    batch.operations.swap(originals_[rank]);
    program_->next(rank, batch);
    originals_[rank] = batch.operations;
    for (Operation& operation : batch.operations) options_.apply(operation);
  }

 private:
  std::unique_ptr<Program> program_;
  trace::ReplayOptions options_;
  std::vector<std::vector<Operation>> originals_;
};

}  // namespace

Workload adjusted(Workload workload, const trace::ReplayOptions& options) {
  workload.start = [start = workload.start, options](const RunContext& context) {
    return std::make_unique<AdjustedProgram>(start(context), options, context.localities.size());
  };
  return workload;
}

}  // namespace tryst::live
