#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace tryst {

/// Scatters the bits of a key (the SplitMix64 finaliser).
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

/// SplitMix64. Unlike the standard distributions, it gives the same numbers with every library.
class Random {
 public:
  /// Each `stream` of a seed, such as one per rank, is independent of the others.
  constexpr explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(mix_bits(mix_bits(seed + increment) + stream)) {}

  constexpr std::uint64_t bits() { return mix_bits(state_ += increment); }

  /// Uniform in [0, 1).
  constexpr double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  /// Uniform in [0, bound).
  template <class Integer>
  constexpr Integer below(Integer bound) {
    return static_cast<Integer>(bits() % static_cast<std::uint64_t>(bound));
  }

  template <class T>
  constexpr void shuffle(std::span<T> items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  static constexpr std::uint64_t increment = 0x9E3779B97F4A7C15;
  std::uint64_t state_;
};

}  // namespace tryst
