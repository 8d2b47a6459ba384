#include <algorithm>
#include <tuple>

#include "report/html/run_data.hpp"

namespace tryst {
namespace {

/// About 4 MB.
constexpr std::size_t most_page_events = 90'000;
constexpr std::size_t most_path_corners = 20'000;

using Actors = Numbering<Actor>;

Json spans_data(const Timeline& timeline, Actors& actors) {
  RecordTable table{"actor", "start", "length", "line", "reason"};
  for (const auto& [start, end, actor, line, reason] : timeline.spans) {
    table.add(actors(actor), start.count(), (end - start).count(), line, static_cast<int>(reason));
  }
  return std::move(table).finish();
}

void add_calls_data(Json& data, const Timeline& timeline, Actors& actors) {
  Numbering<std::string_view> texts;
  RecordTable table{"actor", "start", "length", "line", "text", "isStuck"};
  for (const Timeline::Call& call : timeline.calls) {
    table.add(actors(call.actor), call.start.count(), (call.end - call.start).count(), call.line,
              texts(timeline.call_texts[call.text]), static_cast<int>(call.is_stuck));
  }
  data["calls"] = std::move(table).finish();
  data["callTexts"] = texts.keys();
}

void add_flights_data(Json& data, const Timeline& timeline, Actors& actors) {
  Numbering<std::tuple<std::string_view, std::string_view, bool, bool, bool>> kinds;
  RecordTable table{"from",       "to",   "start",   "length", "unread", "unmatched",
                    "contention", "kind", "carried", "tag",    "line"};
  for (const Timeline::Flight& flight : timeline.flights) {
    const Time unmatched = std::max(flight.matched, flight.end) - flight.end;
    // In this order on every compiler.
    const std::size_t from = actors(flight.from);
    table.add(from, actors(flight.to), flight.start.count(),
              (flight.arrival - flight.start).count(), (flight.end - flight.arrival).count(),
              flight.matched == Time::max() ? -1 : unmatched.count(), flight.contention.count(),
              kinds({flight.packet, flight.protocol, flight.is_data, flight.is_within_node,
                     flight.is_collective}),
              flight.carried.count(), flight.tag, flight.line);
  }
  RecordTable kind_table{"packet", "protocol", "isData", "isWithinNode", "isCollective"};
  for (const auto& kind : kinds.keys()) {
    std::apply([&](const auto&... cells) { kind_table.add(cells...); }, kind);
  }
  data["flights"] = std::move(table).finish();
  data["packetKinds"] = std::move(kind_table).finish();
}

Json deaths_data(const RecordedRun& run) {
  RecordTable table{"rank", "time"};
  if (run.result) {
    for (const Death& death : run.result->job.deaths) table.add(death.rank, death.time.count());
  }
  return std::move(table).finish();
}

Json stays_data(const Timeline& timeline) {
  RecordTable table{"rank", "start", "length", "isUnexpected"};
  for (const auto& [start, end, rank, queue] : timeline.stays) {
    table.add(rank, start.count(), end == Time::max() ? -1 : (end - start).count(),
              static_cast<int>(queue));
  }
  return std::move(table).finish();
}

void add_path_data(Json& data, const std::vector<Timeline::Point>& path, Actors& actors) {
  const std::size_t stride = 1 + path.size() / most_path_corners;
  RecordTable table{"actor", "time", "line"};
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (i % stride == 0 || i + 1 == path.size())
      table.add(actors(path[i].actor), path[i].time.count(), path[i].line);
  }
  data["path"] = std::move(table).finish();
  data["pathStride"] = stride;
}

Json actors_data(const Actors& actors) {
  RecordTable table{"rank", "name", "isNic", "isMain"};
  for (const Actor& actor : actors.keys()) {
    table.add(actor.rank, name_of(actor), actor.kind == Processor::Kind::nic, actor.is_main());
  }
  return std::move(table).finish();
}

}  // namespace

Json timeline_data(const RecordedRun& run, std::size_t runs) {
  Timeline timeline = run.timeline;
  timeline.thin(most_page_events / runs);

  Actors actors;
  std::vector<std::string> hosts;
  for (const Rank rank : timeline.ranks) {
    actors({rank});
    actors(Actor::nic_of(rank));
    hosts.push_back(run.scenario.topology->node_name(run.scenario.placement[rank].node));
  }
  Json data{{"ranks", timeline.ranks},
            {"hosts", hosts},
            {"from", timeline.window.from.count()},
            {"until", std::min(timeline.window.until, timeline.end).count()},
            {"extent", timeline.describe_extent(run.ranks())}};
  data["spans"] = spans_data(timeline, actors);
  data["stays"] = stays_data(timeline);
  data["deaths"] = deaths_data(run);
  add_calls_data(data, timeline, actors);
  add_flights_data(data, timeline, actors);
  add_path_data(data, timeline.critical_path, actors);
  data["actors"] = actors_data(actors);
  return data;
}

}  // namespace tryst
