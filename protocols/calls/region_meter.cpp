#include "protocols/calls/region_meter.hpp"

#include <algorithm>

namespace tryst {

void RegionMeter::pass(Thread& main, const op::Region& call) {
  if (call.opens) names_.insert(*call.name);
  if (name_.empty() || *call.name != name_ || call.opens == is_measured(main.line)) return;
  call.opens ? enter(main) : leave(main);
}

void RegionMeter::finish(Thread& main) {
  if (!name_.empty() && is_measured(main.line)) leave(main);
}

void RegionMeter::enter(Thread& main) {
  Stays& stays = ranks_[main.process];
  if (stays.visits++ == 0) stays.start = main.clock;
  stays.inside.finish -= main.clock;
  for (const Reason reason : all_reasons) stays.inside.reasons[reason] -= main.spent[reason];
  main.line &= ~outside_region;
}

void RegionMeter::leave(Thread& main) {
  Stays& stays = ranks_[main.process];
  stays.end = main.clock;
  stays.inside.finish += main.clock;
  for (const Reason reason : all_reasons) stays.inside.reasons[reason] += main.spent[reason];
  main.line |= outside_region;
}

void RegionMeter::add_to(RegionResult& result) const {
  ranks_.for_each([&](std::size_t /*process*/, const Stays& stays) {
    if (stays.visits == 0) return;
    result.start = result.ranks++ == 0 ? stays.start : std::min(result.start, stays.start);
    result.end = std::max(result.end, stays.end);
    result.visits = std::max(result.visits, stays.visits);
  });
}

}  // namespace tryst
