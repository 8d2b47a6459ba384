#include "topology/fabrics/fabrics.hpp"

namespace tryst {
namespace {

/// Every node on one switch.
class Star final : public Fabric {
 public:
  explicit Star(Layout layout) : Fabric(std::move(layout)) {}

  std::optional<Link> link(LinkId /*id*/) const override { return std::nullopt; }
  int distance(SwitchId /*from*/, SwitchId /*to*/) const override { return 0; }
  void route(SwitchId /*from*/, SwitchId /*to*/, std::int32_t /*choice*/,
             Route& /*links*/) const override {}
  std::string switch_name(SwitchId /*at*/) const override { return "switch"; }
};

}  // namespace

std::unique_ptr<Fabric> make_star(const TopologyConfig& config, std::int64_t nodes_wanted) {
  const std::int64_t nodes = checked_count("nodes", {config.nodes.value_or(nodes_wanted)});
  Layout layout = regular_layout(config, {nodes}, nodes);
  layout.switches = 1;
  return std::make_unique<Star>(std::move(layout));
}

}  // namespace tryst
