#include "report/pictures/perfetto.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include "report/formats/json.hpp"
#include "report/pictures/markup.hpp"
#include "report/run/explanation.hpp"

namespace tryst {
namespace {

/// Perfetto counts whole nanoseconds. Rounding both ends of every slice alike keeps them nested.
std::int64_t nanoseconds(Time time) { return (time.count() + 500) / 1000; }

/// The format's unit is the microsecond.
std::string in_microseconds(std::int64_t ns) {
  return fmt::format("{}.{:03}", ns / 1000, ns % 1000);
}

class TraceWriter {
 public:
  /// `prefix` tells a run's processes from those of another.
  void add(const RecordedRun& run, std::string_view prefix) {
    const Timeline& timeline = run.timeline;
    first_pid_ = next_pid_;
    next_pid_ += run.ranks() + 1;
    tracks_.clear();
    source_ = run.scenario.workload.source();

    for (const Rank rank : timeline.ranks) {
      name_process(
          rank, fmt::format("{}rank {} on {}", prefix, rank,
                            run.scenario.topology->node_name(run.scenario.placement[rank].node)));
    }
    add_calls(timeline);
    if (run.result) add_deaths(timeline, run.result->job.deaths);
    for (const Timeline::Span& span : timeline.spans) {
      slice(track_of(span.actor), is_waiting(span.reason) ? "wait" : "work", label_of(span.reason),
            nanoseconds(span.start), nanoseconds(span.end), place_at(span.line));
    }
    add_flights(timeline);
    add_queues(timeline);
    add_critical_path(timeline, prefix);
  }

  std::string finish() && {
    events_.resize(events_.size() - std::string_view(",\n").size());
    return fmt::format(
        "{{\"displayTimeUnit\":\"ns\",\"otherData\":{{\"program\":\"tryst\",\"format\":{}}},"
        "\"traceEvents\":[\n{}\n]}}\n",
        json_format, events_);
  }

 private:
  static constexpr Rank path_process = -1;

  struct Track {
    std::int64_t pid = 0;
    std::int64_t tid = 0;
  };

  template <class... Arguments>
  void event(fmt::format_string<Arguments...> fields, Arguments&&... arguments) {
    events_ += '{';
    fmt::format_to(std::back_inserter(events_), fields, std::forward<Arguments>(arguments)...);
    events_ += "},\n";
  }

  std::int64_t pid_of(Rank rank) const { return first_pid_ + rank + 1; }

  void name_process(Rank rank, std::string_view name) {
    event(R"("ph":"M","name":"process_name","pid":{},"args":{{"name":{}}})", pid_of(rank),
          json_string(name));
    event(R"("ph":"M","name":"process_sort_index","pid":{0},"args":{{"sort_index":{0}}})",
          pid_of(rank));
  }

  Track track_of(Rank rank, const std::string& name) {
    const auto [found, is_new] = tracks_.try_emplace({rank, name}, Track{pid_of(rank), next_tid_});
    if (is_new) {
      event(R"("ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":"{}"}})",
            pid_of(rank), next_tid_++, name);
    }
    return found->second;
  }
  Track track_of(const Actor& actor) { return track_of(actor.rank, name_of(actor)); }

