#pragma once

#include <cstdint>
#include <vector>

namespace tryst {

using NodeId = std::int32_t;
using NicId = std::int32_t;
using SwitchId = std::int32_t;
/// One direction of a cable.
using LinkId = std::uint32_t;

/// Links in the order of travel.
using Route = std::vector<LinkId>;

/// A `global` link joins two groups of a dragonfly; any other between switches is `local`.
enum class LinkClass : std::uint8_t { injection, ejection, local, global };

}  // namespace tryst
