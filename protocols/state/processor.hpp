#pragma once

#include <cstdint>

#include "protocols/job_result.hpp"
#include "protocols/state/ids.hpp"

namespace tryst {

/// Whoever takes a step for a rank: the core of one of its threads, its NIC or its GPU.
///
/// It has a clock of its own, which runs ahead of the node's by the work that it has just done.
/// What it starts takes effect at that clock, so working costs no event.
struct Processor {
  enum class Kind : std::uint8_t { application, progress_thread, nic, gpu };

  Time clock;
  /// Since when it has been there to read arrivals.
  Time attentive_since;
  TimeByReason spent;
  Rank rank = 0;
  ProcessIndex process = 0;
  /// Of the call that it works for, with `outside_region` if that is so.
  std::uint32_t line = 0;
  /// Its number among the threads of a Fork, or the lanes of a kernel, from 1; otherwise 0.
  std::uint16_t thread = 0;
  Kind kind = Kind::application;

  void move_to(std::uint32_t next) { line = (next & ~outside_region) | (line & outside_region); }
  bool is_nic() const { return kind == Kind::nic; }
  bool is_core() const { return kind < Kind::nic; }
};

}  // namespace tryst
