#pragma once

#include <span>
#include <unordered_map>

#include "protocols/calls/process.hpp"
#include "protocols/calls/waits.hpp"

namespace tryst {

/// The wait and test calls, and what a library pays to look over their requests.
class CompletionCalls {
 public:
  CompletionCalls(Engine& engine, Waits& waits) : engine_(engine), waits_(waits) {}

  bool complete(Strand& strand, Process& process, const op::Wait& call);
  bool poll_until(Strand& strand, Process& process, const op::PollUntil& call);

 private:
  using Slots = std::span<const RequestSlot>;

  void watch_all(Strand& strand, const Process& process, Slots slots);
  bool wait_or_test(Strand& strand, const Process& process, const op::Wait& call);
  bool wait_for_all(Strand& strand, const Process& process, Slots slots);
  bool wait_by_rescanning(Strand& strand, Slots slots, bool is_start);
  void collect(Strand& strand, Process& process, Slots slots, std::size_t most);
  void scan(Strand& strand, Slots slots);

  Engine& engine_;
  Waits& waits_;
  /// For each strand in a rescanning Waitall, the count of its rank's completions that wakes it.
  std::unordered_map<StrandId, std::uint32_t> rescan_at_;
};

}  // namespace tryst
