#include "report/pictures/sequence.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include <fmt/format.h>

#include "report/run/explanation.hpp"

namespace tryst {
namespace {

using EventKind = Sequence::Event::Kind;

/// A window that the user has closed at both ends is taken to be what they want to see.
constexpr std::size_t most_events_by_default = 150;
constexpr std::size_t most_events_in_window = 2000;

std::string flight_label(const Timeline::Flight& flight) {
  std::string text(flight.packet);
  if (flight.is_data || flight.carried > 0_B) text += " " + to_string(flight.carried);
  if (flight.from.kind == Processor::Kind::nic) return text + " by NIC";
  return flight.from.is_main() ? text : text + " by thread";
}

class SequenceBuilder {
 public:
  explicit SequenceBuilder(const RecordedRun& run)
      : timeline_(run.timeline), chart_{.run = &run, .ranks = timeline_.ranks} {
    if (!timeline_.ranks_are_chosen && chart_.ranks.size() > Sequence::most_ranks) {
      chart_.ranks.resize(Sequence::most_ranks);
    }
    chart_.spans.resize(chart_.ranks.size());
    chart_.window = {timeline_.window.from, std::min(timeline_.window.until, timeline_.end)};
  }

  Sequence build() && {
    add_calls();
    add_flights();
    add_waits();
    add_finishes();
    put_in_order();
    cut();
    add_stuck_calls();
    describe_omission();
    return std::move(chart_);
  }

 private:
  struct Entry {
    Sequence::Event event;
    /// Among the events of its column at its time.
    std::uint64_t order = 0;
  };

  static constexpr std::uint64_t last_in_moment = ~std::uint64_t{0};

  std::optional<std::size_t> column_of(Rank rank) const {
    const auto found = std::ranges::lower_bound(chart_.ranks, rank);
    if (found == chart_.ranks.end() || *found != rank) return std::nullopt;
    return found - chart_.ranks.begin();
  }

  void add(Sequence::Event event, std::uint64_t order) {
    if (!chart_.window.overlaps(event.time, event.time)) return;
    entries_.push_back({std::move(event), order});
  }

  void add_calls() {
    for (const Timeline::Call& call : timeline_.calls) {
      const auto column = column_of(call.actor.rank);
      if (!column) continue;
      const std::string who = call.actor.is_main() ? "" : name_of(call.actor) + ": ";
      add({call.start, EventKind::call, *column, who + timeline_.call_texts[call.text]},
          call.order);
    }
  }

  void add_flights() {
    for (const Timeline::Flight& flight : timeline_.flights) {
      const auto from = column_of(flight.from.rank);
      const auto to = column_of(flight.to.rank);
      const std::string label = flight_label(flight);
      if (from && to && from != to) {
        add({flight.start, EventKind::arrow, *from, label, &flight, *to}, flight.order);
      } else if (from) {
        add({flight.start, EventKind::stub, *from, fmt::format("{} to {}", label, flight.to.rank),
             &flight},
            flight.order);
      } else if (to) {
        add({flight.arrival, EventKind::stub, *to,
             fmt::format("{} from {}", label, flight.from.rank), &flight},
            0);
      }
    }
  }

  /// Reading a packet does not end a wait: one goes on until its reason changes or its call ends.
  void add_waits() {
    struct Wait {
      Timeline::Span first;
      Time length;
    };
    std::vector<std::vector<Wait>> waits(chart_.ranks.size());
    std::vector<std::vector<Time>> call_starts(chart_.ranks.size());
    for (const Timeline::Call& call : timeline_.calls) {
      const auto column = column_of(call.actor.rank);
      if (column && call.actor.is_main()) call_starts[*column].push_back(call.start);
    }
    for (const Timeline::Span& span : timeline_.spans) {
      const auto column = column_of(span.actor.rank);
      if (!column || !span.actor.is_main()) continue;
      chart_.spans[*column].push_back(span);
      if (!is_waiting(span.reason)) continue;
      const auto call_at = [&](Time t) {
        return std::ranges::upper_bound(call_starts[*column], t);
      };
      std::vector<Wait>& list = waits[*column];
      if (list.empty() || list.back().first.reason != span.reason ||
          call_at(list.back().first.start) != call_at(span.start)) {
        list.push_back({span, Time()});
      }
      list.back().length += span.end - span.start;
    }
    for (std::size_t column = 0; column < waits.size(); ++column) {
      for (const auto& [first, length] : waits[column]) {
        add({first.start, EventKind::wait, column,
             label_of(first.reason) + " " + to_string(length)},
            last_in_moment);
      }
    }
  }

