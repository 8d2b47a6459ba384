#include "mapping/box.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::int64_t most_cells = std::int64_t{1} << 24;
constexpr std::size_t most_axes = 32;
constexpr int deepest_nesting = 64;

void check_between(std::int64_t value, std::string_view what, std::int64_t least,
                   std::int64_t most) {
  if (value < least || value > most) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
  }
}

/// Interleaves the coordinates' bits, axis 0 lowest. Bits that an axis is too short for are left
/// out, which keeps the order and makes the code fit.
std::uint64_t morton_code(const Box::Numbers& coordinates, const Box::Numbers& shape) {
  std::uint64_t code = 0;
  int filled = 0;
  for (int bit = 0; (std::int64_t{1} << bit) < std::ranges::max(shape); ++bit) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if ((std::int64_t{1} << bit) >= shape[axis]) continue;
      code |= static_cast<std::uint64_t>((coordinates[axis] >> bit) & 1) << filled++;
    }
  }
  return code;
}

}  // namespace

Box::Box(const Numbers& shape) : axes_(shape.size()) {
  check_between(std::ssize(shape), "the number of axes", 1, most_axes);
  std::int64_t cells = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    check_between(shape[axis], "the length of an axis", 1, most_cells);
    axes_[axis] = {shape[axis], cells};
    cells *= shape[axis];
    if (cells > most_cells) throw InputError("a box holds at most " + counted(most_cells, "rank"));
  }
  storage_ = std::make_shared<std::vector<std::int32_t>>(cells);
  std::iota(storage_->begin(), storage_->end(), 0);
}

Box::Numbers Box::shape() const {
  Numbers extents(axes_.size());
  std::ranges::transform(axes_, extents.begin(), &Axis::extent);
  return extents;
}

std::int64_t Box::size() const {
  std::int64_t cells = 1;
  for (const Axis& axis : axes_) cells *= axis.extent;
  return cells;
}

std::vector<std::int64_t> Box::positions(std::span<const Axis> axes) const {
  std::vector<std::int64_t> outer{origin_};
  for (const Axis& axis : axes) {
    std::vector<std::int64_t> inner;
    for (const std::int64_t start : outer) {
      for (std::int64_t i = 0; i < axis.extent; ++i) inner.push_back(start + i * axis.stride);
    }
    outer = std::move(inner);
  }
  return outer;
}

Box::Numbers Box::coordinates(std::int64_t cell) const {
  Numbers result(axes_.size());
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    result[axis] = cell % axes_[axis].extent;
    cell /= axes_[axis].extent;
  }
  return result;
}

std::vector<std::int32_t> Box::contents() const {
  std::vector<std::int32_t> values;
  for (const std::int64_t position : positions(axes_)) values.push_back((*storage_)[position]);
  return values;
}

void Box::fill(std::span<const std::int32_t> values) {
  auto value = values.begin();
  for (const std::int64_t position : positions(axes_)) (*storage_)[position] = *value++;
}

std::vector<std::shared_ptr<Box>> Box::leaves(const std::shared_ptr<Box>& box) {
  if (box->children_.empty()) return {box};
  std::vector<std::shared_ptr<Box>> found;
  for (const auto& child : box->children_) std::ranges::move(leaves(child), back_inserter(found));
  return found;
}

void Box::check_one_per_axis(std::size_t count) const {
  if (count != axes_.size()) {
    throw InputError(fmt::format("a {} box needs one value per axis, {} in all, but has {}",
                                 fmt::join(shape(), "x"), axes_.size(), count));
  }
}

std::shared_ptr<Box> Box::piece(std::int64_t index, const Numbers& pieces,
                                std::span<const Cut> kinds) const {
  Box child;
  child.storage_ = storage_;
  child.origin_ = origin_;
  child.axes_ = axes_;
  child.depth_ = depth_ + 1;
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    const auto [extent, stride] = axes_[axis];
    const std::int64_t count = pieces[axis];
    const std::int64_t which = index % count;
    index /= count;
    if (kinds[axis] == Cut::div) {
      const std::int64_t start = which * (extent / count);
      child.origin_ += start * stride;
      child.axes_[axis].extent = which == count - 1 ? extent - start : extent / count;
    } else {
      child.origin_ += which * stride;
      const std::int64_t taken = (extent - which + count - 1) / count;
      child.axes_[axis] = {taken, taken > 1 ? stride * count : stride};
    }
  }
  return std::make_shared<Box>(std::move(child));
}

