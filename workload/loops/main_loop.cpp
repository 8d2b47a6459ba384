#include "workload/loops/main_loop.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "sim/random.hpp"

// Some call is made once in every step, or in one burst. Each call is tried as that anchor: it cuts
// the sequence into laps, which are compared by their hashes.
namespace tryst {
namespace {

using Positions = std::vector<std::size_t>;

constexpr std::size_t fewest_steps = 3;

double quantile_of(std::vector<double> values, double fraction) {
  const auto nth =
      values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size()));
  std::ranges::nth_element(values, nth);
  return *nth;
}

double capped_sum(const std::vector<double>& values, double cap) {
  return std::accumulate(values.begin(), values.end(), 0.0,
                         [&](double sum, double value) { return sum + std::min(value, cap); });
}

/// A rank's calls as words, with sums that describe any stretch of them at once.
class CallSequence {
 public:
  CallSequence(std::span<const LoopCall> calls, bool tells_peers) {
    for (const LoopCall& call : calls) {
      const std::uint64_t peer = tells_peers ? static_cast<std::uint32_t>(call.peer) : 0;
      words_.push_back(mix_bits((peer << 32 | call.place) + 1));
      hashes_.push_back(hashes_.back() + words_.back());
      seconds_.push_back(seconds_.back() + call.compute.seconds());
    }
  }

  const std::vector<std::uint64_t>& words() const { return words_; }
  /// It leaves out the order, which may follow that in which messages arrive.
  std::uint64_t hash(std::size_t from, std::size_t to) const { return hashes_[to] - hashes_[from]; }
  /// Between the two calls.
  double compute(std::size_t from, std::size_t to) const {
    return seconds_[to + 1] - seconds_[from + 1];
  }
  double all_compute() const { return seconds_.back(); }

 private:
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> hashes_{0};
  std::vector<double> seconds_{0};
};

/// One way to cut the calls into laps.
struct Cutting {
  Positions anchors;
  /// One lap of each usual kind, as its first call and the next lap's; the commonest first.
  std::vector<std::pair<std::size_t, std::size_t>> kinds;
  /// How much of the run the laps hold, from 0 to about 1.
  double coverage = 0;
  /// How many laps are of the commonest kind.
  std::int64_t alike = 0;
  /// Few laps have far less compute than the others.
  bool is_even = false;

  double likeness() const {
    return static_cast<double>(alike) / static_cast<double>(anchors.size() - 1);
  }
  bool is_regular() const { return is_even && likeness() >= 0.78; }
};

/// Drops what is not of the loop: laps at either end that are like no other, and the lesser side
/// of one that holds much of the run, as set-up does after a warm-up.
void trim_anchors(const CallSequence& calls, Positions& anchors) {
  std::unordered_map<std::uint64_t, int> laps;
  const auto kind = [&](std::size_t lap) { return calls.hash(anchors[lap], anchors[lap + 1]); };
  for (std::size_t lap = 0; lap + 1 < anchors.size(); ++lap) ++laps[kind(lap)];
  if (2 * laps.size() > anchors.size()) return;

  std::size_t first = 0;
  std::size_t last = anchors.size() - 1;
  const double large = calls.compute(anchors.front(), anchors.back()) / 3;
  for (std::size_t lap = 0; lap < last && anchors.size() > 10; ++lap) {
    if (laps[kind(lap)] > 1 || calls.compute(anchors[lap], anchors[lap + 1]) <= large) continue;
    if (lap - first < last - lap) {
      first = lap + 1;
    } else {
      last = lap;
    }
  }
  while (first < last && laps[kind(first)] == 1) ++first;
  while (first < last && laps[kind(last - 1)] == 1) --last;
  anchors.resize(last + 1);
  anchors.erase(anchors.begin(), anchors.begin() + static_cast<std::ptrdiff_t>(first));
}

void sort_into_kinds(const CallSequence& calls, Cutting& cutting) {
  constexpr std::size_t most_kinds = 16;
  const Positions& anchors = cutting.anchors;
  // By hash: how many laps, negated, and the first.
  std::unordered_map<std::uint64_t, std::pair<std::int64_t, std::size_t>> kinds;
  for (std::size_t lap = 0; lap + 1 < anchors.size(); ++lap) {
    --kinds.try_emplace(calls.hash(anchors[lap], anchors[lap + 1]), 0, lap).first->second.first;
  }
  std::vector<std::pair<std::int64_t, std::size_t>> ranked;
  ranked.reserve(kinds.size());
  for (const auto& [hash, kind] : kinds) ranked.push_back(kind);
  std::ranges::sort(ranked);
  cutting.alike = -ranked.front().first;
  const auto length = [&](std::size_t lap) { return anchors[lap + 1] - anchors[lap]; };
  for (const auto& [count, lap] : ranked) {
    if (cutting.kinds.size() == most_kinds) break;
    if (count == -1 && length(lap) > 2 * length(ranked.front().second)) continue;
    cutting.kinds.emplace_back(anchors[lap], anchors[lap + 1]);
  }
}

std::optional<Cutting> cut_at(const CallSequence& calls, Positions anchors) {
  if (anchors.size() >= fewest_steps) trim_anchors(calls, anchors);
  if (anchors.size() < fewest_steps) return std::nullopt;
  std::vector<double> computes;
  std::vector<double> lengths;
  for (std::size_t lap = 0; lap + 1 < anchors.size(); ++lap) {
    computes.push_back(calls.compute(anchors[lap], anchors[lap + 1]));
    lengths.push_back(static_cast<double>(anchors[lap + 1] - anchors[lap]));
  }
  const auto laps = static_cast<double>(computes.size());
  const auto share = [&](const std::vector<double>& values, double all) {
    return all > 0 ? capped_sum(values, 8 * quantile_of(values, 0.49)) / all * (laps + 1) / laps
                   : 1;
  };
  Cutting cutting{std::move(anchors)};
  cutting.coverage = std::sqrt((share(computes, calls.all_compute()) + 0.01) *
                               share(lengths, static_cast<double>(calls.words().size())));
  cutting.is_even =
      5 * laps * quantile_of(computes, 0.25) >= capped_sum(computes, quantile_of(computes, 0.9));
  sort_into_kinds(calls, cutting);
  return cutting;
}

