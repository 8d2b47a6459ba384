#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "workload/schedule.hpp"

namespace tryst::trace {

/// Puts a stage's steps in one sequence of calls. `start` begins a message, or does any other step
/// whole; `wait` takes the indexes of messages, and each is waited for once.
///
/// Returns false if the sequence is stricter than the stage: of several messages that could each
/// free another step, it has to wait for the oldest.
bool linearise(const Stage& stage, const std::function<void(std::uint32_t)>& start,
               const std::function<void(std::span<const std::uint32_t>)>& wait);

inline bool is_message(const Step& step) {
  return step.kind == Step::Kind::send || step.kind == Step::Kind::recv;
}

}  // namespace tryst::trace
