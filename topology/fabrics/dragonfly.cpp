#include "topology/fabrics/dragonfly.hpp"

#include "topology/fabrics/fabrics.hpp"

namespace tryst {
namespace {

/// A link between every two routers, as in Slingshot.
class FullGroup {
 public:
  explicit FullGroup(const TopologyConfig& config)
      : routers_(checked_count("routers_per_group", {config.routers_per_group})) {}

  int routers() const { return routers_; }
  int ports() const { return routers_ - 1; }
  static int neighbour(int router, int port) { return other_at_index(port, router); }
  static int distance(int from, int to) { return from == to ? 0 : 1; }

  static void route(int from, int to, std::int32_t /*choice*/, auto take) {
    if (from != to) take(from, index_among_others(to, from));
  }

 private:
  int routers_;
};

}  // namespace

std::unique_ptr<Fabric> make_dragonfly(const TopologyConfig& config) {
  return std::make_unique<Dragonfly<FullGroup>>(config, FullGroup(config));
}

}  // namespace tryst