/// The first of each burst of a call, where `is_apart` tells whether two are in different bursts.
Positions bursts_of(const Positions& all, auto is_apart) {
  Positions firsts{all.front()};
  for (std::size_t i = 1; i < all.size(); ++i) {
    if (is_apart(all[i - 1], all[i])) firsts.push_back(all[i]);
  }
  return firsts;
}

/// Each time that the call is made, and its bursts as far as the distances or the compute show any.
std::vector<Positions> anchors_among(const CallSequence& calls, const Positions& all) {
  std::vector<Positions> choices{all};
  std::map<std::size_t, int> distances;
  std::vector<double> computes;
  for (std::size_t i = 1; i < all.size(); ++i) {
    ++distances[all[i] - all[i - 1]];
    computes.push_back(calls.compute(all[i - 1], all[i]));
  }
  std::size_t shorter = distances.begin()->first;
  for (const auto& entry : distances) {
    const std::size_t distance = entry.first;
    if (2 * distance >= 3 * std::exchange(shorter, distance) && choices.size() < 4) {
      choices.push_back(bursts_of(all, [&](auto from, auto to) { return to - from >= distance; }));
    }
  }
  const double mean =
      capped_sum(computes, quantile_of(computes, 0.98)) / static_cast<double>(computes.size());
  if (3 * quantile_of(computes, 0.25) < mean) {
    choices.push_back(
        bursts_of(all, [&](auto from, auto to) { return calls.compute(from, to) > mean / 2; }));
  }
  return choices;
}

std::vector<Cutting> cuttings_of(const CallSequence& calls) {
  constexpr int most_of_one_count = 4;
  std::unordered_map<std::uint64_t, Positions> by_word;
  for (std::size_t i = 0; i < calls.words().size(); ++i) by_word[calls.words()[i]].push_back(i);
  std::vector<Positions> repeated;
  for (auto& [word, all] : by_word) {
    if (all.size() >= fewest_steps) repeated.push_back(std::move(all));
  }
  std::ranges::sort(repeated);

  std::vector<Cutting> cuttings;
  std::map<std::size_t, int> tried;
  for (const Positions& all : repeated) {
    if (++tried[all.size()] > most_of_one_count) continue;
    for (Positions& anchors : anchors_among(calls, all)) {
      if (auto cutting = cut_at(calls, std::move(anchors))) cuttings.push_back(std::move(*cutting));
    }
  }
  return cuttings;
}

std::optional<Cutting> best_cutting(const CallSequence& calls) {
  std::vector<Cutting> cuttings = cuttings_of(calls);
  if (cuttings.empty()) return std::nullopt;
  const double enough = 0.6 * std::ranges::max_element(cuttings, {}, &Cutting::coverage)->coverage;
  return std::move(*std::ranges::max_element(cuttings, {}, [&](const Cutting& cutting) {
    const bool is_regular = cutting.is_regular();
    return std::tuple(cutting.coverage >= enough, is_regular, cutting.is_even,
                      is_regular ? cutting.alike : 0, cutting.likeness(), cutting.anchors.size());
  }));
}

/// The loop starts before its first anchor and ends after its last, as far as the calls there are
/// those of a lap.
MainLoop loop_around(const CallSequence& calls, const Cutting& cutting) {
  const auto word = [&](std::size_t at) { return calls.words().begin() + at; };
  const auto back = [&](std::size_t at) { return std::make_reverse_iterator(word(at)); };
  const Positions& anchors = cutting.anchors;
  std::size_t before = 0;
  std::size_t after = 1;
  std::size_t usual_after = 0;
  for (const auto& [from, to] : cutting.kinds) {
    const std::size_t head =
        std::mismatch(back(to), back(from + 1), back(anchors.front()), back(0)).first - back(to);
    const std::size_t tail =
        std::mismatch(word(from), word(to), word(anchors.back()), calls.words().end()).first -
        word(from);
    if (usual_after == 0) usual_after = std::min(tail, to - from - head);
    before = std::max(before, head);
    after = std::max(after, tail);
  }

  MainLoop loop{{anchors.front() - before}, anchors.back() + after};
  for (std::size_t lap = 0; lap + 1 < anchors.size(); ++lap) {
    loop.steps.push_back(before == 0 ? anchors[lap + 1]
                                     : std::min(anchors[lap] + usual_after, anchors[lap + 1]));
  }
  return loop;
}

}  // namespace

std::optional<MainLoop> find_main_loop(std::span<const LoopCall> calls) {
  const CallSequence with_peers(calls, true);
  const std::optional<Cutting> fine = best_cutting(with_peers);
  if (fine && fine->is_regular() && fine->coverage > 0.8) return loop_around(with_peers, *fine);

  // The peers may change from step to step.
  const CallSequence places(calls, false);
  const std::optional<Cutting> coarse = best_cutting(places);
  if (coarse && (!fine || coarse->coverage > 1.25 * fine->coverage ||
                 (coarse->is_regular() && !fine->is_regular()))) {
    return loop_around(places, *coarse);
  }
  return fine ? std::optional(loop_around(with_peers, *fine)) : std::nullopt;
}

}  // namespace tryst
