#include "traces/noise/interruptions.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include <fmt/format.h>

#include "traces/model/trace_builder.hpp"
#include "traces/noise/spikes.hpp"
#include "traces/noise/stretches.hpp"

namespace tryst::trace {
namespace {

struct RankSpike {
  Rank rank = 0;
  std::int64_t position = 0;
  Time usual;
  Time excess;
};

Time spread_of(const std::vector<Time>& times) {
  return quantile(times, 0.75) - quantile(times, 0.25);
}

/// The least that a stretch which lost its core can have needed. A loop that watches the clock
/// ends on time all the same, and shows by a wall time that is steadier than its CPU time.
Time least_needed(std::span<const Stretch> stretches, std::span<const Time> times) {
  std::vector<Time> wall;
  std::vector<Time> undisturbed;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    wall.push_back(stretches[i].compute);
    if (stretches[i].interrupted == Time()) undisturbed.push_back(times[i]);
  }
  if (wall.size() >= 4 && spread_of(wall) * 2 < spread_of({times.begin(), times.end()})) {
    return quantile(wall, 0.25);
  }
  return undisturbed.size() >= 4 ? quantile(undisturbed, 0.1) : Time();
}

/// Tells which spikes may be interruptions. What the kernel counts as a thread's own time hides
/// short ones, such as the handling of a packet, and the rare stalls of a virtual machine, which a
/// trace meets in proportion to its compute. A longer spike in that time is work.
class Doubt {
 public:
  explicit Doubt(const Trace& trace) : trace_(trace) {
    constexpr double stalled_share = 0.005;
    double compute_s = 0;
    for (const RankSurvey& rank : trace.ranks) compute_s += rank.compute_s;
    longest_stall_ = Time::from_seconds(std::clamp(stalled_share * compute_s, 1e-3, 10e-3));
  }

  /// Rank 0 often has chores of its own.
  Time longest_hidden(Rank rank) const { return rank == 0 ? 1_ms : longest_stall_; }

  bool covers(Rank rank, const Stretch& stretch, Time excess) const {
    const bool has_cpu_clock = trace_.ranks[rank].header.clock == "cpu";
    // Such a trace has paces, but for where a program in the simulator slept or watched its clock.
    if (has_cpu_clock && trace_.sites && stretch.pace == 0) return false;
    const bool is_cpu_time = has_cpu_clock || (stretch.pace != 0 && !stretch.has_slept);
    return !is_cpu_time || excess <= longest_hidden(rank);
  }

 private:
  const Trace& trace_;
  Time longest_stall_;
};

/// A stretch that the rank's own others cannot judge: the first of its kind, or one of a few.
struct Rare {
  Rank rank = 0;
  Stretch stretch;
  Time time;
};

/// Among many ranks at one occasion, the few that are far slower than the rest, unless they are
/// slower elsewhere too. There is only this one look, so they are cut no further than to the limit.
/// `totals_s` has each rank's compute.
std::vector<RankSpike> spikes_among(const Doubt& doubt, std::span<const Rare> ranks,
                                    std::span<const double> totals_s) {
  constexpr std::size_t fewest_ranks = 32;
  constexpr double ordinary_share = 0.95;
  if (ranks.size() < fewest_ranks) return {};
  const auto elsewhere = [&](const Rare& rare) {
    return Time::from_seconds(totals_s[rare.rank]) - rare.time;
  };
  std::vector<Time> times;
  std::vector<Time> rests;
  for (const Rare& rare : ranks) {
    times.push_back(rare.time);
    rests.push_back(elsewhere(rare));
  }
  const Band band = band_of(times);
  const Time usual_rest = quantile(rests, 0.5);
  if (usual_rest <= band.usual) return {};
  const Time limit = std::max(band.limit, quantile(times, ordinary_share));

  std::vector<RankSpike> spikes;
  for (const Rare& rare : ranks) {
    const Time own = limit.scaled(std::max(elsewhere(rare).seconds() / usual_rest.seconds(), 1.0));
    const Time excess = rare.time - own;
    if (rare.rank != 0 && excess > Time() && excess <= doubt.longest_hidden(rare.rank) &&
        doubt.covers(rare.rank, rare.stretch, excess)) {
      spikes.push_back({rare.rank, rare.stretch.position, own, excess});
    }
  }
  return spikes;
}

}  // namespace

