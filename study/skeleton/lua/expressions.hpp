#pragma once

#include <string>

#include "study/skeleton/grid/peer.hpp"
#include "study/skeleton/laws/law.hpp"

namespace tryst::skeleton {

/// Writes Lua about the grid. Its axes are x, y, z and w, and its extents nx, ny, nz and nw. A grid
/// of one axis needs only `rank` and `nranks`.
class Expressions {
 public:
  explicit Expressions(const Grid& grid) : axes_(grid.axes()), all_(grid.all_axes()) {}

  /// "xy"
  std::string name(Axes axes) const;
  /// The number of ranks in a slice, this rank's index in it, and the step from one to the next.
  /// The last two are for axes that follow each other.
  std::string size(Axes axes) const;
  std::string index(Axes axes) const;
  std::string stride(Axes axes) const;

  std::string peer(const Peer& peer) const;
  /// The name of the nearest neighbour along an axis, such as "x_down".
  std::string neighbour(int axis, bool is_up) const;
  std::string condition(const Guard& guard) const;

  /// With its coefficients multiplied by `unit`, and rounded to so many digits.
  std::string law(const Law& law, double unit, int digits) const;
  /// For a size or a count.
  std::string whole(const Law& law) const;

 private:
  std::string term(const Law& law, int digits) const;

  int axes_;
  Axes all_;
};

/// In brackets, unless it is one name or number.
std::string bracketed(const std::string& expression);

}  // namespace tryst::skeleton
