#include "protocols/failures/casualties.hpp"

namespace tryst {

void Casualties::add(const Death& death) {
  deaths_.push_back(death);
  died_at_[death.rank] = death.time;
}

bool Casualties::detect_until(Time moment) {
  const std::size_t known = communicators_.failed().size();
  std::size_t next = known;
  for (; next < deaths_.size() && deaths_[next].time <= moment; ++next) {
    is_known_[deaths_[next].rank] = true;
    communicators_.note_failed(deaths_[next].rank);
  }
  return next > known;
}

std::span<const Rank> Casualties::known_in(CommId comm) {
  const std::span<const Rank> failed = communicators_.failed();
  if (failed.empty()) return {};
  Losses& losses = losses_[comm];
  for (; losses.seen < failed.size(); ++losses.seen) {
    const Rank rank = failed[losses.seen];
    if (communicators_[comm].contains(rank)) losses.ranks.push_back(rank);
  }
  return losses.ranks;
}

void Casualties::acknowledge(CommId comm, Rank rank) {
  const std::size_t count = known_in(comm).size();
  losses_[comm].acknowledged[rank] = count;
}

std::span<const Rank> Casualties::unacknowledged(CommId comm, Rank rank) {
  const std::span<const Rank> known = known_in(comm);
  if (known.empty()) return known;
  const auto& acknowledged = losses_[comm].acknowledged;
  const auto count = acknowledged.find(rank);
  return known.subspan(count == acknowledged.end() ? 0 : count->second);
}

}  // namespace tryst
