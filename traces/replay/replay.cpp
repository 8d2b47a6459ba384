#include "traces/replay/replay.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "collectives/planner.hpp"
#include "collectives/registry/registry.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"
#include "traces/replay/rank_replay.hpp"
#include "traces/replay/salvage.hpp"

namespace tryst::trace {
namespace {

/// A rank's reader exists only from its first batch to its last. Ranks share nothing that changes.
class ReplayProgram final : public Program {
 public:
  explicit ReplayProgram(std::shared_ptr<const Replay> replay)
      : replay_(std::move(replay)), ranks_(replay_->trace.size()) {}

  void next(Rank rank, Batch& batch) override {
    if (!ranks_[rank]) ranks_[rank] = std::make_unique<RankReplay>(*replay_, rank);
    ranks_[rank]->next(batch);
    if (batch.is_last) ranks_[rank].reset();
  }

 private:
  std::shared_ptr<const Replay> replay_;
  std::vector<std::unique_ptr<RankReplay>> ranks_;
};

double parse_factor(std::string_view text) {
  const auto factor = to_real(text);
  const bool is_in_range = factor && *factor >= 0 && *factor <= 1e9;
  if (!is_in_range) {
    throw InputError(fmt::format("\"{}\" is not a factor, such as 0.5", text));
  }
  return *factor;
}

bool parse_switch(std::string_view text) {
  if (equal_ignoring_case(text, "true") || text == "1") return true;
  if (equal_ignoring_case(text, "false") || text == "0") return false;
  throw InputError(fmt::format("\"{}\" is neither true nor false", text));
}

int parse_radix(std::string_view text) {
  const auto radix = to_integer(text);
  if (!radix || *radix < 1 || *radix > 1'000'000) {
    throw InputError(fmt::format("\"{}\" is not a radix, such as 4", text));
  }
  return static_cast<int>(*radix);
}

void set_option(ReplayOptions& options, std::string_view name, const std::string& text) {
  std::vector<std::string_view> names(collective_names.begin(), collective_names.end() - 1);
  const auto kind = std::ranges::find(names, name) - names.begin();
  if (kind < std::ssize(names)) {
    if (text != library_algorithm) coll::find_algorithm(static_cast<CollectiveKind>(kind), text);
    options.algorithms[kind] = text;
  } else if (name == "compute_scale") {
    options.compute_scale = parse_factor(text);
  } else if (name == "partial") {
    options.partial = parse_switch(text);
  } else if (name == "k") {
    options.radix = parse_radix(text);
  } else if (name == "segment") {
    options.segment = parse_bytes(text);
  } else {
    names.insert(names.begin(), {"compute_scale", "partial", "k", "segment"});
    throw InputError(fmt::format("a trace has no such parameter; {}", suggest(name, names)));
  }
}

void warn_of_idle_options(const Replay& replay, std::vector<std::string>& warnings) {
  const ReplayOptions& options = replay.options;
  const auto warn = [&](std::string_view option, std::string_view lack) {
    warnings.push_back(fmt::format("{}: -p {} has no effect, since the trace has no {}.",
                                   replay.trace.name, option, lack));
  };
  for (std::size_t kind = 0; kind < collective_names.size(); ++kind) {
    if (options.algorithms[kind].empty() || replay.trace.collectives[kind]) continue;
    warn(collective_names[kind], collective_names[kind]);
  }
  if (replay.trace.collectives.any()) return;
  if (options.radix != 0) warn("k", "collective");
  if (options.segment != 0_B) warn("segment", "collective");
}

}  // namespace

void ReplayOptions::apply(Event& event) const {
  event.compute = event.compute.scaled(compute_scale);
  if (event.kind == Event::Kind::polls) {
    event.polls.spin = event.polls.spin.scaled(compute_scale);
    event.polls.work = event.polls.work.scaled(compute_scale);
  }
  if (event.kind == Event::Kind::unmodelled) event.duration = event.duration.scaled(compute_scale);
  if (event.kind != Event::Kind::collective) return;
  const std::string& algorithm = algorithms[static_cast<std::size_t>(event.collective)];
  if (!algorithm.empty()) {
    event.algorithm = algorithm;
    event.radix = radix;
    event.segment = segment;
  } else if (std::ranges::all_of(algorithms, &std::string::empty)) {
    if (radix != 0) event.radix = radix;
    if (segment != 0_B) event.segment = segment;
  }
}

ReplayOptions replay_options(const PatternParameters& parameters) {
  ReplayOptions options;
  for (const auto& parameter : parameters) {
    located({"-p " + parameter.first},
            [&] { set_option(options, parameter.first, parameter.second); });
  }
  return options;
}

Trace replayable(Trace trace, const ReplayOptions& options) {
  if (trace.is_complete()) return trace;
  if (options.partial) return salvage(trace);
  throw InputError(
      {trace.name},
      fmt::format("the trace is cut short before MPI_Finalize; -p partial=true replays "
                  "it as far as it goes\n{}",
                  trace.describe_cuts()));
}

Workload replay(Trace trace, const ReplayOptions& options) {
  const auto shared =
      std::make_shared<const Replay>(replayable(std::move(trace), options), options);
  std::vector<std::string> warnings = shared->trace.warnings();
  warn_of_idle_options(*shared, warnings);
  return {.file = shared->trace.name,
          .ranks = shared->trace.size(),
          .start = [shared](const RunContext&) { return std::make_unique<ReplayProgram>(shared); },
          .warnings = std::move(warnings),
          .lines_repeat = shared->trace.sites != nullptr,
          .sites = shared->trace.sites,
          .is_replay = true};
}

}  // namespace tryst::trace
