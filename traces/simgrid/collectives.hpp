#pragma once

#include <string>
#include <string_view>

#include "traces/format/event.hpp"
#include "traces/simgrid/arguments.hpp"

// The arguments of SimGrid's collective actions, both ways.
namespace tryst::trace::simgrid {

/// Fills in `event`. Returns the compute that follows a reduction.
Time read_collective(std::string_view action, Arguments& arguments, Rank rank, Event& event);

/// The action's name and arguments.
std::string format_collective(const CollectiveCall& call, Rank rank, Rank ranks);

}  // namespace tryst::trace::simgrid
