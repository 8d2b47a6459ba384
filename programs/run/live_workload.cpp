#include "programs/run/live_workload.hpp"

#include "programs/run/live_program.hpp"

namespace tryst::live {

Workload live_workload(const ProgramCommand& command, double compute_scale,
                       std::shared_ptr<Findings> findings) {
  const auto sites = std::make_shared<trace::SiteResolver>();
  Workload workload{.file = command.words.front(), .may_print = true, .sites = sites->table()};
  workload.start = [=, source = workload.source(),
                    findings = std::move(findings)](const RunContext& context) {
    return std::make_unique<LiveProgram>(command, compute_scale, context, source, *sites,
                                         *findings);
  };
  return workload;
}

}  // namespace tryst::live