  void add_finishes() {
    std::vector<const Timeline::Call*> last_calls(chart_.ranks.size());
    for (const Timeline::Call& call : timeline_.calls) {
      const auto column = column_of(call.actor.rank);
      if (column && call.actor.is_main()) last_calls[*column] = &call;
    }
    const std::optional<RunResult>& result = chart_.run->result;
    for (std::size_t column = 0; column < last_calls.size(); ++column) {
      const Timeline::Call* last = last_calls[column];
      // In a region, a rank's time is a sum of visits and no moment.
      if (result && !result->job.region) {
        const Rank rank = chart_.ranks[column];
        const bool has_died = std::ranges::count(result->job.deaths, rank, &Death::rank) > 0;
        add({result->job.ranks[rank].finish, EventKind::finish, column, has_died ? "died" : "done"},
            last_in_moment);
      } else if (last && !last->is_stuck && chart_.window.until == timeline_.end) {
        add({last->end, EventKind::finish, column, "done"}, last_in_moment);
      }
    }
  }

  /// Within a moment the ranks take turns, so that those in step can share a line.
  void put_in_order() {
    std::ranges::stable_sort(entries_, {}, [](const Entry& e) {
      return std::tuple(e.event.time, e.event.column, e.order, e.event.kind != EventKind::arrow);
    });
    std::map<std::pair<Time, std::size_t>, std::uint64_t> turns;
    for (Entry& entry : entries_) {
      if (entry.order == last_in_moment) continue;
      entry.order = turns[{entry.event.time, entry.event.column}]++;
    }
    std::ranges::stable_sort(entries_, {}, [](const Entry& e) {
      return std::tuple(e.event.time, e.order, e.event.kind == EventKind::arrow);
    });
    for (Entry& entry : entries_) chart_.events.push_back(std::move(entry.event));
  }

  void cut() {
    const bool is_closed = timeline_.window.until != Time::max() && !timeline_.is_thinned;
    const std::size_t most = is_closed ? most_events_in_window : most_events_by_default;
    if (chart_.events.size() <= most) return;
    is_cut_ = true;
    chart_.events.resize(most);
    chart_.window.until = chart_.events.back().time;
  }

  void add_stuck_calls() {
    if (is_cut_ || chart_.window.until < timeline_.end) return;
    for (const Timeline::Call& call : timeline_.calls) {
      const auto column = column_of(call.actor.rank);
      if (!column || !call.is_stuck) continue;
      const std::string& text = timeline_.call_texts[call.text];
      chart_.events.push_back(
          {timeline_.end, EventKind::stuck, *column, "stuck in " + text.substr(0, text.find('('))});
    }
    const auto stuck = std::ranges::find(chart_.events, EventKind::stuck, &Sequence::Event::kind);
    std::ranges::stable_sort(stuck, chart_.events.end(), {}, &Sequence::Event::column);
  }

  void describe_omission() {
    const Timeline shown{.ranks = chart_.ranks, .window = chart_.window, .end = timeline_.end};
    std::string extent = shown.describe_extent(chart_.run->ranks());
    if (is_cut_) {
      extent = fmt::format("the first {} events{}{}", chart_.events.size(),
                           extent.empty() ? "" : ": ", extent);
    }
    if (extent.empty()) return;
    chart_.omission = fmt::format("Shows {}. Choose with --show-ranks and --window.", extent);
  }

  const Timeline& timeline_;
  Sequence chart_;
  std::vector<Entry> entries_;
  bool is_cut_ = false;
};

}  // namespace

Sequence sequence_of(const RecordedRun& run) { return SequenceBuilder(run).build(); }

}  // namespace tryst
