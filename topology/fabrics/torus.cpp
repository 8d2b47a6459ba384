#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/error.hpp"
#include "topology/divisor.hpp"
#include "topology/fabrics/fabrics.hpp"

namespace tryst {
namespace {

constexpr std::size_t most_dimensions = 32;

/// A switch at each point of a grid, with a link up and a link down each dimension.
class Torus final : public Fabric {
 public:
  Torus(Layout layout, const TopologyConfig& config, std::span<const std::int64_t> order)
      : Fabric(std::move(layout)), axes_(config.dims.size()) {
    std::int32_t stride = 1;
    for (std::size_t i = axes_.size(); i-- > 0; stride *= axes_[i].size.value()) {
      axes_[i] = {.size = Divisor(static_cast<std::int32_t>(config.dims[i])),
                  .stride = Divisor(stride),
                  .wraps = std::ranges::count(config.unwrapped, i) == 0,
                  .port = static_cast<LinkId>(2 * i)};
    }
    for (const std::int64_t i : order) {
      axes_[i].turn = static_cast<std::int64_t>(routed_.size());
      routed_.push_back(axes_[i]);
    }
  }

  std::optional<Link> link(LinkId id) const override {
    const auto [from, axis, up] = decode(id);
    const int size = axis->size.value();
    const int here = axis->coordinate(from);
    const int next = here + (up ? 1 : -1);
    if ((next < 0 || next == size) && (!axis->wraps || size == 1)) return std::nullopt;
    return Link{from, from + ((next + size) % size - here) * axis->stride.value()};
  }

  int distance(SwitchId from, SwitchId to) const override {
    int hops = 0;
    for (const Axis& axis : axes_) {
      const int apart = std::abs(axis.coordinate(from) - axis.coordinate(to));
      hops += axis.wraps ? std::min(apart, axis.size.value() - apart) : apart;
    }
    return hops;
  }

  void route(SwitchId from, SwitchId to, std::int32_t /*choice*/, Route& links) const override {
    // Ties are broken as in SimGrid, so that the two can be compared link for link.
    for (const Axis& axis : routed_) from = walk(axis, from, to, axis.coordinate(to) != 0, links);
  }

  void random_route(SwitchId from, SwitchId to, Random& random, Route& links) const override {
    std::array<std::uint8_t, most_dimensions> storage{};
    const std::span order = std::span(storage).first(axes_.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    for (const std::uint8_t i : order) from = walk(axes_[i], from, to, random.below(2) == 0, links);
  }

  /// Only a wrap-around, or a turn against the dimension order, takes another channel.
  std::int64_t channel_order(LinkId id) const override {
    const auto [from, axis, up] = decode(id);
    return (axis->turn << 32) + (up ? axis->coordinate(from) : -axis->coordinate(from));
  }

  std::string switch_name(SwitchId at) const override {
    std::vector<int> point;
    point.reserve(axes_.size());
    for (const Axis& axis : axes_) point.push_back(axis.coordinate(at));
    return fmt::format("switch ({})", fmt::join(point, ","));
  }

 private:
  struct Axis {
    Divisor size;
    Divisor stride;
    bool wraps = true;
    /// Of the link up; the link down is next.
    LinkId port = 0;
    /// Its place in the dimension order.
    std::int64_t turn = 0;

    int coordinate(SwitchId at) const { return at / stride % size; }
  };

  struct Exit {
    SwitchId from;
    const Axis* axis;
    bool up;
  };

  LinkId ports() const { return static_cast<LinkId>(2 * axes_.size()); }

  Exit decode(LinkId id) const {
    return {static_cast<SwitchId>(id / ports()), &axes_[id % ports() / 2], id % 2 == 0};
  }

  /// Goes the short way along one dimension, and returns where that ends.
  SwitchId walk(const Axis& axis, SwitchId at, SwitchId to, bool tie_goes_up, Route& links) const {
    int here = axis.coordinate(at);
    const int there = axis.coordinate(to);
    const int size = axis.size.value();
    const int upward = there >= here ? there - here : there - here + size;
    const bool up =
        axis.wraps ? 2 * upward < size || (2 * upward == size && tie_goes_up) : there > here;
    const int step = up ? 1 : size - 1;
    const SwitchId origin = at - here * axis.stride.value();
    while (here != there) {
      links.push_back((origin + here * axis.stride.value()) * ports() + axis.port + (up ? 0 : 1));
      here += step - (here + step >= size ? size : 0);
    }
    return origin + there * axis.stride.value();
  }

  std::vector<Axis> axes_;
  std::vector<Axis> routed_;
};

std::vector<std::int64_t> checked_dimension_order(const TopologyConfig& config) {
  std::vector<std::int64_t> last_first(config.dims.size());
  std::iota(last_first.rbegin(), last_first.rend(), 0);
  for (const std::int64_t dimension : config.unwrapped) {
    if (std::ranges::count(config.unwrapped, dimension) > 1) {
      throw InputError(fmt::format(
          "topology: unwrapped lists dimensions by number, and has {} twice", dimension));
    }
    if (std::ranges::count(last_first, dimension) == 0) {
      throw InputError(fmt::format("topology: unwrapped has {}, but the dimensions are 0 to {}",
                                   dimension, last_first.front()));
    }
  }
  if (config.dimension_order.empty()) return last_first;
  if (!std::ranges::is_permutation(config.dimension_order, last_first)) {
    throw InputError(fmt::format("topology: dimension_order must have each of 0 to {} once",
                                 last_first.front()));
  }
  return config.dimension_order;
}

}  // namespace

std::unique_ptr<Fabric> make_torus(const TopologyConfig& config) {
  if (config.dims.empty() || config.dims.size() > most_dimensions) {
    throw InputError(fmt::format(
        "topology: a torus needs dims with 1 to {} sizes, such as [4, 4, 4]", most_dimensions));
  }
  const SwitchId switches = checked_count("the size given by dims", config.dims);
  std::vector<std::int64_t> shape = config.dims;
  if (config.nodes_per_router != 1) shape.push_back(config.nodes_per_router);
  Layout layout = regular_layout(config, shape, config.nodes_per_router);
  layout.switches = switches;
  layout.link_ids = checked_count("the number of links", {switches, 2, std::ssize(config.dims)});
  return std::make_unique<Torus>(std::move(layout), config, checked_dimension_order(config));
}

}  // namespace tryst
