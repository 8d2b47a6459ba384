#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "workload/lua/parameters.hpp"
#include "workload/lua/sandbox.hpp"
#include "workload/pattern.hpp"

namespace tryst::lua {

/// Runs a pattern's script for each rank. A rank has a coroutine only from its first batch until
/// its script ends, which is often within that batch.
class PatternProgram final : public Program {
 public:
  PatternProgram(const PatternSource& source, Parameters parameters, const RunContext& context);

  void next(Rank rank, Batch& batch) override;
  void drop(Rank rank) override;
  std::vector<std::string> warnings() const override;

 private:
  void define_calls(Interpreter& interpreter);
  std::unique_ptr<Script> begin(Rank rank);
  void count_operations(Script& script, const Batch& batch);
  void end(std::unique_ptr<Script> script);
  void count_end();

  std::string file_;
  std::string text_;
  Parameters parameters_;
  std::vector<std::unique_ptr<Script>> scripts_;
  Sandbox sandbox_;
  std::vector<std::unique_ptr<Script>> spare_;
  std::size_t most_operations_;
  std::size_t ranks_ended_ = 0;
  std::int64_t operations_counted_ = 0;
  /// The size of the last batch. Ranks are much alike, so the next reserves as much.
  std::size_t usual_operations_ = 0;
  std::size_t usual_requests_ = 0;
};

}  // namespace tryst::lua
