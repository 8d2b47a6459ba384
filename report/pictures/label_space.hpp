#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

namespace tryst {

/// Where a picture already has text, on a coarse grid.
class LabelSpace {
 public:
  /// A line of text, by its middle line: it runs from (x, y) for `length`, at `angle` in radians.
  struct Label {
    double x = 0;
    double y = 0;
    double angle = 0;
    double length = 0;
  };

  bool is_free(const Label& label) const {
    return std::ranges::none_of(cells_of(label), [this](Cell c) { return taken_.contains(c); });
  }
  void take(const Label& label) {
    for (const Cell& cell : cells_of(label)) taken_.insert(cell);
  }

 private:
  using Cell = std::pair<long, long>;
  static constexpr double cell_size = 4;

  static std::vector<Cell> cells_of(const Label& label) {
    const double along_x = std::cos(label.angle);
    const double along_y = std::sin(label.angle);
    std::vector<Cell> cells;
    for (int step = 0; step * cell_size <= label.length; ++step) {
      for (const int across : {-1, 0, 1}) {
        cells.emplace_back(std::lround(label.x / cell_size + step * along_x - across * along_y),
                           std::lround(label.y / cell_size + step * along_y + across * along_x));
      }
    }
    return cells;
  }

  std::set<Cell> taken_;
};

}  // namespace tryst
