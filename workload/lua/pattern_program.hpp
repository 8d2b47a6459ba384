#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "workload/lua/script_shard.hpp"
#include "workload/pattern.hpp"

namespace tryst::lua {

/// A run of a pattern: it hands each rank to its ScriptShard, and keeps what concerns all shards,
/// such as the limits that ranks count against together.
class PatternProgram final : public Program {
 public:
  /// `checks_names` refuses, once all ranks have ended, a parameter that none has asked for.
  PatternProgram(PatternSource source, PatternParameters parameters, bool checks_names,
                 DataPath usual_path, const RunContext& context);

  void next(Rank rank, Batch& batch) override;
  std::optional<std::uint64_t> fingerprint(Rank rank) override;
  void drop(Rank rank) override;
  std::vector<std::string> warnings() const override;

 private:
  /// A rank between two batches.
  struct Progress {
    Remainder remainder;
    std::int64_t operations = 0;
  };

  /// Apart from the others in memory, since threads write to them.
  struct alignas(64) ShardSlot {
    /// Made on first use, by the thread that uses it.
    std::unique_ptr<ScriptShard> shard;
    /// Counted only if names are checked.
    Rank ranks_left = 0;
  };

  ScriptShard& shard(int index);
  void count_operations(std::int64_t before, const Batch& batch);
  void count_end(int shard);

  PatternSource source_;
  PatternParameters parameters_;
  bool checks_names_;
  DataPath usual_path_;
  RunContext context_;
  std::vector<ShardSlot> shards_;
  /// By rank, from its first batch to its last.
  std::vector<std::unique_ptr<Progress>> progress_;

  alignas(64) MemoryBudget memory_;
  MatrixFiles matrices_;
  std::atomic<int> shards_left_ = 0;
  std::mutex counting_;
  std::int64_t operations_counted_ = 0;
  /// The lowest line at which a rank has used up its allowance.
  std::uint32_t counted_line_ = std::numeric_limits<std::uint32_t>::max();
};

}  // namespace tryst::lua
