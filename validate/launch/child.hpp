#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/units.hpp"

namespace tryst {

/// Holds back the signals that would end this process, so that it can first clear up. One that came
/// meanwhile takes effect in the destructor.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();

  /// Becomes readable when a signal is waiting.
  int descriptor() const { return descriptor_; }

 private:
  sigset_t before_{};
  int descriptor_ = -1;
};

/// A command that is running. Nothing that it starts outlives this object.
class Child {
 public:
  Child(const std::vector<std::string>& command, Time timeout,
        const DeferredInterrupts& interrupts);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// The next line of its output or its errors. Nothing once it has ended, or has been ended for
  /// being late or for an interrupt.
  std::optional<std::string> read_line();

  void write_line(std::string_view line) const;

  /// Ends it if need be, and gives its exit status.
  int finish();

  bool has_timed_out() const { return has_timed_out_; }

 private:
  struct Stream {
    int descriptor = -1;
    std::string unfinished;
  };

  void await_output();
  void read_from(Stream& stream);

  int input_ = -1;
  std::array<Stream, 2> outputs_;
  std::deque<std::string> lines_;
  int interrupts_;
  pid_t supervisor_ = -1;
  std::optional<int> status_;
  std::chrono::steady_clock::time_point deadline_;
  bool has_timed_out_ = false;
};

}  // namespace tryst
