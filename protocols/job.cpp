#include "protocols/job.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "protocols/calls/interpreter.hpp"
#include "protocols/core/engine.hpp"
#include "protocols/explain/leftovers.hpp"
#include "protocols/explain/overlap_meter.hpp"
#include "protocols/explain/path_finder.hpp"
#include "protocols/lookahead.hpp"
#include "sim/text.hpp"

namespace tryst {

struct Job::Parts {
  /// The engine cannot be moved into place. And were this an aggregate, GCC 12 would destroy the
  /// engine twice when a later member throws.
  explicit Parts(const std::function<Engine()>& make_engine) : engine(make_engine()) {}

  Engine engine;
  Interpreter interpreter{engine};
  Lookahead lookahead{engine, interpreter.processes()};
  std::optional<PathFinder> paths;
  std::optional<OverlapMeter> overlap;
};

Job::Job(const Workload& workload, std::span<const Locality> localities,
         const ProtocolConfig& config, Planner& planner, Network& network, EventQueue& events,
         JobOptions options)
    : parts_(std::make_unique<Parts>([&] {
        return Engine{workload, localities, config, planner, network, events, std::move(options)};
      })) {
  Engine& engine = parts_->engine;
  if (engine.options.observer) engine.observers.push_back(engine.options.observer);
  if (engine.options.explain) {
    engine.observers.push_back(
        &parts_->paths.emplace(engine.ranks(), engine.workload.lines_repeat));
    engine.observers.push_back(&parts_->overlap.emplace(engine.ranks()));
  }
  if (config.noise.kind != NoiseKind::none) {
    engine.noise = std::make_unique<OsNoise>(engine);
    for (Rank rank = 0; rank < engine.ranks(); ++rank)
      engine.noise->await_core(engine.strands[rank]);
  }
}

Job::~Job() = default;

Rank Job::ranks_finished() const { return parts_->interpreter.ranks_finished(); }

bool Job::retry_polls() { return parts_->interpreter.retry_polls(); }

JobResult Job::finish() {
  Engine& engine = parts_->engine;
  const bool has_failed = engine.failures != nullptr && engine.failures->has_struck();
  if (ranks_finished() < engine.ranks()) {
    parts_->interpreter.report_deadlock(fmt::format(
        "deadlock: {} of {} cannot go on{}", with_commas(engine.ranks() - ranks_finished()),
        counted(engine.ranks(), "rank"),
        has_failed ? " after a failure that others have handled; revoke would tell them" : ""));
  }

  JobResult result{.ranks = parts_->interpreter.take_results()};
  if (!has_failed) result.warnings = describe_leftovers(engine);
  if (engine.failures) engine.failures->write_to(result);
  std::ranges::copy(parts_->interpreter.program_warnings(), std::back_inserter(result.warnings));
  result.time = std::ranges::max(result.ranks, {}, &RankResult::finish).finish;
  engine.tally.write_to(result);
  if (engine.config.nic.matching != NicMatching::software) result.offload = engine.tally.offload();
  if (engine.options.explain) {
    result.explanation = {parts_->paths->critical_path(), parts_->overlap->overlap()};
  }
  return result;
}

}  // namespace tryst