Interruptions::Interruptions(const Trace& trace) : sharing_(trace), corrections_(trace.size()) {
  const double share = 1.0 / trace.size();
  const Doubt doubt(trace);
  std::map<Occasion, std::vector<RankSpike>> spikes;
  std::map<Occasion, std::vector<Rare>> rare;
  std::vector<double> totals_s(trace.size());
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    total_.recorded_s += share * trace.ranks[rank].compute_s;
    for_each_series(trace, rank, [&](const Series& series) {
      const std::vector<Stretch>& stretches = series.stretches;
      const std::vector<Time> times = settle(rank, stretches, share);
      for (std::size_t i = 0; i < times.size(); ++i) {
        totals_s[rank] += times[i].seconds();
        const std::int64_t count = series.first + static_cast<std::int64_t>(i);
        if (count == 0 || series.is_short()) {
          rare[{series.kind, count}].push_back({rank, stretches[i], times[i]});
        }
      }
      for (const auto& [i, usual] : find_spikes(times)) {
        const std::int64_t count = series.first + static_cast<std::int64_t>(i);
        // The first time round, a program fills its caches and touches its pages.
        if (count > 0 && doubt.covers(rank, stretches[i], times[i] - usual)) {
          spikes[{series.kind, count}].push_back(
              {rank, stretches[i].position, usual, times[i] - usual});
        }
      }
    });
  }

  for (const auto& [occasion, ranks] : rare) {
    std::ranges::copy(spikes_among(doubt, ranks, totals_s), std::back_inserter(spikes[occasion]));
  }
  for (const auto& [occasion, ranks] : spikes) {
    // What most ranks do at the same step is the program's doing.
    if (ranks.size() > 1 && 2 * std::ssize(ranks) > trace.size()) continue;
    for (const auto& [rank, position, usual, excess] : ranks) {
      corrections_[rank].emplace_back(position, usual);
      total_.removed_s += share * excess.seconds();
    }
  }
  for (auto& corrections : corrections_) std::ranges::sort(corrections);
}

std::vector<Time> Interruptions::settle(Rank rank, const std::vector<Stretch>& stretches,
                                        double share) {
  std::vector<Time> times;
  times.reserve(stretches.size());
  for (const Stretch& stretch : stretches) times.push_back(sharing_.own_time(rank, stretch));
  const bool has_lost_core = std::ranges::any_of(
      stretches, [](const Stretch& stretch) { return stretch.interrupted > Time(); });
  const Time least = has_lost_core ? least_needed(stretches, times) : Time();
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (stretches[i].interrupted > Time() && times[i] < least) {
      times[i] = std::min(least, stretches[i].compute);
      corrections_[rank].emplace_back(stretches[i].position, times[i]);
    }
    shared_s_ += share * sharing_.shared_part(rank, stretches[i]) * times[i].seconds();
    total_.removed_s += share * (stretches[i].compute - times[i]).seconds();
  }
  return times;
}

std::optional<std::string> Interruptions::warning(const std::string& trace) const {
  constexpr double least_noticed_s = 0.05;
  const double part = std::min(shared_s_ / (total_.recorded_s - total_.removed_s), 1.0);
  if (shared_s_ < least_noticed_s || part < 0.75 || sharing_.slowdown() < 1.05) return std::nullopt;
  return fmt::format(
      "{}: the ranks shared their cores with other hardware threads for {:.0f}% of their compute, "
      "so its times are uncertain. Run the program again when the computer is quieter.",
      trace, 100 * part);
}

void Interruptions::remove(Rank rank, std::int64_t position, Event& event) const {
  if (event.compute < Stretch::shortest_noticed) return;
  const auto& corrections = corrections_[rank];
  const auto found = std::ranges::lower_bound(corrections, std::pair(position, Time()));
  const bool is_corrected = found != corrections.end() && found->first == position;
  event.compute =
      is_corrected ? found->second : sharing_.own_time(rank, stretch_of(event, position));
  event.interrupted = {};
  event.has_slept = false;
  event.pace = 0;
}

bool has_real_clock(const Trace& trace) {
  const std::string& clock = trace.ranks.front().header.clock;
  return clock == "wall" || clock == "cpu";
}

Trace without_interruptions(Trace trace) {
  if (!has_real_clock(trace)) return trace;
  const Interruptions interruptions(trace);
  Header header = common_header(trace);
  header.clock = Header::settled_clock;
  TraceBuilder builder(trace.name, header, described_by(trace.sites));
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    RankReader reader(trace.ranks[rank].file);
    for (Event event; reader.next(event);) {
      interruptions.remove(rank, reader.position(), event);
      builder.add(rank, event);
    }
  }
  Trace copy = std::move(builder).finish();
  copy.remarks = trace.remarks;
  return copy;
}

}  // namespace tryst::trace
