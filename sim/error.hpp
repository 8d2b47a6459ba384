#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace tryst {

/// A place in a user's input. `file` may also name an option, such as "--set"; line 0 means none.
struct Location {
  std::string file;
  std::int64_t line = 0;
};

inline std::string to_string(const Location& where) {
  return where.line > 0 ? where.file + ":" + std::to_string(where.line) : where.file;
}

/// The user's input is wrong, or past a limit. Exit status 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
  InputError(const Location& where, const std::string& cause)
      : std::runtime_error(to_string(where) + ": " + cause) {}
};

/// A time or a size has passed 64 bits, in arithmetic that does not know the input behind it.
class OverflowError : public InputError {
 public:
  using InputError::InputError;
};

/// Runs `action`, and puts `where` before the message of an InputError that it throws.
decltype(auto) located(const Location& where, auto&& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(where, error.what());
  }
}

/// The simulated program cannot finish. Exit status 3.
class DeadlockError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A run on real MPI failed or hung. Exit status 4.
class RealRunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tryst
