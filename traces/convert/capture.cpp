#include "traces/convert/capture.hpp"

#include <fmt/format.h>

#include "traces/convert/rank_capture.hpp"
#include "traces/sites/stack_text.hpp"
#include "workload/watched.hpp"

namespace tryst::trace {
namespace {

DescribeSite sites_of(const Workload& workload) {
  if (workload.sites) return described_by(workload.sites);
  return [file = workload.file](std::uint32_t line) {
    return text_of({.frames = {{.file = file, .line = line}}});
  };
}

}  // namespace

Trace capture(const Workload& workload, Rank ranks, Planner& planner,
              const std::function<void(const Workload&)>& simulate, const Measuring& measuring) {
  Capture shared{
      TraceBuilder(workload.file, {.ranks = ranks, .clock = measuring.clock}, sites_of(workload)),
      planner, workload.lines_repeat};
  std::vector<RankCapture> captures;
  captures.reserve(ranks);
  for (Rank rank = 0; rank < ranks; ++rank) captures.emplace_back(shared, rank);

  Workload observed = workload;
  observed.start = [&](const RunContext& context) {
    shared.communicators = context.communicators;
    return workload.start(context);
  };
  simulate(watched(observed, ranks, [&](Rank rank, const Batch& batch) {
    captures[rank].read(batch,
                        measuring.paces ? measuring.paces(rank) : std::span<const std::uint32_t>());
  }));

  for (RankCapture& rank : captures) rank.finish(workload.sites.get());
  Trace trace = std::move(shared.builder).finish();
  trace.remarks = workload.warnings;
  std::set<std::string_view> changes;
  for (const RankCapture& rank : captures)
    changes.insert(rank.changes().begin(), rank.changes().end());
  for (const std::string_view change : changes) {
    trace.remarks.push_back(fmt::format("{}: in a trace, {}.", workload.file, change));
  }
  return trace;
}

}  // namespace tryst::trace
