#include "study/timeline/path_tracer.hpp"

#include <algorithm>
#include <utility>

namespace tryst {

PathTracer::Crossing::Crossing(Timeline::Point start, Timeline::Point end,
                               std::shared_ptr<Crossing> before)
    : from(start), to(end), previous(std::move(before)) {}

PathTracer::Crossing::~Crossing() {
  // One at a time, since a long chain would overflow the stack.
  while (previous.use_count() == 1) previous = std::exchange(previous->previous, nullptr);
}

PathTracer::Chain PathTracer::Chain::led_to(Timeline::Point point) const {
  if (point.actor == end.actor) return {last, point};
  point.time = std::max(point.time, end.time);
  return {std::make_shared<Crossing>(end, point, last), point};
}

PathTracer::Chain& PathTracer::chain_of(const Processor& processor) {
  const Actor actor = Actor::of(processor);
  return actor.is_main() ? main_chains_[processor.rank] : other_chains_[actor];
}

PathTracer::Chain PathTracer::chain_up_to_now(const Processor& processor) {
  return {chain_of(processor).last, {processor.clock, Actor::of(processor)}};
}

void PathTracer::spent(const Processor& processor, Reason /*reason*/, Time /*duration*/) {
  chain_of(processor).end.time = processor.clock;
}

void PathTracer::follows(const Processor& later, const Processor& earlier) {
  chain_of(later) = chain_up_to_now(earlier).led_to({later.clock, Actor::of(later)});
}

void PathTracer::passed_on(const Processor& processor, const Message& message, Bytes /*carried*/) {
  if (message.trace_id >= message_chains_.size()) message_chains_.resize(message.trace_id + 1);
  message_chains_[message.trace_id] = chain_up_to_now(processor);
}

void PathTracer::picked_up(const Processor& processor, const Message& message) {
  Chain& chain = chain_of(processor);
  if (processor.is_nic() || message.arrival > chain.end.time) {
    chain = message_chains_[message.trace_id].led_to({std::min(message.arrival, processor.clock),
                                                      Actor::of(processor),
                                                      message.line & ~outside_region});
  }
  if (processor.kind != Processor::Kind::gpu) chain.end.time = processor.clock;
}

void PathTracer::finished(const Processor& rank) {
  if (rank.clock > longest_.end.time) longest_ = chain_up_to_now(rank);
}

std::vector<Timeline::Point> PathTracer::corners() const {
  std::vector<Timeline::Point> points{longest_.end};
  for (const Crossing* step = longest_.last.get(); step; step = step->previous.get()) {
    points.push_back(step->to);
    points.push_back(step->from);
  }
  points.push_back({Time(), points.back().actor});
  std::ranges::reverse(points);
  return points;
}

}  // namespace tryst