void Box::cut(const Numbers& pieces, std::span<const Cut> kinds) {
  check_one_per_axis(pieces.size());
  check_one_per_axis(kinds.size());
  check_between(depth_ + 1, "the depth of nested cuts", 1, deepest_nesting);
  std::int64_t count = 1;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    check_between(pieces[axis], fmt::format("the number of pieces along axis {}", axis), 1,
                  axes_[axis].extent);
    count *= pieces[axis];
  }
  children_.clear();
  for (std::int64_t i = 0; i < count; ++i) children_.push_back(piece(i, pieces, kinds));
}

void Box::div(const Numbers& pieces) { cut(pieces, std::vector(axes_.size(), Cut::div)); }

void Box::mod(const Numbers& pieces) { cut(pieces, std::vector(axes_.size(), Cut::mod)); }

void Box::tile(Numbers sizes) {
  if (sizes.size() < axes_.size()) sizes.resize(axes_.size(), 1);
  check_one_per_axis(sizes.size());
  Numbers pieces = shape();
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    check_between(sizes[axis], fmt::format("a tile's size along axis {}", axis), 1, pieces[axis]);
    pieces[axis] /= sizes[axis];
  }
  div(pieces);
}

void Box::shift(std::int64_t axis, std::int64_t by_axis,
                const std::function<std::int64_t(std::int64_t)>& distance) {
  for (const std::int64_t a : {axis, by_axis})
    check_between(a, "an axis", 0, std::ssize(axes_) - 1);
  if (axis == by_axis) throw InputError("the axis and the direction must differ");
  const auto [extent, stride] = axes_[axis];
  const std::vector<std::int32_t> values = contents();
  const std::vector<std::int64_t> from = positions(axes_);
  for (std::int64_t cell = 0; cell < std::ssize(values); ++cell) {
    const Numbers c = coordinates(cell);
    const std::int64_t moved = (c[axis] + distance(c[by_axis]) % extent + extent) % extent;
    (*storage_)[from[cell] + (moved - c[axis]) * stride] = values[cell];
  }
}

void Box::tilt(std::int64_t axis, std::int64_t direction, std::int64_t slope) {
  check_between(slope, "the slope", -most_cells, most_cells);
  shift(axis, direction, [&](std::int64_t i) { return slope * i; });
}

void Box::shear(std::int64_t axis, std::int64_t direction, std::int64_t slope) {
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the exchange is what makes it a shear
  tilt(direction, axis, slope);
}

void Box::zigzag(std::int64_t axis, std::int64_t direction, std::int64_t depth,
                 std::int64_t stride) {
  check_between(depth, "the depth", 0, most_cells);
  check_between(stride, "the stride", 1, most_cells);
  shift(axis, direction, [&](std::int64_t i) {
    return depth - std::abs(i % (2 * stride) - stride) * depth / stride;
  });
}

void Box::zorder() {
  const Numbers extents = shape();
  std::vector<std::pair<std::uint64_t, std::int64_t>> curve;
  for (const std::int64_t position : positions(axes_)) {
    curve.emplace_back(morton_code(coordinates(std::ssize(curve)), extents), position);
  }
  std::ranges::sort(curve);
  const std::vector<std::int32_t> values = contents();
  for (std::size_t i = 0; i < values.size(); ++i) (*storage_)[curve[i].second] = values[i];
}

void Box::transpose(const Numbers& order) {
  Numbers all(axes_.size());
  std::iota(all.begin(), all.end(), 0);
  if (!std::ranges::is_permutation(order, all)) {
    throw InputError(fmt::format("the order must list each of {} once", fmt::join(all, ", ")));
  }
  std::vector<Axis> reordered;
  for (const std::int64_t axis : order) reordered.push_back(axes_[axis]);
  std::vector<std::int32_t> values;
  for (const std::int64_t position : positions(reordered)) values.push_back((*storage_)[position]);
  fill(values);
}

void Box::map(const std::shared_ptr<Box>& target, const std::shared_ptr<Box>& source) {
  const auto to = leaves(target);
  const auto from = leaves(source);
  if (to.size() != from.size()) {
    throw InputError(fmt::format("cannot map {} onto {}", counted(std::ssize(from), "piece"),
                                 counted(std::ssize(to), "piece")));
  }
  // All is read before any is written, since the two may share cells.
  std::vector<std::vector<std::int32_t>> values;
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (from[i]->size() != to[i]->size()) {
      throw InputError(fmt::format("cannot map a {} piece onto a {} one: their sizes differ",
                                   fmt::join(from[i]->shape(), "x"),
                                   fmt::join(to[i]->shape(), "x")));
    }
    values.push_back(from[i]->contents());
  }
  for (std::size_t i = 0; i < to.size(); ++i) to[i]->fill(values[i]);
}

}  // namespace tryst
