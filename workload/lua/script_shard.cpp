#include "workload/lua/script_shard.hpp"

#include <algorithm>
#include <utility>

#include "sim/error.hpp"
#include "workload/lua/calls/library.hpp"
#include "workload/lua/calls/status.hpp"

namespace tryst::lua {
namespace {

Rank rank_count(const RunContext& context) {
  return (*context.communicators)[CommId::world].size();
}

/// Long batches save switches between coroutines, and short ones save memory.
std::size_t share_of(std::size_t operations_of_all_ranks, const RunContext& context) {
  return std::clamp<std::size_t>(operations_of_all_ranks / rank_count(context), 16, 256);
}

}  // namespace

ScriptShard::ScriptShard(const PatternSource& source, Parameters parameters, DataPath usual_path,
                         const RunContext& context, int index, MemoryBudget& memory)
    : file_(source.file),
      parameters_(std::move(parameters)),
      sandbox_(source, context, index, memory,
               [&](ScriptInterpreter& interpreter) {
                 interpreter.usual_path = usual_path;
                 define_calls(interpreter, rank_count(context));
               }),
      batch_length_(share_of(std::size_t{1} << 22, context)),
      repeated_batch_length_(share_of(std::size_t{1} << 18, context)) {}

Remainder ScriptShard::begin(Rank rank, Batch& batch) {
  if (common_) batch = common_->batch;
  Remainder remainder = common_ ? Remainder{common_->repetition} : run_first(rank, batch);
  resolve_peers(rank, batch);
  return remainder;
}

void ScriptShard::resume(Rank rank, Remainder& remainder, Batch& batch) {
  if (remainder.script) remainder.script->take_answers(batch);
  if (Repetition& repetition = remainder.repetition; repetition.is_over()) {
    run(remainder, batch);
  } else {
    clear_batch(batch);
    repetition.unroll(batch, repetition.passes_in(repeated_batch_length_));
    batch.is_last = remainder.empty();
  }
  resolve_peers(rank, batch);
}

Remainder ScriptShard::run_first(Rank rank, Batch& batch) {
  Remainder remainder{.script = spare_ ? std::move(spare_) : sandbox_.new_script()};
  const Script& script = *remainder.script;
  remainder.script->begin(rank);
  Sandbox::start(script);
  batch.operations.reserve(usual_.operations);
  batch.requests.reserve(usual_.requests);
  run(remainder, batch);

  usual_ = {batch.operations.size(), batch.requests.size()};
  batch.operations.shrink_to_fit();
  batch.requests.shrink_to_fit();
  if (!remainder.script && !script.depends_on_rank) common_ = {batch, remainder.repetition};
  return remainder;
}

void ScriptShard::run(Remainder& remainder, Batch& batch) {
  sandbox_.run(*remainder.script, batch, batch_length_);
  remainder.repetition = std::exchange(remainder.script->repetition, {});
  if (batch.is_last) end(std::move(remainder.script));
  batch.is_last = remainder.empty();
}

void ScriptShard::end(std::unique_ptr<Script> script) {
  for (const Window& window : script->windows) {
    try {
      window.epochs.require_closed();
    } catch (const InputError& error) {
      throw InputError({file_, window.line},
                       script->label() + "the script ends, but " + error.what());
    }
  }
  if (spare_) spare_->retire();
  spare_ = std::move(script);
}

void ScriptShard::resolve_peers(Rank rank, Batch& batch) const {
  sandbox_.interpreter().grid_peers.resolve(batch, rank);
}

void ScriptShard::define_calls(ScriptInterpreter& interpreter, Rank ranks) {
  set_integer(interpreter.state(), "nranks", ranks);
  set_integer(interpreter.state(), "seed", static_cast<lua_Integer>(interpreter.context().seed));
  interpreter.define("param", [this](Call& call) { return parameters_.param(call); });
  define_status_types(interpreter);
  define_message_calls(interpreter);
  define_completion_calls(interpreter);
  define_request_calls(interpreter);
  define_compute_calls(interpreter);
  define_loop_call(interpreter);
  define_region_call(interpreter);
  define_planning_calls(interpreter);
  define_collective_calls(interpreter);
  define_communicator_calls(interpreter);
  define_cartesian_calls(interpreter);
  define_window_calls(interpreter);
  define_recovery_calls(interpreter);
}

}  // namespace tryst::lua
