#include "traces/replay/replay.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "collectives/nccl/config.hpp"
#include "collectives/planner.hpp"
#include "collectives/registry/registry.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"
#include "traces/replay/rank_replay.hpp"
#include "traces/replay/salvage.hpp"
#include "workload/path_parameters.hpp"

namespace tryst::trace {
namespace {

/// A rank's reader exists only from its first batch to its last. Ranks share nothing that changes.
class ReplayProgram final : public Program {
 public:
  ReplayProgram(std::shared_ptr<const Replay> replay, const RunContext& context)
      : replay_(std::move(replay)), ranks_(replay_->trace.size()) {
    if (context.declare) declare_communicators(context);
  }

  void next(Rank rank, Batch& batch) override {
    if (!ranks_[rank]) ranks_[rank] = std::make_unique<RankReplay>(*replay_, rank, declared_);
    ranks_[rank]->next(batch);
    if (batch.is_last) ranks_[rank].reset();
  }

 private:
  void declare_communicators(const RunContext& context) {
    const Trace& trace = replay_->trace;
    for (const RankSurvey& rank : trace.ranks) {
      for (const CommId id : std::span(rank.joined).first(rank.opening_splits.size())) {
        if (id == CommId::none || declared_.contains(id)) continue;
        declared_[id] = context.declare(members_of(trace.communicators[id]));
      }
    }
  }

  std::shared_ptr<const Replay> replay_;
  DeclaredComms declared_;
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

/// NCCL checks the rest of a name such as "tree_ll128" when it plans the call.
bool names_nccl_method(std::string_view name) {
  return std::ranges::count(nccl::algorithm_names, name.substr(0, name.find('_'))) > 0;
}

void set_option(ReplayOptions& options, std::string_view name, const std::string& text) {
  std::vector<std::string_view> names(collective_names.begin(), collective_names.end() - 1);
  const auto kind = std::ranges::find(names, name) - names.begin();
  if (kind < std::ssize(names)) {
    if (text != library_algorithm &&
        (options.path.is_nccl == false || !names_nccl_method(to_lower(text))))
      coll::find_algorithm(static_cast<CollectiveKind>(kind), text);
    options.algorithms[kind] = text;
  } else if (name == "compute_scale") {
    options.compute_scale = parse_factor(text);
  } else if (name == "partial") {
    options.partial = parse_switch(text);
  } else if (name == "interruptions") {
    options.keeps_interruptions = equal_ignoring_case(text, "keep");
    if (!options.keeps_interruptions && !equal_ignoring_case(text, "remove")) {
      throw InputError(fmt::format("\"{}\" is neither remove nor keep", text));
    }
  } else if (name == "k") {
    options.radix = parse_radix(text);
  } else if (name == "segment") {
    options.segment = parse_bytes(text);
  } else if (name != "buffer" && name != "library") {
    names.insert(names.begin(), {"compute_scale", "partial", "interruptions", "k", "segment",
                                 "buffer", "library"});
    throw InputError(fmt::format("a trace has no such parameter; {}", suggest(name, names)));
  }
}

/// A program's sends depend on tags, wildcards and buffering, which NCCL lacks, so they never move
/// to it.
DataPath path_of_message(const ReplayOptions& options, DataPath own) {
  const DataPath asked = options.path.applied_to(own);
  return asked == DataPath::nccl && own != DataPath::nccl ? DataPath::gpu : asked;
}

/// One library's algorithms mean nothing to the other.
void choose_path(const ReplayOptions& options, CollectiveKind kind, auto& call) {
  DataPath path = options.path.applied_to(call.path);
  if (path == DataPath::nccl && !nccl_can_run({.kind = kind, .sizes = call.sizes}))
    path = DataPath::gpu;
  if ((path == DataPath::nccl) != (call.path == DataPath::nccl)) {
    call.algorithm = {};
    call.radix = 0;
    call.segment = {};
  }
  call.path = path;
}

void choose_algorithm(const ReplayOptions& options, CollectiveKind kind, auto& call) {
  const std::string& algorithm = options.algorithms[static_cast<std::size_t>(kind)];
  if (!algorithm.empty()) {
    call.algorithm = algorithm;
    call.radix = options.radix;
    call.segment = options.segment;
  } else if (std::ranges::all_of(options.algorithms, &std::string::empty)) {
    if (options.radix != 0) call.radix = options.radix;
    if (options.segment != 0_B) call.segment = options.segment;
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
  if (options.path.is_nccl == true && replay.trace.has_mpi_sends)
    warnings.push_back(sends_stay_with_mpi(replay.trace.name));
  if (replay.trace.collectives.any()) return;
  if (options.radix != 0) warn("k", "collective");
  if (options.segment != 0_B) warn("segment", "collective");
}

}  // namespace

void ReplayOptions::apply(Event& event) const {
  event.compute = event.compute.scaled(compute_scale);
  event.interrupted = event.interrupted.scaled(compute_scale);
  if (event.kind == Event::Kind::polls) {
    event.polls.spin = event.polls.spin.scaled(compute_scale);
    event.polls.work = event.polls.work.scaled(compute_scale);
  }
  if (event.kind == Event::Kind::unmodelled) event.duration = event.duration.scaled(compute_scale);
  if (event.kind == Event::Kind::device)
    event.device_work = event.device_work.scaled(compute_scale);
  if (event.kind == Event::Kind::collective) {
    choose_path(*this, event.collective, event);
    choose_algorithm(*this, event.collective, event);
  } else if (event.moves_data()) {
    event.path = path_of_message(*this, event.path);
  }
}

void ReplayOptions::apply(Operation& operation) const {
  if (auto* compute = std::get_if<op::Compute>(&operation.call)) {
    compute->duration = compute->duration.scaled(compute_scale);
    compute->poll_every = compute->poll_every.scaled(compute_scale);
  } else if (auto* collective = std::get_if<op::Collective>(&operation.call)) {
    const auto call = std::make_shared<CollectiveCall>(*collective->call);
    choose_path(*this, call->kind, *call);
    choose_algorithm(*this, call->kind, *call);
    collective->call = call;
  } else if (auto* send = std::get_if<op::Send>(&operation.call)) {
    send->path = path_of_message(*this, send->path);
  } else if (auto* receive = std::get_if<op::Recv>(&operation.call)) {
    receive->path = path_of_message(*this, receive->path);
  } else if (auto* access = std::get_if<op::Access>(&operation.call)) {
    access->is_on_gpu = path_of_message(*this, path_of(operation)) != DataPath::host;
  }
}

std::string sends_stay_with_mpi(std::string_view file) {
  return fmt::format(
      "{}: -p library=nccl moves only collectives to NCCL. The sends and receives "
      "go by MPI, on the GPUs' buffers.",
      file);
}

ReplayOptions replay_options(const PatternParameters& parameters) {
  ReplayOptions options{.path = path_options_in(parameters)};
  located({"-p library"}, [&] { options.path.applied_to(DataPath::host); });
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
  std::optional<RemovedTime> removed;
  if (const auto& interruptions = shared->interruptions) {
    removed = interruptions->total();
    if (auto warning = interruptions->warning(shared->trace.name)) warnings.push_back(*warning);
  }
  return {.file = shared->trace.name,
          .ranks = shared->trace.size(),
          .start =
              [shared](const RunContext& context) {
                return std::make_unique<ReplayProgram>(shared, context);
              },
          .warnings = std::move(warnings),
          .lines_repeat = shared->trace.sites != nullptr,
          .sites = shared->trace.sites,
          .is_replay = true,
          .interruptions = removed};
}

}  // namespace tryst::trace
