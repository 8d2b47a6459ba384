#include "workload/lua/pattern_program.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/declarations.hpp"
#include "workload/lua/library.hpp"
#include "workload/lua/status.hpp"
#include "workload/lua/values.hpp"

namespace tryst::lua {
namespace {

constexpr std::size_t most_spare_scripts = 64;

/// Long batches save switches between coroutines, and short ones save memory.
std::size_t batch_limit(std::size_t ranks) {
  constexpr std::size_t operations_of_all_ranks = std::size_t{1} << 20;
  return std::clamp<std::size_t>(operations_of_all_ranks / ranks, 16, 256);
}

}  // namespace

PatternProgram::PatternProgram(const PatternSource& source, Parameters parameters,
                               const RunContext& context)
    : file_(source.file),
      text_(source.text),
      parameters_(std::move(parameters)),
      scripts_((*context.communicators)[CommId::world].size()),
      sandbox_(source, context,
               {[this](Interpreter& interpreter) { define_calls(interpreter); }, "", "param"}),
      most_operations_(batch_limit(scripts_.size())) {}

void PatternProgram::next(Rank rank, Batch& batch) {
  std::unique_ptr<Script>& script = scripts_[rank];
  if (!script) {
    script = begin(rank);
    batch.operations.reserve(std::min(usual_operations_, 2 * most_operations_));
    batch.requests.reserve(std::min(usual_requests_, 2 * most_operations_));
  }
  sandbox_.run(*script, batch, static_cast<std::int64_t>(most_operations_));
  usual_operations_ = batch.operations.size();
  usual_requests_ = batch.requests.size();
  count_operations(*script, batch);
  if (batch.is_last) end(std::move(script));
}

/// Each rank has an allowance, so that a limit which soon ends an endless loop on a few ranks does
/// not end a short run on very many.
void PatternProgram::count_operations(Script& script, const Batch& batch) {
  constexpr std::int64_t allowance = 1'000'000;
  const std::int64_t made = std::ssize(batch.operations);
  script.operations_made += made;
  operations_counted_ += std::clamp<std::int64_t>(script.operations_made - allowance, 0, made);
  const std::int64_t limit = sandbox_.interpreter().context().limits.script_operations;
  if (operations_counted_ <= limit) return;
  throw InputError({file_, batch.operations.back().line},
                   fmt::format("{}the ranks have made more than {}; if that is no endless loop, "
                               "raise the limit with --limit script_operations=N",
                               script.label(), counted(limit, "call")));
}

void PatternProgram::drop(Rank rank) {
  if (!scripts_[rank]) return;
  std::exchange(scripts_[rank], nullptr)->retire();
  count_end();
}

std::vector<std::string> PatternProgram::warnings() const {
  std::vector<std::string> warnings;
  for (const auto& [name, line] : sandbox_.interpreter().unset_globals) {
    if (assigns_global(text_, name)) continue;
    warnings.push_back(fmt::format("{}: {} is never set, and was read as nil",
                                   to_string(Location{file_, line}), name));
  }
  return warnings;
}

void PatternProgram::define_calls(Interpreter& interpreter) {
  set_integer(interpreter.state(), "nranks", std::ssize(scripts_));
  set_integer(interpreter.state(), "seed", static_cast<lua_Integer>(interpreter.context().seed));
  interpreter.define("param", [this](Call& call) { return parameters_.param(call); });
  define_status_types(interpreter);
  define_message_calls(interpreter);
  define_completion_calls(interpreter);
  define_request_calls(interpreter);
  define_compute_calls(interpreter);
  define_planning_calls(interpreter);
  define_collective_calls(interpreter);
  define_communicator_calls(interpreter);
  define_cartesian_calls(interpreter);
  define_window_calls(interpreter);
  define_recovery_calls(interpreter);
}

std::unique_ptr<Script> PatternProgram::begin(Rank rank) {
  if (spare_.empty()) spare_.push_back(sandbox_.new_script());
  std::unique_ptr<Script> script = std::move(spare_.back());
  spare_.pop_back();
  script->begin(rank);
  sandbox_.start(*script);
  return script;
}

void PatternProgram::end(std::unique_ptr<Script> script) {
  for (const Window& window : script->windows) {
    try {
      window.epochs.require_closed();
    } catch (const InputError& error) {
      throw InputError({file_, window.line},
                       script->label() + "the script ends, but " + error.what());
    }
  }
  if (spare_.size() < most_spare_scripts) {
    spare_.push_back(std::move(script));
  } else {
    script->retire();
  }
  count_end();
}

void PatternProgram::count_end() {
  if (++ranks_ended_ == scripts_.size()) parameters_.check_all_used(file_);
}

}  // namespace tryst::lua
