#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace tryst {

/// An array of ranks with any number of axes, and the operations of LLNL's Rubik on it. Cells are
/// in row-major order. Cutting a box gives children, which are views of the same cells and may be
/// cut again. Bad arguments throw an InputError with no location.
class Box {
 public:
  using Numbers = std::vector<std::int64_t>;

  enum class Cut : std::uint8_t {
    div,  ///< into contiguous pieces, the last of which takes the remainder
    mod,  ///< into interleaved pieces
  };

  /// Holds 0, 1, 2, ...
  explicit Box(const Numbers& shape);

  Numbers shape() const;
  std::int64_t size() const;
  std::vector<std::int32_t> contents() const;

  /// In row-major order of their pieces.
  const std::vector<std::shared_ptr<Box>>& children() const { return children_; }
  /// The boxes that are not cut, depth first.
  static std::vector<std::shared_ptr<Box>> leaves(const std::shared_ptr<Box>& box);

  /// Each of these replaces the children.
  void cut(const Numbers& pieces, std::span<const Cut> kinds);
  void div(const Numbers& pieces);
  void mod(const Numbers& pieces);
  /// Sizes left out at the end are 1.
  void tile(Numbers sizes);

  /// Moves each cell by `slope * c[direction]` along `axis`, wrapping round.
  void tilt(std::int64_t axis, std::int64_t direction, std::int64_t slope);
  /// Moves each cell by `slope * c[axis]` along `direction`, wrapping round.
  void shear(std::int64_t axis, std::int64_t direction, std::int64_t slope);
  /// As a tilt whose shift rises to `depth` over `stride` cells, then falls again.
  void zigzag(std::int64_t axis, std::int64_t direction, std::int64_t depth, std::int64_t stride);
  /// Lays the contents along the Morton curve.
  void zorder();
  /// Reads the contents with the axes in this order, and refills the same shape.
  void transpose(const Numbers& order);

  /// Copies each leaf of `source` into the corresponding leaf of `target`.
  static void map(const std::shared_ptr<Box>& target, const std::shared_ptr<Box>& source);

 private:
  struct Axis {
    std::int64_t extent = 1;
    std::int64_t stride = 1;
  };

  Box() = default;

  /// Positions in `storage_`, with the last of `axes` varying fastest.
  std::vector<std::int64_t> positions(std::span<const Axis> axes) const;
  Numbers coordinates(std::int64_t cell) const;
  void fill(std::span<const std::int32_t> values);
  void shift(std::int64_t axis, std::int64_t by_axis,
             const std::function<std::int64_t(std::int64_t)>& distance);
  std::shared_ptr<Box> piece(std::int64_t index, const Numbers& pieces,
                             std::span<const Cut> kinds) const;
  void check_one_per_axis(std::size_t count) const;

  std::shared_ptr<std::vector<std::int32_t>> storage_;
  std::int64_t origin_ = 0;
  std::vector<Axis> axes_;
  int depth_ = 0;
  std::vector<std::shared_ptr<Box>> children_;
};

}  // namespace tryst
