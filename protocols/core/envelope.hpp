#pragma once

#include <cstdint>

#include "workload/communicator.hpp"
#include "workload/rank.hpp"

namespace tryst {

/// Messages match only within a context. Each communicator has one, and each collective call.
enum class Context : std::uint32_t { world = 0, first_collective = 1U << 31 };

constexpr Context context_of(CommId comm) { return static_cast<Context>(comm); }
constexpr CommId comm_of(Context context) { return static_cast<CommId>(context); }

/// What a message is matched by. A receive's may hold wildcards. `source` is a world rank.
struct Envelope {
  Context context{};
  Rank source = 0;
  Tag tag = 0;

  constexpr bool has_wildcard() const { return source == any_source || tag == any_tag; }
  constexpr bool is_collective() const { return context >= Context::first_collective; }

  constexpr bool matches(const Envelope& other) const {
    return context == other.context &&
           (source == other.source || source == any_source || other.source == any_source) &&
           (tag == other.tag || tag == any_tag || other.tag == any_tag);
  }
};

/// The wildcards that a receive was posted with, though a trace has told it which message to take.
struct HiddenWildcards {
  bool source : 1 = false;
  bool tag : 1 = false;

  constexpr explicit operator bool() const { return source || tag; }

  constexpr Envelope restore(const Envelope& envelope) const {
    return {envelope.context, source ? any_source : envelope.source, tag ? any_tag : envelope.tag};
  }
};

}  // namespace tryst
