#include "traces/otf2/library/region_stack.hpp"

#include <algorithm>

namespace tryst::trace::otf2 {

bool RegionStack::enter(OTF2_RegionRef region, Time compute) {
  const auto known = definitions_.functions.find(region);
  if (known == definitions_.functions.end()) return false;
  levels_.push_back({region, &known->second, compute});
  return known->second.is_named_by_user;
}

std::optional<Event> RegionStack::leave(OTF2_RegionRef region, Time& compute) {
  if (levels_.empty() || levels_.back().region != region) return std::nullopt;
  std::optional<Event> event;
  if (levels_.back().is_open) {
    event = {.kind = Event::Kind::region,
             .site = site_at(levels_.size(), nullptr),
             .compute = std::exchange(compute, {}),
             .region = levels_.back().function->frame.function};
  }
  levels_.pop_back();
  settled_ = std::min(settled_, levels_.size());
  return event;
}

std::vector<Event> RegionStack::open(Time& compute) {
  std::vector<Event> events;
  Time taken;
  for (; settled_ < levels_.size(); ++settled_) {
    Level& level = levels_[settled_];
    const std::string& name = level.function->frame.function;
    level.is_open = std::ranges::none_of(levels_, [&](const Level& outer) {
      return outer.is_open && outer.function->frame.function == name;
    });
    if (!level.is_open) continue;
    const Time before = std::clamp(level.compute_before, taken, compute);
    events.push_back({.kind = Event::Kind::region,
                      .site = site_at(settled_, nullptr),
                      .compute = before - std::exchange(taken, before),
                      .region = name,
                      .opens = true});
  }
  compute -= taken;
  return events;
}

std::uint32_t RegionStack::site_at(std::size_t depth, const Region* call) {
  const std::size_t most_frames = call ? 4 : 1;
  std::vector<OTF2_RegionRef> path;
  for (; depth > 0 && path.size() < most_frames; --depth) path.push_back(levels_[depth - 1].region);
  std::uint32_t& site = numbers_[{call, path}];
  if (site != 0) return site;
  CallStack stack{call ? call->name : ""};
  for (const OTF2_RegionRef region : path) {
    Frame& frame = stack.frames.emplace_back(definitions_.functions.at(region).frame);
    frame.is_thin = frame.is_thin || is_named_after(frame.function, stack.call);
  }
  return site = sites_.add(std::move(stack));
}

}  // namespace tryst::trace::otf2
