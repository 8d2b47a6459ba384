#include "programs/run/adjusted.hpp"

#include <string>
#include <utility>
#include <vector>

namespace tryst::live {
namespace {

class AdjustedProgram final : public Program {
 public:
  AdjustedProgram(std::unique_ptr<Program> program, trace::ReplayOptions options, std::string file,
                  std::size_t ranks)
      : program_(std::move(program)),
        options_(std::move(options)),
        file_(std::move(file)),
        originals_(ranks) {}

  void next(Rank rank, Batch& batch) override {
    batch.operations.swap(originals_[rank]);
    program_->next(rank, batch);
    originals_[rank] = batch.operations;
    for (Operation& operation : batch.operations) {
      options_.apply(operation);
      has_sends_ |= std::holds_alternative<op::Send>(operation.call);
    }
  }

  std::vector<std::string> warnings() const override {
    if (!has_sends_ || options_.path.is_nccl != true) return {};
    return {trace::sends_stay_with_mpi(file_)};
  }

 private:
  std::unique_ptr<Program> program_;
  trace::ReplayOptions options_;
  std::string file_;
  std::vector<std::vector<Operation>> originals_;
  bool has_sends_ = false;
};

}  // namespace

Workload adjusted(Workload workload, const trace::ReplayOptions& options) {
  workload.start = [start = workload.start, options,
                    file = workload.file](const RunContext& context) {
    return std::make_unique<AdjustedProgram>(start(context), options, file,
                                             context.localities.size());
  };
  return workload;
}

}  // namespace tryst::live
