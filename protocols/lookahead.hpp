#pragma once

#include <span>

#include "protocols/calls/process.hpp"
#include "protocols/core/ids.hpp"

namespace tryst {

/// In a large job every event finds its rank out of the cache. This asks for what an event will
/// touch while earlier events run, and changes nothing. It works in stages, each of which follows
/// the pointers that the one before has fetched.
class Lookahead {
 public:
  Lookahead(Engine& engine, std::span<const Process> processes);

 private:
  static constexpr int rank_stages = 4;

  void to_message(MessageId id, int stage) const;
  void to_resumption(StrandId id, int stage) const;
  void to_library(Rank rank, int stage) const;
  void to_next_calls(Rank rank, int stage) const;

  const Engine& engine_;
  std::span<const Process> processes_;
};

}  // namespace tryst
