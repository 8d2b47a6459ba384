#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "topology/fabric.hpp"

namespace tryst {

/// Routes on a fabric with no regular shape, in which every link has one opposite. The distances to
/// a switch are found when it is first a destination. Threads may share one.
class ShortestPaths {
 public:
  static constexpr int unreachable = 0xFFFF;

  /// `links` is indexed by id.
  ShortestPaths(SwitchId switches, const std::vector<std::optional<Link>>& links);
  ~ShortestPaths();

  int distance(SwitchId from, SwitchId to) const;
  /// As `Fabric::route`.
  void route(SwitchId from, SwitchId to, std::int32_t choice, Route& links) const;

  /// Throws an InputError that names the nodes cut off from the largest part of `fabric`, if any.
  void require_connected(const Fabric& fabric) const;

 private:
  struct Index;

  const std::vector<std::uint16_t>& distances_to(SwitchId to) const;

  std::unique_ptr<Index> index_;
};

}  // namespace tryst
