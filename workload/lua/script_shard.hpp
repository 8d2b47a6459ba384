#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "workload/lua/parameters/parameters.hpp"
#include "workload/lua/sandbox.hpp"
#include "workload/pattern.hpp"

namespace tryst::lua {

/// What a rank has still to give after a batch: the rest of a loop, then the rest of its script.
struct Remainder {
  Repetition repetition;
  /// Null once the script has ended, which may be before its last loop has been drawn.
  std::unique_ptr<Script> script;

  bool empty() const { return repetition.is_over() && !script; }
};

/// Runs a pattern's script for the ranks of one shard, in a Lua state of their own. A rank has a
/// coroutine only until its script ends, which is often within its first batch.
class ScriptShard {
 public:
  ScriptShard(const PatternSource& source, Parameters parameters, DataPath usual_path,
              const RunContext& context, int index, MemoryBudget& memory);

  /// These fill the batch with a rank's first operations, or its next.
  Remainder begin(Rank rank, Batch& batch);
  void resume(Rank rank, Remainder& remainder, Batch& batch);

  const Parameters& parameters() const { return parameters_; }
  const std::set<std::string_view>& left_to_mpi() const {
    return sandbox_.interpreter().left_to_mpi;
  }
  const GlobalUses& global_uses() const { return sandbox_.interpreter().global_uses; }

 private:
  /// All that a script gives, if it has ended in its first batch without asking which rank it is.
  struct CommonStream {
    Batch batch;
    Repetition repetition;
  };

  void define_calls(ScriptInterpreter& interpreter, Rank ranks);
  Remainder run_first(Rank rank, Batch& batch);
  void run(Remainder& remainder, Batch& batch);
  void end(std::unique_ptr<Script> script);
  void resolve_peers(Rank rank, Batch& batch) const;

  std::string file_;
  Parameters parameters_;
  Sandbox sandbox_;
  /// In operations.
  std::size_t batch_length_;
  std::size_t repeated_batch_length_;
  /// A script that has ended, ready for the next rank.
  std::unique_ptr<Script> spare_;
  std::optional<CommonStream> common_;
  /// The size of the last first batch. Ranks are much alike, so the next reserves as much.
  BatchPosition usual_;
};

}  // namespace tryst::lua
