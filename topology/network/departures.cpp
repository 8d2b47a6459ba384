#include "topology/network/departures.hpp"

#include <algorithm>

namespace tryst {

Departures::Departures(EventQueue& events)
    : events_(&events), on_gone_(events.add_handler<&Departures::retire>(this)) {}

Departures::Turn Departures::add(std::uint64_t pair, Time earliest, Bytes bytes, Rate rate,
                                 Bytes buffer) {
  const auto index = queue_of(pair);
  std::vector<Departure>& departures = queues_[index].departures;
  const Departure previous = departures.empty() ? Departure{} : departures.back();
  const Time start = std::max(earliest, previous.end);
  const Departure last =
      departures.emplace_back(Departure{start + bytes / rate, previous.total + bytes});
  events_->schedule(last.end, on_gone_, index);

  if (buffer == 0_B) return {start, last.end};
  if (buffer >= last.total) return {start, events_->now()};
  const Bytes must_leave = last.total - buffer;
  const Departure& crossing =
      *std::ranges::lower_bound(departures, must_leave, {}, &Departure::total);
  return {start, std::max(events_->now(), crossing.end - (crossing.total - must_leave) / rate)};
}

Pool<Departures::Queue>::Index Departures::queue_of(std::uint64_t pair) {
  if (const auto* index = by_pair_.find(pair)) return *index;
  const auto index = queues_.acquire();
  queues_[index].pair = pair;
  return by_pair_[pair] = index;
}

void Departures::retire(std::uint32_t index) {
  Queue& queue = queues_[index];
  if (2 * ++queue.gone < queue.departures.size()) return;

  const auto rest = queue.departures.begin() + static_cast<std::ptrdiff_t>(queue.gone);
  const Bytes left = (rest - 1)->total;
  queue.departures.erase(queue.departures.begin(), rest);
  queue.gone = 0;
  for (Departure& departure : queue.departures) departure.total -= left;
  if (queue.departures.empty()) {
    by_pair_.erase(queue.pair);
    queues_.release(index);
  }
}

}  // namespace tryst
