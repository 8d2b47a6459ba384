#pragma once

#include <exception>

// Ctrl-C simply ends the command line's process. A host that lives on, such as Python, cancels.
namespace tryst {

struct Cancelled : std::exception {};

/// While it lives, all work in the process ends in Cancelled.
class Cancellation {
 public:
  Cancellation();
  Cancellation(const Cancellation&) = delete;
  Cancellation& operator=(const Cancellation&) = delete;
  ~Cancellation();
};

/// Whatever can take long calls this several times a second.
void stop_if_cancelled();

/// For code that must not throw, as below Lua's frames.
bool is_cancelled();

}  // namespace tryst
