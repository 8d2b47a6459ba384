#pragma once

#include <cstdint>

#include "protocols/calls/spin_detector.hpp"
#include "protocols/core/engine.hpp"

namespace tryst {

/// The ways in which a call stays in MPI and makes progress. Each returns false if the strand has
/// gone to sleep; the call is then entered again when it wakes.
class Waits {
 public:
  explicit Waits(Engine& engine) : engine_(engine), spins_(engine) {}

  SpinDetector& spins() { return spins_; }

  /// Adds the request, unless it is done, to those that the strand waits for.
  static void watch(Strand& strand, Request& request) {
    if (request.is_done) return;
    request.waiter = strand.id;
    ++strand.pending;
  }

  /// The same for a request whose status nobody needs.
  void watch_and_release(Strand& strand, Request& request);

  /// For a call that must see the present state of the rank.
  bool catch_up(Strand& strand);

  /// Reads arrivals until `is_over()`. Like a real library, it reads none if that is so at once.
  bool wait(Strand& strand, auto&& is_over) {
    bool over = is_over();
    if (!over && strand.is_current && engine_.endpoints[strand.rank].has_work()) {
      engine_.progress.drain(strand);
      over = is_over();
    }
    if (!over) engine_.progress.park(strand);
    return over;
  }

  bool wait(Strand& strand) {
    strand.only_reads = !wait(strand, [&] { return strand.pending == 0; });
    return !strand.only_reads;
  }

  /// One part of a call that has several, numbered from 1: `start` watches requests, and the part
  /// is over when they are complete.
  bool wait_in_phase(Strand& strand, std::uint8_t phase, auto&& start) {
    if (strand.enters(phase)) start();
    return strand.phase > phase || wait(strand);
  }

  /// Reads arrivals once, for a test that is told apart from others by `subject`. If it is part of
  /// a spin that takes no time, the strand first sleeps until something happens.
  bool poll(Strand& strand, std::uint64_t subject, auto&& succeeded) {
    if (strand.enters(polled))
      engine_.spend(strand, engine_.config.mpi.poll_cost, Reason::overhead);
    engine_.progress.drain(strand);
    if (succeeded() || strand.phase == slept || !spins_.note_failure(strand, subject)) return true;
    strand.phase = slept;
    engine_.progress.park(strand);
    return false;
  }

  /// Computes for `duration`, or with Time::max() until the watched requests are complete, and
  /// polls after every `interval`.
  bool poll_periodically(Strand& strand, Time interval, Time duration);

  /// Accounts for the time up to the present, which the strand has slept through.
  void wake_up(Strand& strand);

 private:
  /// Phase 1 is the caller's.
  static constexpr std::uint8_t polled = 2;
  static constexpr std::uint8_t slept = 3;

  Engine& engine_;
  SpinDetector spins_;
};

}  // namespace tryst
