#include "sim/max_min.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tryst {
namespace {

/// Rates that differ by less than this share differ by rounding.
constexpr double rate_noise = 1e-11;

}  // namespace

MaxMin::ResourceId MaxMin::add_resource(double capacity) {
  resources_.push_back({.spare = capacity, .capacity = capacity});
  return static_cast<ResourceId>(resources_.size() - 1);
}

MaxMin::FlowId MaxMin::add_flow(std::span<const Use> uses) {
  assert(!uses.empty());
  if (free_flows_.empty()) {
    free_flows_.push_back(static_cast<FlowId>(flows_.size()));
    flows_.emplace_back();
  }
  const FlowId id = free_flows_.back();
  free_flows_.pop_back();
  Flow& flow = flows_[id];

  Use narrowest = uses.front();
  flow.rate = infinity;
  for (const Use& use : uses) {
    const Resource& resource = resources_[use.resource];
    const double offer = resource.held > 0 ? resource.level : resource.capacity / use.weight;
    if (offer < flow.rate) {
      flow.rate = offer;
      narrowest = use;
    }
  }
  Resource& bottleneck = resources_[narrowest.resource];
bottleneck.level = flow.rate;
hold(flow, narrowest.resource, narrowest.weight);
// A flow that has its bottleneck to itself fills it exactly, which is no disturbance.
const bool shielded = bottleneck.members.empty() && !bottleneck.disturbed;
bottleneck.disturbed |= shielded;

  flow.places.resize(uses.size());
  for (std::uint32_t i = 0; i < uses.size(); ++i) {
    std::vector<Member>& members = resources_[uses[i].resource].members;
    flow.places[i] = {uses[i].resource, static_cast<std::uint32_t>(members.size()), uses[i].weight};
    members.push_back({id, i, uses[i].weight});
    take(uses[i].resource, uses[i].weight * flow.rate);
}
if (shielded) bottleneck.disturbed = false;
if (!is_settled()) note_change(narrowest.resource);
return id;
}

void MaxMin::remove_flow(FlowId id) {
  const Flow& flow = flows_[id];
  let_go(flow);
  for (const Place& place : flow.places) {
    Resource& resource = resources_[place.resource];
    const Member last = resource.members.back();
    resource.members[place.member] = last;
    flows_[last.flow].places[last.place].member = place.member;
    resource.members.pop_back();
    if (resource.members.empty()) {
      resource.spare = resource.capacity;
    } else {
      take(place.resource, -place.weight * flow.rate);
    }
  }
  free_flows_.push_back(id);
}

std::span<const MaxMin::ResourceId> MaxMin::solve() {
  enter_disturbed(0);
  while (!agenda_.empty()) {
    std::ranges::pop_heap(agenda_, std::less{});
    const auto [due, id] = agenda_.back();
    agenda_.pop_back();
    Resource& resource = resources_[id];
    if (due != resource.due) continue;
    resource.due = infinity;
    if (resource.held == 0 && resource.spare >= -rate_noise * resource.capacity) continue;

    // A level may rise ahead of its turn, as others can take the flows back; it may not fall.
    const double level = fair_level(id);
    const double turn = std::min(level, resource.level);
    if (!agenda_.empty() && turn > agenda_.front().due) {
      enter(id, turn);
    } else {
      settle(id, level);
      enter_disturbed(std::min(due, turn));
    }
  }
  for (const ResourceId id : changed_) resources_[id].changed = false;
  reported_.swap(changed_);
  changed_.clear();
  return reported_;
}

inline void MaxMin::take(ResourceId id, double rate) {
  Resource& resource = resources_[id];
  resource.spare -= rate;
  if (!resource.disturbed && (resource.held > 0 || resource.spare < 0)) {
    resource.disturbed = true;
    disturbed_.push_back(id);
  }
}

inline void MaxMin::hold(Flow& flow, ResourceId id, float weight) {
  flow.bottleneck = id;
  flow.bottleneck_weight = weight;
  resources_[id].held += weight;
}

inline void MaxMin::let_go(const Flow& flow) {
  Resource& resource = resources_[flow.bottleneck];
  resource.held -= flow.bottleneck_weight;
  if (resource.held == 0) resource.level = infinity;
}

inline void MaxMin::note_change(ResourceId id) {
  if (resources_[id].changed) return;
  resources_[id].changed = true;
  changed_.push_back(id);
}

/// Puts each on the agenda no later than its turn. Every rate below `floor` is final.
void MaxMin::enter_disturbed(double floor) {
  for (const ResourceId id : disturbed_) {
    Resource& resource = resources_[id];
    resource.disturbed = false;
    if (resource.held > 0) {
      
      enter(id, std::max(floor, resource.level + std::min(resource.spare, 0.0) / resource.held));
    } else if (resource.spare < 0) {
      enter(id, floor);
    }
  }
  disturbed_.clear();
}

inline void MaxMin::enter(ResourceId id, double due) {
  if (due >= resources_[id].due) return;
  resources_[id].due = due;
  agenda_.push_back({due, id});
  std::ranges::push_heap(agenda_, std::less{});
}

/// The level that fills the resource, when a flow held elsewhere takes no more than it has now.
double MaxMin::fair_level(ResourceId id) {
  const Resource& resource = resources_[id];
  double level = resource.held > 0 ? resource.level : 0;
  for (bool from_below = false;; from_below = true) {
    double left = resource.capacity;
    double sharing = 0;
    double fastest_below = 0;
    double slowest_above = infinity;
    for (const Member& member : resource.members) {
      const Flow& flow = flows_[member.flow];
      if (flow.bottleneck == id) {
        sharing += member.weight;
      } else if (flow.rate > level) {
        sharing += member.weight;
        slowest_above = std::min(slowest_above, flow.rate);
      } else {
        left -= member.weight * flow.rate;
        fastest_below = std::max(fastest_below, flow.rate);
      }
    }
    work_ += std::ssize(resource.members);
    if (sharing == 0) return infinity;
    // This is Newton's method on a concave function: after the first step it only climbs.
    level = left / sharing;
    if (level <= slowest_above && (from_below || level >= fastest_below)) return level;
  }
}

void MaxMin::settle(ResourceId id, double level) {
  Resource& resource = resources_[id];
  if (resource.held > 0 && std::abs(level - resource.level) <= rate_noise * level) {
    level = resource.level;
  }
  resource.disturbed = true;  // so that its own flows do not disturb it
  double spare = resource.capacity;
  for (const Member& member : resource.members) {
    Flow& flow = flows_[member.flow];
    if (flow.bottleneck != id && flow.rate > level * (1 + rate_noise)) {
      let_go(flow);
      hold(flow, id, member.weight);
note_change(id);
    }
    if (flow.bottleneck == id && flow.rate != level) {
      const double rise = level - flow.rate;
      flow.rate = level;
      for (const Place& place : flow.places) take(place.resource, place.weight * rise);
    }
    spare -= member.weight * flow.rate;
  }
  work_ += std::ssize(resource.members);
  resource.disturbed = false;
  resource.spare = spare;
  if (resource.held > 0 && level != resource.level) {
    resource.level = level;
    note_change(id);
  }
}

}  // namespace tryst
