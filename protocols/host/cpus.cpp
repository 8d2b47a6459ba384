#include "protocols/host/cpus.hpp"

namespace tryst {

void Cpus::compute(Processor& processor, Time duration) const {
  const Time start = processor.clock;
  spend(processor, duration.scaled(slowdown_), Reason::compute);
  observers_.notify<&Observer::computes>(processor.rank, start, processor.clock);
}

Time Cpus::end_of_work(const Processor& processor, Time work) const {
  return noise_ ? timeline(processor).end_of_work(processor.clock, work) : processor.clock + work;
}

Time Cpus::work_until(const Processor& processor, Time moment) const {
  return noise_ ? timeline(processor).work_between(processor.clock, moment)
                : moment - processor.clock;
}

[[gnu::flatten]] void Cpus::spend_with_detours(Processor& processor, Time duration,
                                               Reason reason) const {
  const bool needs_core = processor.is_core() && !is_waiting(reason);
  const Time end = needs_core ? end_of_work(processor, duration) : processor.clock + duration;
  advance(processor, duration, reason);
  if (end > processor.clock) advance(processor, end - processor.clock, Reason::noise);
}

void Cpus::sit_out_detour(Processor& processor) const {
  const Time free = timeline(processor).free_from(processor.clock);
  if (free > processor.clock) advance(processor, free - processor.clock, Reason::noise);
}

void Cpus::advance(Processor& processor, Time duration, Reason reason) const {
  processor.clock += duration;
  processor.spent[reason] += duration;
  observers_.notify<&Observer::spent>(processor, reason, duration);
}

Detours::Timeline Cpus::timeline(const Processor& processor) const {
  const Locality& locality = directory_.locality(processor.rank);
  return noise_->of(locality.node, locality.slot);
}

}  // namespace tryst
