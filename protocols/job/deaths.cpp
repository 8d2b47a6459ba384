#include "protocols/job/deaths.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "sim/error.hpp"

namespace tryst {

Deaths::Deaths(const JobSetting& job, FailureDetector& detector, const Shards& shards)
    : file_(job.workload.file),
      directory_(job.directory),
      detection_delay_(job.config.failures.detection_delay),
      network_latency_(job.network.idle().config().latency),
      detector_(detector),
      shards_(shards),
      injector_(job.config.failures, job.directory.localities(), job.seed) {
  look_ahead();
}

void Deaths::look_ahead() {
  next_action_ = std::min(injector_.next_strike(), detector_.next_detection());
  const bool has_deaths = !detector_.deaths().empty();
  for (const auto& shard : shards_) {
    shard->faults.is_armed = shard->faults.is_armed || has_deaths;
    shard->faults.horizon = has_deaths ? Time() : next_action_;
  }
}

std::optional<EventError> Deaths::settle() {
  std::vector<Death> news;
  for (const auto& shard : shards_) {
    if (!shard->faults.has_own_deaths()) continue;
    std::ranges::move(shard->faults.take_own_deaths(), std::back_inserter(news));
  }
  if (news.empty()) return std::nullopt;
  std::ranges::sort(news, {}, [](const Death& death) { return std::pair(death.time, death.rank); });
  // Nobody planned these, so the news cannot be faster than the network.
  for (const Death& death : news) {
    detector_.add(death, death.time + std::max(detection_delay_, network_latency_));
  }
  look_ahead();
  return std::nullopt;
}

void Deaths::act() {
  const Time now = next_action_;
  if (shards_.ranks_finished() == directory_.ranks()) injector_.stop_random_strikes();
  if (injector_.next_strike() == now) {
    injector_.strike([&](Rank rank) { return kill(rank, now); });
  } else if (detector_.next_detection() == now) {
    detect(now);
  }
  look_ahead();
}

bool Deaths::kill(Rank rank, Time now) {
  if (detector_.is_dead(rank) || shards_.process(rank).main.state != Thread::State::running) {
    return false;
  }
  detector_.add({rank, directory_.locality(rank).node, now}, now + detection_delay_);
  shards_.post(rank, now, node_event::death);
  return true;
}

void Deaths::detect(Time now) {
  detector_.detect();
  std::set<Context> undecided;
  for (const auto& shard : shards_) shard->agreements.list_undecided(detector_, undecided);
  for (const auto& shard : shards_) shard->agreements.forget_all_but(undecided);
  for (Rank rank = 0; rank < directory_.ranks(); ++rank) {
    if (!detector_.is_dead(rank)) shards_.post(rank, now, node_event::failure_news);
  }
}

bool Deaths::have_struck() const {
  return !detector_.deaths().empty() || std::ranges::any_of(shards_, [](const auto& shard) {
    return shard->failed_calls.has_any();
  });
}

void Deaths::write_to(JobResult& result) const {
  result.deaths = detector_.deaths();
  std::ranges::copy(injector_.warnings(), std::back_inserter(result.warnings));
  if (result.deaths.empty()) return;

  if (std::ssize(result.deaths) == directory_.ranks()) {
    throw InputError({file_},
                     "no rank is left: " + detector_.describe_death(result.deaths.back().rank));
  }
  if (std::ranges::any_of(shards_, [](const auto& shard) { return shard->faults.is_expected(); })) {
    return;
  }
  Rank survivor = 0;
  while (detector_.is_dead(survivor)) ++survivor;
  throw InputError({file_},
                   fmt::format("rank {} fails in MPI_Finalize (proc_failed): {}. Nothing in the "
                               "workload handles failures, so MPI aborts the job",
                               survivor, detector_.describe_death(result.deaths.front().rank)));
}

}  // namespace tryst
