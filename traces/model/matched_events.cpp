#include "traces/model/matched_events.hpp"

#include <algorithm>
#include <utility>

#include "sim/error.hpp"

namespace tryst::trace {

Event* MatchedEvents::next() {
  if (position_ == survey_.events) return nullptr;
  ++position_;
  if (ahead_.empty()) {
    read(current_);
    while (waiting_.contains(current_.request)) read(ahead_.emplace_back());
  } else {
    while (waiting_.contains(ahead_.front().request)) read(ahead_.emplace_back());
    current_ = std::move(ahead_.front());
    ahead_.pop_front();
  }
  return &current_;
}

void MatchedEvents::read(Event& event) {
  if (!reader_.next(event)) throw InputError({survey_.file.name}, "it changed while being read");
  for (const Completion& completion : event.completions) {
    if (auto receive = waiting_.extract(completion.request)) {
      receive.mapped()->result = completion.result;
    }
  }
  if (!event.posts_request()) return;
  if (const auto known = survey_.distant_results.find(event.request);
      known != survey_.distant_results.end()) {
    event.result = known->second;
  } else if (event.has_wildcard()) {
    waiting_[event.request] = &event;
  }
}

CollectiveCall call_of(const Event& collective, const Communicator& comm, Rank rank) {
  CollectiveCall call{.kind = collective.collective,
                      .root = collective.peer,
                      .size = collective.bytes,
                      .sizes = collective.sizes,
                      .receive_sizes = collective.receive_sizes,
                      .element_size = std::max(collective.element, 1_B),
                      .algorithm = std::string(collective.algorithm),
                      .radix = collective.radix,
                      .segment = collective.segment,
                      .stride = stride_of(collective),
                      .path = collective.path};
  using enum CollectiveKind;
  if ((call.kind == gatherv || call.kind == scatterv) && call.sizes.empty()) {
    call.sizes.resize(comm.size());
    call.sizes[rank] = call.size;
  }
  if (!call.sizes.empty()) call.size = {};
  return call;
}

}  // namespace tryst::trace
