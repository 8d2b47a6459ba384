#include "traces/summary.hpp"

#include <bit>
#include <numeric>

namespace tryst::trace {
namespace {

bool is_own_message(const Event& event) {
  return event.peer != no_peer && (event.tag < first_reserved_tag || event.tag > unused_tag);
}

void count_send(Summary& summary, const Trace& trace, Rank rank, const Event& send) {
  // A trace that is cut short may not tell who the members are.
  if (!trace.ranks[rank].comms.contains(send.comm)) return;
  const Rank destination = trace.comm(rank, send.comm).to_world(send.peer);
  const auto size = static_cast<std::uint64_t>(send.bytes.count());
  const Bytes size_class(size == 0 ? 0 : static_cast<std::int64_t>(std::bit_ceil(size)));
  for (MessageCount* count :
       {&summary.sent, &summary.by_size[size_class], &summary.by_pair[{rank, destination}]}) {
    ++count->messages;
    count->bytes += send.bytes;
  }
}

void count_event(Summary& summary, const Event& event) {
  auto entry = summary.functions.find(event.function);
  const bool is_known = entry != summary.functions.end();
  FunctionTotals& function =
      is_known ? entry->second : summary.functions[std::string(event.function)];
  const std::int64_t calls = event.continues ? 0 : event.polls.count;
  function.calls += calls;
  function.time += event.duration;
  if (event.kind != Event::Kind::receive && event.peer != no_peer) {
    function.bytes += std::accumulate(event.sizes.begin(), event.sizes.end(), event.bytes);
  }
  summary.calls += calls;
  summary.compute += event.compute + event.polls.spin + event.polls.work;
  summary.in_mpi += event.duration;
}

}  // namespace

Summary summarise(const Trace& trace) {
  Summary summary;
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    summary.events += trace.ranks[rank].events;
    RankReader reader(trace.ranks[rank].file);
    for (Event event; reader.next(event);) {
      if (event.kind == Event::Kind::device ||
          (event.kind == Event::Kind::region && event.function.empty())) {
        summary.compute += event.compute;
      } else if (event.kind != Event::Kind::declare) {
        count_event(summary, event);
      }
      if (!is_own_message(event)) continue;
      if (event.kind == Event::Kind::send) count_send(summary, trace, rank, event);
      if (event.kind == Event::Kind::receive) ++summary.receives;
      if (event.has_wildcard()) ++summary.wildcard_receives;
    }
  }
  return summary;
}

}  // namespace tryst::trace
