#include "protocols/failures/fault_injector.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {

FaultInjector::FaultInjector(const FailureConfig& config, std::span<const Locality> localities,
                             std::uint64_t seed)
    : config_(config),
      localities_(localities),
      // No rank and no other effect has this stream.
      random_(seed, ~std::uint64_t{1}),
      planned_(config.kill.rbegin(), config.kill.rend()) {
  if (!config.has_any()) return;
  for (const Locality& locality : localities) nodes_.push_back(locality.node);
  std::ranges::sort(nodes_);
  nodes_.erase(std::ranges::unique(nodes_).begin(), nodes_.end());

  for (const PlannedFailure& failure : config.kill) {
    if (failure.victim == Victim::rank && failure.number >= std::ssize(localities)) {
      throw InputError({"failures.kill"},
                       fmt::format("\"{}\" is out of range: the job has {}", to_string(failure),
                                   counted(std::ssize(localities), "rank")));
    }
  }
  std::ranges::stable_sort(planned_, std::greater(), &PlannedFailure::time);
  if (config.mtbf) draw_next_random(Time());
}

Time FaultInjector::next_strike() const {
  return planned_.empty() ? next_random_ : std::min(planned_.back().time, next_random_);
}

void FaultInjector::strike(const Kill& kill) {
  if (planned_.empty() || next_random_ < planned_.back().time) {
    // One that hits the dead changes nothing, so each survivor's risk stays as it was.
    if (strike({.victim = config_.victim}, kill)) ++random_failures_;
    draw_next_random(next_random_);
    return;
  }
  if (!strike(planned_.back(), kill)) {
    warnings_.push_back(
        fmt::format("failures.kill: \"{}\" killed nothing: no rank was running there",
                    to_string(planned_.back())));
  }
  planned_.pop_back();
}

void FaultInjector::draw_next_random(Time now) {
  next_random_ = Time::max();
  if (random_failures_ >= config_.most) return;
  const double wait_s = -std::log1p(-random_.fraction()) * config_.mtbf->seconds();
  if (wait_s < (Time::max() - now).seconds() / 2) next_random_ = now + Time::from_seconds(wait_s);
}

bool FaultInjector::strike(const PlannedFailure& failure, const Kill& kill) {
  const auto ranks = static_cast<Rank>(localities_.size());
  if (failure.victim == Victim::rank) {
    return kill(failure.number ? *failure.number : random_.below(ranks));
  }
  const std::int32_t node = failure.number ? *failure.number : nodes_[random_.below(nodes_.size())];
  bool has_killed = false;
  for (Rank rank = 0; rank < ranks; ++rank) {
    if (localities_[rank].node == node && kill(rank)) has_killed = true;
  }
  return has_killed;
}

}  // namespace tryst
