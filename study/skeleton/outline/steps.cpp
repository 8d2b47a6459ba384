#include "study/skeleton/outline/steps.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>

#include "workload/loops/main_loop.hpp"

namespace tryst::skeleton {
namespace {

/// The places between items with no request or message under way. A program that always has some,
/// as a pipeline does, may be cut anywhere.
Cuts quiet_places(const std::vector<Item>& items, const Shapes& shapes) {
  Cuts places{0};
  std::uint64_t surplus = 0;
  int waits_due = 0;
  std::size_t longest_gap = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Shape& shape = shapes[items[i].token.shape];
    surplus += items[i].surplus;
    if (shape.kind == Shape::Kind::wait) --waits_due;
    if (shape.posts_request) waits_due = std::max(waits_due, items[i].token.lag + 1);
    longest_gap = std::max(longest_gap, i + 1 - places.back());
    if (surplus == 0 && waits_due == 0 && shape.kind != Shape::Kind::pause) places.push_back(i + 1);
  }
  if (places.back() < items.size()) places.push_back(items.size());
  if (2 * longest_gap <= items.size()) return places;
  places.clear();
  for (std::size_t place = 0; place <= items.size(); ++place) places.push_back(place);
  return places;
}

/// The items from each quiet place to the next, each as one call for the finder of the main loop.
struct Phrases {
  std::vector<LoopCall> calls;
  /// One more than the calls.
  Cuts starts;
};

Phrases phrases_of(const std::vector<Item>& items, const Shapes& shapes) {
  Phrases phrases{.starts = quiet_places(items, shapes)};
  std::map<std::vector<ShapeId>, std::uint32_t> places;
  std::map<std::vector<Token>, Rank> peers;
  for (std::size_t phrase = 0; phrase + 1 < phrases.starts.size(); ++phrase) {
    std::vector<ShapeId> place;
    std::vector<Token> tokens;
    double compute = 0;
    for (std::size_t i = phrases.starts[phrase]; i < phrases.starts[phrase + 1]; ++i) {
      place.push_back(items[i].token.shape);
      tokens.push_back(items[i].token);
      compute += items[i].work.mean + items[i].pass_compute;
    }
    phrases.calls.push_back({places.try_emplace(place, places.size()).first->second,
                             peers.try_emplace(tokens, peers.size()).first->second,
                             Time::from_seconds(compute)});
  }
  return phrases;
}

/// Positions among the phrases.
Cuts steps_among(const Phrases& phrases) {
  std::optional<MainLoop> loop = find_main_loop(phrases.calls);
  if (!loop) return {};
  loop->steps.push_back(loop->end);
  return std::move(loop->steps);
}

/// Leaves out each step that starts as the one before it does, as far as it does.
Phrases without_repeats(const Phrases& phrases, const Cuts& steps) {
  std::vector<bool> repeats(phrases.calls.size());
  const auto call = [&](std::size_t step) { return phrases.calls.begin() + steps[step]; };
  for (std::size_t step = 1; step + 1 < steps.size(); ++step) {
    const auto [before, own] =
        std::ranges::mismatch(call(step - 1), call(step), call(step), call(step + 1), {},
                              &LoopCall::peer, &LoopCall::peer);
    if (before == call(step)) std::fill_n(repeats.begin() + steps[step], own - call(step), true);
  }
  Phrases kept;
  for (std::size_t i = 0; i < repeats.size(); ++i) {
    if (repeats[i]) continue;
    kept.calls.push_back(phrases.calls[i]);
    kept.starts.push_back(phrases.starts[i]);
  }
  kept.starts.push_back(phrases.starts.back());
  return kept;
}

Cuts among_items(Cuts cuts, const Phrases& phrases) {
  for (std::size_t& cut : cuts) cut = phrases.starts[cut];
  return cuts;
}

}  // namespace

Loops find_loops(const Sequence& sequence, const Shapes& shapes) {
  const Phrases phrases = phrases_of(sequence.items, shapes);
  const Cuts main = steps_among(phrases);
  if (main.empty()) return {};
  const Phrases rest = without_repeats(phrases, main);
  return {phrases.starts, among_items(main, phrases), among_items(steps_among(rest), rest)};
}

}  // namespace tryst::skeleton
