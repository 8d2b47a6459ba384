#include "workload/lua/pattern_program.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/calls/loop_state.hpp"

namespace tryst::lua {

PatternProgram::PatternProgram(PatternSource source, PatternParameters parameters,
                               bool checks_names, DataPath usual_path, const RunContext& context)
    : source_(std::move(source)),
      parameters_(std::move(parameters)),
      checks_names_(checks_names && !parameters_.empty()),
      usual_path_(usual_path),
      context_(context),
      shards_(context.shards),
      progress_((*context.communicators)[CommId::world].size()),
      memory_(context.limits.script_memory) {
  for (Rank rank = 0; checks_names_ && rank < std::ssize(progress_); ++rank) {
    if (shards_[context.shard_of(rank)].ranks_left++ == 0) ++shards_left_;
  }
}

void PatternProgram::next(Rank rank, Batch& batch) {
  const int index = context_.shard_of(rank);
  std::unique_ptr<Progress>& progress = progress_[rank];
  if (progress) {
    shard(index).resume(rank, progress->remainder, batch);
    count_operations(progress->operations, batch);
    progress->operations += std::ssize(batch.operations);
    if (batch.is_last) progress.reset();
  } else {
    Remainder remainder = shard(index).begin(rank, batch);
    count_operations(0, batch);
    if (!batch.is_last) {
      progress =
          std::make_unique<Progress>(Progress{std::move(remainder), std::ssize(batch.operations)});
    }
  }
  if (batch.is_last) count_end(index);
}

std::optional<std::uint64_t> PatternProgram::fingerprint(Rank rank) {
  constexpr std::int64_t most_values = 100'000;
  const Progress* progress = progress_[rank].get();
  if (!progress || !progress->remainder.script || !progress->remainder.repetition.is_over()) {
    return std::nullopt;
  }
  return fingerprint_suspended(progress->remainder.script->coroutine(), most_values);
}

void PatternProgram::drop(Rank rank) {
  const std::unique_ptr<Progress> progress = std::move(progress_[rank]);
  if (!progress) return;
  if (progress->remainder.script) progress->remainder.script->retire();
  count_end(context_.shard_of(rank));
}

std::vector<std::string> PatternProgram::warnings() const {
  GlobalUses all;
  std::set<std::string_view> left_to_mpi;
  for (const ShardSlot& slot : shards_) {
    if (!slot.shard) continue;
    left_to_mpi.insert(slot.shard->left_to_mpi().begin(), slot.shard->left_to_mpi().end());
    const GlobalUses& uses = slot.shard->global_uses();
    all.assigned.insert(uses.assigned.begin(), uses.assigned.end());
    for (const auto& [name, line] : uses.read_as_nil) {
      std::int64_t& lowest = all.read_as_nil.try_emplace(name, line).first->second;
      lowest = std::min(lowest, line);
    }
  }
  std::vector<std::string> warnings;
  for (const auto& [name, line] : all.read_as_nil) {
    if (all.assigned.contains(name)) continue;
    warnings.push_back(fmt::format("{}: {} is never set, and was read as nil",
                                   to_string(Location{source_.file, line}), name));
  }
  for (const std::string_view what : left_to_mpi) {
    warnings.push_back(fmt::format("{}: NCCL has no {}, so MPI is used on the GPUs' buffers.",
                                   source_.file, what));
  }
  return warnings;
}

ScriptShard& PatternProgram::shard(int index) {
  std::unique_ptr<ScriptShard>& shard = shards_[index].shard;
  if (!shard) {
    shard =
        std::make_unique<ScriptShard>(source_, Parameters(parameters_, checks_names_, matrices_),
                                      usual_path_, context_, index, memory_);
  }
  return *shard;
}

/// Each rank has an allowance, so that a limit which soon ends an endless loop on a few ranks does
/// not end a short run on very many. The message names no rank, since any may be the one to pass
/// it.
void PatternProgram::count_operations(std::int64_t before, const Batch& batch) {
  constexpr std::int64_t allowance = 1'000'000;
  const std::int64_t after = before + std::ssize(batch.operations);
  if (after <= allowance) return;
  const std::scoped_lock lock(counting_);
  if (before <= allowance) {
    counted_line_ = std::min(counted_line_, batch.operations[allowance - before].line);
  }
  operations_counted_ += after - std::max(before, allowance);
  const std::int64_t limit = context_.limits.script_operations;
  if (operations_counted_ <= limit) return;
  throw InputError({source_.file, counted_line_},
                   fmt::format("the ranks have made more than {}; if that is no endless loop, "
                               "raise the limit with --limit script_operations=N",
                               counted(limit, "call")));
}

void PatternProgram::count_end(int shard) {
  if (!checks_names_ || --shards_[shard].ranks_left > 0 || --shards_left_ > 0) return;
  std::set<std::string_view> asked;
  for (const ShardSlot& slot : shards_) {
    if (!slot.shard) continue;
    const auto& names = slot.shard->parameters().names_asked();
    asked.insert(names.begin(), names.end());
  }
  check_parameter_names(parameters_, std::vector(asked.begin(), asked.end()), source_.file);
}

}  // namespace tryst::lua
