#include "protocols/matching/match_queue.hpp"

#include <algorithm>

#include "protocols/matching/match_index.hpp"

namespace tryst {

MatchQueue::MatchQueue() = default;
MatchQueue::MatchQueue(MatchQueue&&) noexcept = default;
MatchQueue& MatchQueue::operator=(MatchQueue&&) noexcept = default;
MatchQueue::~MatchQueue() = default;

void MatchQueue::push(const Envelope& envelope, std::uint32_t id, HiddenWildcards hidden) {
  Entry& entry = entries_.emplace_back();
  entry.envelope = envelope;
  entry.id = id;
  entry.hidden = hidden;
  ++size_;
  if (hidden) ++hidden_wildcards_;
  if (envelope.has_wildcard()) ++wildcards_;
}

MatchQueue::Found MatchQueue::find(const Envelope& query) {
  if (!index_) {
    const std::uint32_t searched = std::min(size_, longest_unindexed);
    for (std::uint32_t i = 0; i < searched; ++i) {
      if (entries_[i].envelope.matches(query)) return {entries_[i].id, i, i};
    }
    if (searched == size_) return {.passed = size_};
  }
  return find_in_index(query);
}

MatchQueue::Found MatchQueue::find_in_index(const Envelope& query) {
  if (!index_) index_ = std::make_unique<MatchIndex>();
  const std::uint32_t position = index_->find(entries_, query);
  if (position == no_id) return {.passed = size_};
  return {entries_[position].id, position - index_->gaps_before(position), position};
}

std::uint32_t MatchQueue::depth_as_posted(const Envelope& query, const Found& found) {
  if (hidden_wildcards_ == 0) return found.passed;
  while (entries_[front_].id == no_id) ++front_;
  std::uint32_t passed = 0;
  for (std::uint32_t i = front_; passed < found.passed; ++i) {
    const Entry& entry = entries_[i];
    if (entry.id == no_id) continue;
    if (entry.hidden.restore(entry.envelope).matches(query)) break;
    ++passed;
  }
  return passed;
}

void MatchQueue::erase(const Found& found) {
  if (entries_[found.position].hidden) --hidden_wildcards_;
  if (entries_[found.position].envelope.has_wildcard()) --wildcards_;
  --size_;
  if (!index_ && size_ < longest_unindexed) {
    entries_.erase(entries_.begin() + found.position);
  } else {
    leave_gap(found.position);
  }
}

void MatchQueue::leave_gap(std::uint32_t position) {
  if (!index_) index_ = std::make_unique<MatchIndex>();
  entries_[position].id = no_id;
  index_->add_gap(position);
  if (size_ < entries_.size() / 8) compact();
}

bool MatchQueue::erase_id(std::uint32_t id) {
  const auto entry = std::ranges::find(entries_, id, &Entry::id);
  if (entry == entries_.end()) return false;
  erase({.id = id, .position = static_cast<std::uint32_t>(entry - entries_.begin())});
  return true;
}

std::vector<std::uint32_t> MatchQueue::equal_to(const Envelope& query, std::size_t most) {
  std::vector<std::uint32_t> found;
  const Found first = find(query);
  for (std::uint32_t i = first ? first.position : no_id; i < entries_.size() && found.size() < most;
       i = index_ ? index_->next_equal(i) : i + 1) {
    if (entries_[i].id != no_id && entries_[i].envelope.matches(query)) {
      found.push_back(entries_[i].id);
    }
  }
  return found;
}

std::vector<std::uint32_t> MatchQueue::ids() const {
  std::vector<std::uint32_t> all;
  for (const Entry& entry : entries_) {
    if (entry.id != no_id) all.push_back(entry.id);
  }
  return all;
}

void MatchQueue::compact() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.id == no_id; });
  index_.reset();
  front_ = 0;
}

}  // namespace tryst
