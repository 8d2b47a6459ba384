#pragma once

#include <cstddef>
#include <string_view>

namespace tryst {

/// This process's place among those that share a sweep.
struct SweepShare {
  /// From zero.
  std::size_t index = 0;
  std::size_t count = 1;
  /// All run at once, as under mpirun, and the first reports. Otherwise they may run hours apart,
  /// as in a job array, and the last to finish reports.
  bool is_launch = false;
  /// Those that may compete for this node's cores.
  std::size_t on_this_node = 1;

  bool is_shared() const { return count > 1; }
  /// Whether it sees the sweep through, whatever becomes of the others.
  bool leads() const { return !is_shared() || (is_launch && index == 0); }
  /// Whether the run at this place in the order of work is its own.
  bool owns(std::size_t place) const;
};

/// From the variables that mpirun, srun and a Slurm array set. Throws InputError.
SweepShare share_from_environment();

/// From "2/8", which counts from one. Throws an InputError with no location.
SweepShare parse_share(std::string_view text);

}  // namespace tryst
