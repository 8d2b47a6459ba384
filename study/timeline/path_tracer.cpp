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

PathTracer::Chain& PathTracer::chain_of(const Agent& agent) {
  const Actor actor = Actor::of(agent);
  return actor.is_main() ? main_chains_[agent.rank] : other_chains_[actor];
}

PathTracer::Chain PathTracer::chain_up_to_now(const Agent& agent) {
  return {chain_of(agent).last, {agent.clock, Actor::of(agent)}};
}

void PathTracer::spent(const Agent& agent, Reason /*reason*/, Time /*duration*/) {
  chain_of(agent).end.time = agent.clock;
}

void PathTracer::follows(const Agent& later, const Agent& earlier) {
  chain_of(later) = chain_up_to_now(earlier).led_to({later.clock, Actor::of(later)});
}

void PathTracer::passed_on(const Agent& agent, const Message& message) {
  if (message.id >= message_chains_.size()) message_chains_.resize(message.id + 1);
  message_chains_[message.id] = chain_up_to_now(agent);
}

void PathTracer::picked_up(const Agent& agent, const Message& message) {
  Chain& chain = chain_of(agent);
  if (agent.is_nic() || message.arrival > chain.end.time) {
    chain = message_chains_[message.id].led_to(
        {std::min(message.arrival, agent.clock), Actor::of(agent)});
  }
  chain.end.time = agent.clock;
}

void PathTracer::finished(const Agent& rank) {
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
