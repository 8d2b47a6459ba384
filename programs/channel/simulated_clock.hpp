#pragma once

#include <cstdint>

namespace tryst::live {

/// The MPI library gives this to the preloaded one, which stands in for the C library's clocks.
class SimulatedClock {
 public:
  virtual ~SimulatedClock() = default;

  /// Whether the calling thread is the program's own, between MPI_Init and MPI_Finalize.
  virtual bool applies() const = 0;
  /// Nanoseconds since MPI_Init. It allocates nothing, since an allocator may ask.
  virtual std::int64_t estimate() = 0;
  /// The thread has waited for so long. A sleep also lets other ranks run.
  virtual void pass(std::int64_t nanoseconds) = 0;
  virtual void sleep(std::int64_t nanoseconds) = 0;
};

}  // namespace tryst::live

/// The clocks go on from where they are now.
extern "C" [[gnu::visibility("default")]] void tryst_use_clock(tryst::live::SimulatedClock* clock);
