#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace tryst::trace {

/// The nanoseconds, about a thousand, that this core takes for a fixed run of empty instructions.
/// Only the core's front end limits those, and its hardware threads use that in turns. So the pace
/// nearly doubles while the other thread is busy, whatever it is busy with.
inline std::uint32_t measure_pace() {
  constexpr std::int64_t longest = 1'000'000;
  std::chrono::nanoseconds taken{};
  // The first pass only brings the code into the caches.
#pragma GCC unroll 1
  for (const int rounds : {8, 160}) {
    const auto start = std::chrono::steady_clock::now();
    for (int round = 0; round < rounds; ++round) asm volatile(".rept 126\n nop\n .endr");
    taken = std::chrono::steady_clock::now() - start;
  }
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(taken.count(), 1, longest));
}

}  // namespace tryst::trace
