#pragma once

#include <cstddef>
#include <span>

#include "workload/lua/call.hpp"

namespace tryst::lua {

/// Statuses are lazy: a script runs on past a receive or a wait, and only reading a field ends its
/// batch. A status that is not `complete` has not been answered yet.
void define_status_types(Interpreter& interpreter);

/// What MPI gives for a request that is null or not active.
inline constexpr Status empty_status{.source = any_source, .complete = true};

/// Pushes a status, or a list of statuses, and returns the storage.
std::span<Status> push_status(const Call& call);
std::span<Status> push_status_list(const Call& call, std::size_t count);

/// The storage of the status or the list at `index`.
std::span<Status> statuses_at(lua_State* state, int index);

}  // namespace tryst::lua
