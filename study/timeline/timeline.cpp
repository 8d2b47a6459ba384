#include "study/timeline/timeline.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "mapping/node_list.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/program.hpp"

namespace tryst {
namespace {

/// Below this many, it is better to see less time than fewer ranks.
constexpr std::size_t fewest_ranks_kept = 16;

void drop_hidden_events(Timeline& timeline) {
  const auto is_hidden = [&](const auto& event, Rank rank) {
    return event.start > timeline.window.until || !timeline.shows(rank);
  };
  std::erase_if(timeline.spans, [&](const auto& e) { return is_hidden(e, e.actor.rank); });
  std::erase_if(timeline.calls, [&](const auto& e) { return is_hidden(e, e.actor.rank); });
  std::erase_if(timeline.stays, [&](const auto& e) { return is_hidden(e, e.rank); });
  std::erase_if(timeline.flights, [&](const auto& e) {
    return is_hidden(e, e.from.rank) && is_hidden(e, e.to.rank);
  });
}

Time start_of_nth_event(const Timeline& timeline, std::size_t n) {
  std::vector<Time> starts;
  const auto add = [&](const auto& events) {
    for (const auto& event : events) starts.push_back(event.start);
  };
  add(timeline.spans);
  add(timeline.calls);
  add(timeline.flights);
  add(timeline.stays);
  std::ranges::nth_element(starts, starts.begin() + static_cast<std::ptrdiff_t>(n));
  return starts[n];
}

}  // namespace

std::string name_of(const Actor& actor) {
  if (actor.kind == Processor::Kind::nic) return "NIC";
  if (actor.kind == Processor::Kind::gpu)
    return actor.thread == 0 ? "GPU" : fmt::format("GPU lane {}", actor.thread);
  if (actor.kind == Processor::Kind::progress_thread) return "progress thread";
  return actor.is_main() ? fmt::format("rank {}", actor.rank)
                         : fmt::format("thread {}", actor.thread);
}

bool Timeline::shows(Rank rank) const { return std::ranges::binary_search(ranks, rank); }

void Timeline::thin(std::size_t most_events) {
  if (size() <= most_events) return;
  is_thinned = true;
  while (size() > most_events && !ranks_are_chosen && ranks.size() > fewest_ranks_kept) {
    ranks.resize(std::max(fewest_ranks_kept, ranks.size() / 2));
    drop_hidden_events(*this);
  }
  if (size() <= most_events) return;
  // Leaves room for what has started by then and is yet to be recorded.
  window.until = start_of_nth_event(*this, most_events - most_events / 8) - 1_ps;
  drop_hidden_events(*this);
}

std::string Timeline::describe_extent(Rank ranks_in_run) const {
  std::string text;
  if (std::ssize(ranks) < ranks_in_run) {
    text = fmt::format("rank{} {} of {}", ranks.size() == 1 ? "" : "s", format_node_list(ranks),
                       with_commas(ranks_in_run));
  }
  if (window.from > Time() || window.until < end) {
    text +=
        fmt::format("{} from {} to {}", text.empty() ? "all ranks" : ",", to_string(window.from),
                    to_string(std::clamp(end, Time(), std::max(window.from, window.until))));
  }
  return text;
}

std::vector<Rank> parse_ranks(std::string_view text) {
  std::vector<Rank> ranks;
  for (const std::string_view item : split_words(text, ", ")) {
    const std::size_t dash = item.find('-');
    const auto first = to_integer(item.substr(0, dash));
    const auto last = dash == std::string_view::npos ? first : to_integer(item.substr(dash + 1));
    if (!first || !last || *last < *first) {
      throw InputError(fmt::format("\"{}\" is neither a rank nor a range such as 0-3", item));
    }
    if (*last >= Limits().ranks) throw InputError(fmt::format("there is no rank {}", *last));
    for (std::int64_t rank = *first; rank <= *last; ++rank)
      ranks.push_back(static_cast<Rank>(rank));
  }
  if (ranks.empty()) throw InputError("it names no rank");
  std::ranges::sort(ranks);
  ranks.erase(std::ranges::unique(ranks).begin(), ranks.end());
  return ranks;
}

TimeWindow parse_window(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) throw InputError("expected FROM..TO, as in 10us..2ms");
  const std::string_view from = trim(text.substr(0, dots));
  const std::string_view until = trim(text.substr(dots + 2));
  const TimeWindow window{from.empty() || from == "0" ? Time() : parse_time(from),
                          until.empty() ? Time::max() : parse_time(until)};
  if (window.until <= window.from) throw InputError("it must end after it starts");
  return window;
}

}  // namespace tryst