  void slice(Track track, std::string_view category, std::string_view name, std::int64_t start,
             std::int64_t end, std::string_view arguments) {
    event(R"("ph":"X","cat":"{}","name":{},"pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}})",
          category, json_string(name), track.pid, track.tid, in_microseconds(start),
          in_microseconds(end - start), arguments);
  }

  std::string place_at(std::uint32_t line) const {
    if (!source_.sites) return fmt::format(R"("line":{})", line);
    const CallSite site = source_.site(line);
    return fmt::format(R"("line":{},"site":{})", site.line, json_string(to_string(site)));
  }

  void add_calls(const Timeline& timeline) {
    for (const Timeline::Call& call : timeline.calls) {
      slice(track_of(call.actor), "call",
            (call.is_stuck ? "stuck in " : "") + timeline.call_texts[call.text],
            nanoseconds(call.start), nanoseconds(call.end), place_at(call.line));
    }
  }

  void add_deaths(const Timeline& timeline, std::span<const Death> deaths) {
    for (const Death& death : deaths) {
      if (!timeline.shows(death.rank) || !timeline.window.overlaps(death.time, timeline.end))
        continue;
      slice(track_of({death.rank}), "failure", "dead", nanoseconds(death.time),
            nanoseconds(std::max(death.time, timeline.end)), "");
    }
  }

  /// A flow joins two slices. Each end gets one of a nanosecond, on its rank's track of packets;
  /// those of one moment stand in a row, since an arrow could not tell them apart otherwise.
  void add_flights(const Timeline& timeline) {
    struct End {
      Time time;
      bool is_arrival = false;
      std::size_t flight = 0;
    };
    std::vector<End> ends;
    for (std::size_t i = 0; i < timeline.flights.size(); ++i) {
      ends.push_back({timeline.flights[i].start, false, i});
      ends.push_back({timeline.flights[i].arrival, true, i});
    }
    std::ranges::stable_sort(ends, {}, &End::time);

    std::map<Rank, std::int64_t> free_from;
    std::vector<std::int64_t> departures(timeline.flights.size());
    for (const auto& [time, is_arrival, i] : ends) {
      const Timeline::Flight& flight = timeline.flights[i];
      const Rank here = is_arrival ? flight.to.rank : flight.from.rank;
      const Rank there = is_arrival ? flight.from.rank : flight.to.rank;
      if (!timeline.shows(here)) continue;
      const std::int64_t at = std::max({nanoseconds(time), free_from[here], departures[i]});
      free_from[here] = departures[i] = at + 1;

      const Track track = track_of(here, "packets");
      slice(track, "packet",
            fmt::format("{} {} {}", flight.packet, is_arrival ? "from" : "to", there), at, at + 1,
            arguments_of(flight));
      if (!timeline.shows(there)) continue;
      event(R"("ph":{},"cat":"packet","name":"{}","id":{},"pid":{},"tid":{},"ts":{})",
            is_arrival ? R"("f","bp":"e")" : R"("s")", flight.packet, next_flow_ + i, track.pid,
            track.tid, in_microseconds(at));
    }
    next_flow_ += timeline.flights.size();
  }

  std::string arguments_of(const Timeline::Flight& flight) const {
    return fmt::format(
        R"("protocol":"{}","carried":{},"message_bytes":{},"tag":{},{},"sent_by":"{}",)"
        R"("read_by":"{}","unread_ns":{},"contention_ns":{})",
        flight.protocol, flight.carried.count(), flight.bytes.count(), flight.tag,
        place_at(flight.line), name_of(flight.from), name_of(flight.to),
        nanoseconds(flight.end - flight.arrival), nanoseconds(flight.contention));
  }

  void add_queues(const Timeline& timeline) {
    std::map<std::pair<Rank, Timeline::Queue>, std::map<std::int64_t, int>> changes;
    for (const Timeline::Stay& stay : timeline.stays) {
      ++changes[{stay.rank, stay.queue}][nanoseconds(stay.start)];
      if (stay.end != Time::max()) --changes[{stay.rank, stay.queue}][nanoseconds(stay.end)];
    }
    for (const auto& [key, steps] : changes) {
      int depth = 0;
      for (const auto& [at, change] : steps) {
        event(R"("ph":"C","name":"{} queue","pid":{},"ts":{},"args":{{"depth":{}}})",
              key.second == Timeline::Queue::posted ? "posted" : "unexpected", pid_of(key.first),
              in_microseconds(at), depth += change);
      }
    }
  }

  void add_critical_path(const Timeline& timeline, std::string_view prefix) {
    const std::vector<Timeline::Point>& path = timeline.critical_path;
    if (path.empty()) return;
    name_process(path_process, fmt::format("{}critical path", prefix));
    for (std::size_t i = 1; i < path.size(); ++i) {
      const auto [from, to] = std::tie(path[i - 1], path[i]);
      if (to.time <= from.time || !timeline.window.overlaps(from.time, to.time)) continue;
      slice(track_of(path_process, "critical path"), "path",
            from.actor.rank == to.actor.rank
                ? fmt::format("on rank {}", to.actor.rank)
                : fmt::format("from rank {} to {}", from.actor.rank, to.actor.rank),
            nanoseconds(from.time), nanoseconds(to.time), "");
    }
  }

  SourceMap source_;
  std::string events_;
  std::map<std::pair<Rank, std::string>, Track> tracks_;
  std::int64_t first_pid_ = 0;
  std::int64_t next_pid_ = 1;
  /// Apart from every pid, since Perfetto takes a thread with its process's id for the main one.
  std::int64_t next_tid_ = 100'000'000;
  std::size_t next_flow_ = 1;
};

}  // namespace

std::string perfetto_trace(std::span<const RecordedRun> runs) {
  TraceWriter writer;
  writer.add(runs.front(), runs.size() > 1 ? "A: " : "");
  if (runs.size() > 1) writer.add(runs.back(), "B: ");
  return std::move(writer).finish();
}

}  // namespace tryst
