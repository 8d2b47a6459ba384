#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "sim/units.hpp"

namespace tryst::nccl {

enum class Algorithm : std::uint8_t { tree, ring };

/// How a receiver learns that data has come: by a flag in every 8 bytes, by one in every 128, or by
/// a counter that is written after a fence.
enum class Protocol : std::uint8_t { ll, ll128, simple };

inline constexpr std::array all_algorithms{Algorithm::tree, Algorithm::ring};
inline constexpr std::array all_protocols{Protocol::ll, Protocol::ll128, Protocol::simple};
inline constexpr auto algorithm_names = std::to_array<std::string_view>({"tree", "ring"});
inline constexpr auto protocol_names = std::to_array<std::string_view>({"ll", "ll128", "simple"});

constexpr std::size_t index_of(Algorithm algorithm) { return static_cast<std::size_t>(algorithm); }
constexpr std::size_t index_of(Protocol protocol) { return static_cast<std::size_t>(protocol); }

/// With the flags.
constexpr Bytes wire_size(Protocol protocol, Bytes payload) {
  if (protocol == Protocol::ll) return payload * 2;
  return protocol == Protocol::ll128 ? (payload + 119_B) / 120 * 128 : payload;
}

inline constexpr int most_channels = 32;
/// The slots of a connection's buffer.
inline constexpr int buffer_steps = 8;

enum class Architecture : std::uint8_t { automatic, volta, ampere, hopper };

/// What the library's choices depend on. Each value is explained in the table of [nccl].
struct Settings {
  std::array<bool, all_algorithms.size()> may_use_algorithm{true, true};
  std::array<bool, all_protocols.size()> may_use_protocol{true, true, true};
  std::int32_t min_channels = 1;
  std::int32_t max_channels = most_channels;
  Bytes buffer_size = 4_MiB;
  Architecture architecture = Architecture::automatic;
  double tree_speedup = 2;
};

}  // namespace tryst::nccl
