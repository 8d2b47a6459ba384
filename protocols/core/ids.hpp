#pragma once

#include <cstdint>

namespace tryst {

/// Indices into the engine's pools.
using MessageId = std::uint32_t;
using RequestId = std::uint32_t;
using StrandId = std::uint32_t;
using RunId = std::uint32_t;

inline constexpr std::uint32_t no_id = ~std::uint32_t{0};

struct Engine;

}  // namespace tryst
