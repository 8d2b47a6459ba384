#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// For a library that a program calls as its MPI: which line of the program is calling? It needs
// nothing else of Tryst, and is the target tryst_call_stacks. Threads may call it at once.
namespace tryst::stacks {

/// A number for the stack of this thread: the same for the same stack, counting from 1 in the order
/// in which the process meets them, or 0 if memory is short. `call` is a literal such as
/// "MPI_Send". The frames of this library and of MPI's language bindings are left out.
///
/// A stack that the thread has been in before costs a few loads. Under Python it takes the
/// interpreter's lock, so the caller should hold no lock of its own.
std::uint32_t capture(std::string_view call) noexcept;

/// The stack of that number, as plain text for `SiteResolver::line_of`.
std::string describe(std::uint32_t number);

}  // namespace tryst::stacks
