#include "protocols/failures/hazard.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "protocols/core/engine.hpp"
#include "sim/text.hpp"

namespace tryst {

Hazard::Hazard(Engine& engine, std::function<bool(Rank)> kill, std::function<bool()> is_job_over)
    : engine_(engine),
      kill_(std::move(kill)),
      is_job_over_(std::move(is_job_over)),
      at_random_(engine.events.add_handler<&Hazard::strike_at_random>(this)),
      // No rank and no other effect has this stream.
      random_(engine.options.seed, ~std::uint64_t{1}) {
  for (const Locality& locality : engine.localities) nodes_.push_back(locality.node);
  std::ranges::sort(nodes_);
  nodes_.erase(std::ranges::unique(nodes_).begin(), nodes_.end());

  const auto as_planned = engine.events.add_handler<&Hazard::strike_as_planned>(this);
  std::uint32_t index = 0;
  for (const PlannedFailure& failure : engine.config.failures.kill) {
    if (failure.victim == Victim::rank && failure.number >= engine.ranks()) {
      throw InputError({"failures.kill"},
                       fmt::format("\"{}\" is out of range: the job has {}", to_string(failure),
                                   counted(engine.ranks(), "rank")));
    }
    engine.events.schedule(engine.events.now() + failure.time, as_planned, index++);
  }
  if (engine.config.failures.mtbf) schedule_random();
}

void Hazard::strike_as_planned(std::uint32_t index) {
  const PlannedFailure& failure = engine_.config.failures.kill[index];
  if (strike(failure)) return;
  warnings_.push_back(fmt::format("failures.kill: \"{}\" killed nothing: no rank was running there",
                                  to_string(failure)));
}

/// One that hits the dead changes nothing, so each survivor's risk stays as it was.
void Hazard::strike_at_random(std::uint32_t /*token*/) {
  if (is_job_over_()) return;
  if (strike({.victim = engine_.config.failures.victim})) ++random_failures_;
  schedule_random();
}

void Hazard::schedule_random() {
  const FailureConfig& config = engine_.config.failures;
  if (random_failures_ >= config.most) return;
  const Time now = engine_.events.now();
  const double wait_s = -std::log1p(-random_.fraction()) * config.mtbf->seconds();
  if (wait_s < (Time::max() - now).seconds() / 2) {
    engine_.events.schedule(now + Time::from_seconds(wait_s), at_random_, 0);
  }
}

bool Hazard::strike(const PlannedFailure& failure) {
  if (failure.victim == Victim::rank) {
    return kill_(failure.number ? *failure.number : random_.below(engine_.ranks()));
  }
  const std::int32_t node = failure.number ? *failure.number : nodes_[random_.below(nodes_.size())];
  bool has_killed = false;
  for (Rank rank = 0; rank < engine_.ranks(); ++rank) {
    if (engine_.localities[rank].node == node && kill_(rank)) has_killed = true;
  }
  return has_killed;
}

}  // namespace tryst
