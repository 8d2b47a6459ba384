#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace tryst {

/// Max-min fair rates for flows that share resources, kept up to date as flows come and go.
///
/// Every flow has a bottleneck: a full resource on which no flow is faster. All flows with one
/// bottleneck have one rate, its level. `solve` settles the resources that a change has disturbed,
/// lowest level first, so a change spreads only through full resources.
class MaxMin {
 public:
  using FlowId = std::uint32_t;
  using ResourceId = std::uint32_t;

  /// A flow at rate r takes `weight` x r of the resource. Weights must add up without rounding,
  /// as multiples of 1/16 do.
  struct Use {
    ResourceId resource = 0;
    float weight = 1;
  };

  /// The capacity must be finite.
  ResourceId add_resource(double capacity);

  /// `uses` names at least one resource, and none twice. Until `solve`, the rate is an estimate.
  /// The ids of removed flows are used again.
  FlowId add_flow(std::span<const Use> uses);
  void remove_flow(FlowId id);

  /// Whether the rates are right as they are, so that `solve` can be left out.
bool is_settled() const { return disturbed_.empty(); }

/// Returns the bottlenecks whose level or flows have changed. Valid until the next change.
  std::span<const ResourceId> solve();

  double rate(FlowId id) const { return flows_[id].rate; }
  ResourceId bottleneck(FlowId id) const { return flows_[id].bottleneck; }

  /// Calls `visit(flow)` for each flow whose bottleneck this is.
  void for_each_held_by(ResourceId id, auto visit) const {
    if (resources_[id].held == 0) return;
    for (const Member& member : resources_[id].members) {
      if (flows_[member.flow].bottleneck == id) visit(member.flow);
    }
  }

  /// How many times the solver has looked at a flow.
  std::int64_t work() const { return work_; }

 private:
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  struct Member {
    FlowId flow;
    /// In the flow's `places`.
    std::uint32_t place;
    float weight;
  };

  struct Place {
    ResourceId resource;
    /// In the resource's `members`.
    std::uint32_t member;
    float weight;
  };

  struct Flow {
    double rate = 0;
    ResourceId bottleneck = 0;
    float bottleneck_weight = 0;
    std::vector<Place> places;
  };

  struct Resource {
    /// The capacity less the load.
    double spare = 0;
    /// The weight of the flows whose bottleneck this is.
    float held = 0;
    bool disturbed = false;
    bool changed = false;
    double capacity = 0;
    double level = infinity;
    /// Its key in `agenda_`.
    double due = infinity;
    std::vector<Member> members;
  };

  struct Entry {
    double due;
    ResourceId resource;

    friend bool operator<(const Entry& a, const Entry& b) {
      return a.due > b.due || (a.due == b.due && a.resource > b.resource);
    }
  };

  void take(ResourceId id, double rate);
  void hold(Flow& flow, ResourceId id, float weight);
  void let_go(const Flow& flow);
  void note_change(ResourceId id);
  void enter_disturbed(double floor);
  void enter(ResourceId id, double due);
  double fair_level(ResourceId id);
  void settle(ResourceId id, double level);

  std::vector<Flow> flows_;
  std::vector<FlowId> free_flows_;
  std::vector<Resource> resources_;
  std::vector<ResourceId> disturbed_;
  std::vector<Entry> agenda_;
  std::vector<ResourceId> changed_;
  std::vector<ResourceId> reported_;
  std::int64_t work_ = 0;
};

}  // namespace tryst
