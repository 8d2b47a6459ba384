#pragma once

#include <algorithm>
#include <map>
#include <span>

#include "report/pictures/sequence.hpp"

namespace tryst {

/// The vertical axis of sequence charts. It keeps to scale as far as it can, and stretches where
/// events are too close for their labels.
class TimeAxis {
 public:
  static constexpr double line_height = 17;

  /// The lines of text at one time.
  struct Moment {
    double top = 0;
    int lines = 0;
    /// Whether the axis has room to name it.
    bool is_labelled = false;

    double bottom() const { return top + line_height * std::max(0, lines - 1); }
  };

  explicit TimeAxis(std::span<const TitledSequence> charts);

  const std::map<Time, Moment>& moments() const { return moments_; }
  double height() const { return moments_.rbegin()->second.bottom(); }

  /// Where a time's first and last lines are. Times beyond the axis are at its ends.
  double top_of(Time time) const;
  double bottom_of(Time time) const;

 private:
  void count_lines(const Sequence& chart);

  std::map<Time, Moment> moments_;
};

}  // namespace tryst
