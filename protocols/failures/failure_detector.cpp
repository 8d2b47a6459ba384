#include "protocols/failures/failure_detector.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace tryst {

void FailureDetector::add(const Death& death, Time detection) {
  died_at_.resize(ranks_, Time::max());
  is_known_.resize(ranks_);
  died_at_[death.rank] = death.time;
  deaths_.push_back(death);
  detections_.insert(std::ranges::upper_bound(detections_, detection, {}, &Detection::time),
                     {detection, death.rank});
}

Time FailureDetector::next_detection() const {
  const std::size_t known = communicators_.failed().size();
  return known < detections_.size() ? detections_[known].time : Time::max();
}

void FailureDetector::detect() {
  for (const Time now = next_detection(); next_detection() == now;) {
    const Rank rank = detections_[communicators_.failed().size()].rank;
    is_known_[rank] = true;
    communicators_.note_failed(rank);
  }
}

std::string FailureDetector::describe_death(Rank rank) const {
  return fmt::format("rank {} died at {}", rank, to_string(died_at(rank)));
}

}  // namespace tryst
