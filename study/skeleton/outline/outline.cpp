#include "study/skeleton/outline/outline.hpp"

#include <algorithm>
#include <map>

#include "study/skeleton/outline/alignment.hpp"
#include "study/skeleton/outline/folding.hpp"
#include "study/skeleton/outline/sampling.hpp"
#include "study/skeleton/outline/steps.hpp"

namespace tryst::skeleton {
namespace {

using Steps = std::vector<std::int64_t>;

/// `steps` is in order, and not empty.
When rule_of(const Steps& steps, std::int64_t total) {
  const std::int64_t first = steps.front();
  if (steps.size() == 1 && first == 1) return {When::Kind::first};
  if (steps.size() == 1 && first == total) return {When::Kind::last};
  const std::int64_t period =
      steps.size() > 1 ? steps[1] - first : (2 * first > total ? first : total);
  Steps periodic;
  for (std::int64_t step = first; step <= total; step += period) periodic.push_back(step);
  if (periodic == steps && first <= period + 1) return {When::Kind::periodic, period, {first}};
  return {When::Kind::listed, total, steps};
}

/// Describes the fewer of the steps and the others, so that two branches get opposite rules.
When when_of(Steps steps, std::int64_t total) {
  std::ranges::sort(steps);
  Steps others;
  for (std::int64_t step = 1; step <= total; ++step) {
    if (!std::ranges::binary_search(steps, step)) others.push_back(step);
  }
  if (others.empty()) return {};
  const bool is_negated =
      others.size() < steps.size() || (others.size() == steps.size() && others > steps);
  When when = rule_of(is_negated ? others : steps, total);
  when.is_negated = is_negated;
  return when;
}

/// An exchange that was seen once may recur in a longer run, but profiling is switched on just
/// once.
When when_switched(const Steps& steps, std::int64_t total) {
  const std::int64_t step = steps.front();
  if (steps.size() > 1 || step == 1 || step == total) return when_of(steps, total);
  return {When::Kind::once, 0, {2 * step > total ? step - total : step}};
}

using Items = std::span<const Item>;
using Calls = std::vector<std::pair<Token, Guard>>;

Calls calls_in(Items items) {
  Calls calls;
  for (const Item& item : items) calls.emplace_back(item.token, item.guard);
  return calls;
}

/// Steps with the same calls. `items` are those of the last of them.
struct StepGroup {
  Items items;
  Steps steps;
};

/// The commonest first.
std::vector<StepGroup> group_steps(Items items, const Cuts& cuts) {
  std::map<Calls, StepGroup> by_calls;
  for (std::size_t step = 1; step < cuts.size(); ++step) {
    const Items own = items.subspan(cuts[step - 1], cuts[step] - cuts[step - 1]);
    StepGroup& group = by_calls[calls_in(own)];
    group.items = own;
    group.steps.push_back(static_cast<std::int64_t>(step));
  }
  std::vector<StepGroup> groups;
  groups.reserve(by_calls.size());
  for (auto& [calls, group] : by_calls) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(),
                           [](const StepGroup& group) { return group.steps.size(); });
  return groups;
}

/// A phrase, and the steps that have it.
using Phrase = StepGroup;

/// Merges steps into one body, phrase by phrase, so that an exchange is in a step whole or not at
/// all.
class StepMerger {
 public:
  StepMerger(Items items, const Cuts& quiet, const Shapes& shapes)
      : items_(items), quiet_(quiet), shapes_(shapes) {}

  void add(const StepGroup& group) {
    // Without sites, only its size tells one exchange from another.
    constexpr double size_weight = 3;
    Outline known;
    for (const Phrase& phrase : body_) known.push_back(Statement::of(as_one_item(phrase.items)));
    const std::vector<Items> phrases = phrases_in(group.items);
    std::vector<Item> wanted;
    wanted.reserve(phrases.size());
    for (const Items phrase : phrases) wanted.push_back(as_one_item(phrase));

    std::vector<Phrase> merged;
    std::vector<Phrase> added;
    std::size_t copied = 0;
    const auto copy_until = [&](std::size_t end) {
      while (copied < end) merged.push_back(std::move(body_[copied++]));
      merged.insert(merged.end(), added.begin(), added.end());
      added.clear();
    };
    for (const Move& move : align(known, wanted, nullptr, shapes_, size_weight)) {
      if (move.statement == Move::none) {
        added.push_back({phrases[move.item], group.steps});
        continue;
      }
      copy_until(move.statement);
      Steps& steps = merged.emplace_back(std::move(body_[copied++])).steps;
      steps.insert(steps.end(), group.steps.begin(), group.steps.end());
    }
    copy_until(body_.size());
    body_ = std::move(merged);
  }

  std::vector<Phrase> body() && { return std::move(body_); }

 private:
  std::vector<Items> phrases_in(Items step) const {
    std::vector<Items> phrases;
    const auto start = static_cast<std::size_t>(step.data() - items_.data());
    for (auto cut = std::ranges::lower_bound(quiet_, start); *cut < start + step.size(); ++cut) {
      phrases.push_back(items_.subspan(*cut, cut[1] - *cut));
    }
    return phrases;
  }

  Item as_one_item(Items phrase) {
    Item whole{.token = {numbers_.try_emplace(calls_in(phrase), numbers_.size()).first->second}};
    for (const Item& item : phrase) whole.bytes += item.bytes;
    return whole;
  }

  Items items_;
  const Cuts& quiet_;
  const Shapes& shapes_;
  std::map<Calls, ShapeId> numbers_;
  std::vector<Phrase> body_;
};

/// What starts some steps, and also follows the last, is really the end of the steps before. If the
/// last step breaks its rhythm, as a final report does, that one stays outside the loop.
void move_starts_to_ends(std::vector<Phrase>& body, Items& after, std::int64_t steps) {
  Items rest = after;
  bool takes_from_after = true;
  for (std::size_t moved = 0; moved < body.size(); ++moved) {
    Phrase& phrase = body.front();
    const std::size_t length = phrase.items.size();
    if (std::ranges::min(phrase.steps) == 1 || length > rest.size() ||
        calls_in(rest.first(length)) != calls_in(phrase.items)) {
      return;
    }
    rest = rest.subspan(length);
    for (std::int64_t& step : phrase.steps) --step;
    phrase.steps.push_back(steps);
    takes_from_after &= when_of(phrase.steps, steps).kind != When::Kind::listed;
    if (takes_from_after) {
      after = rest;
    } else {
      phrase.steps.pop_back();
    }
    std::ranges::rotate(body, body.begin() + 1);
  }
}

void add_statements(Outline& calls, Items items, const When& when = {}) {
  for (const Item& item : items) calls.emplace_back(Statement::of(item)).when = when;
}

void add_steps(Outline& outline, std::span<const Statement> body, std::int64_t steps) {
  using enum Statement::Type;
  outline.push_back({.type = begin_steps, .passes = steps});
  while (!body.empty()) {
    const When& when = body.front().when;
    const auto end =
        std::ranges::find_if(body, [&](const Statement& call) { return call.when != when; });
    if (when != When()) outline.push_back({.type = begin_when, .when = when});
    add_folded(outline, {body.begin(), end});
    if (when != When()) outline.push_back({.type = end_when});
    body = {end, body.end()};
  }
  outline.push_back({.type = end_steps});
}

Outline outline_with(Items items, const Cuts& cuts, const Cuts& quiet, const Shapes& shapes) {
  const auto steps = std::ssize(cuts) - 1;
  StepMerger merger(items, quiet, shapes);
  for (const StepGroup& group : group_steps(items, cuts)) merger.add(group);
  std::vector<Phrase> phrases = std::move(merger).body();

  // What only the first step starts with is set-up, and what only the last ends with is the end.
  Outline before;
  add_statements(before, items.first(cuts.front()));
  for (; phrases.size() > 1 && phrases.front().steps == Steps{1}; phrases.erase(phrases.begin())) {
    add_statements(before, phrases.front().items);
  }
  Items rest = items.subspan(cuts.back());
  for (; phrases.size() > 1 && phrases.back().steps == Steps{steps}; phrases.pop_back()) {
    rest = {phrases.back().items.begin(), rest.end()};
  }
  move_starts_to_ends(phrases, rest, steps);
  Outline body;
  for (const Phrase& phrase : phrases) {
    for (const Item& item : phrase.items) {
      const bool is_pcontrol = shapes[item.token.shape].kind == Shape::Kind::pcontrol;
      add_statements(
          body, {&item, 1},
          is_pcontrol ? when_switched(phrase.steps, steps) : when_of(phrase.steps, steps));
    }
  }
  Outline after;
  add_statements(after, rest);

  Outline outline;
  add_folded(outline, before);
  add_steps(outline, body, steps);
  add_folded(outline, after);
  return outline;
}

bool has_same_steps_in_all(const Outline& outline) {
  const std::vector<Sample>& samples =
      std::ranges::find(outline, Statement::Type::end_steps, &Statement::type)->samples;
  return std::ranges::count(samples, samples.back().runs, &Sample::runs) == std::ssize(samples);
}

}  // namespace

Outline outline_of(std::span<const Sequence> sequences, const Shapes& shapes) {
  const Sequence& largest = sequences.back();
  const Loops loops = find_loops(largest, shapes);
  const auto sampled = [&](const Cuts& cuts) {
    Outline outline;
    if (cuts.empty()) {
      Outline calls;
      add_statements(calls, largest.items);
      add_folded(outline, calls);
    } else {
      outline = outline_with(largest.items, cuts, loops.quiet, shapes);
    }
    add_samples(outline, sequences, shapes);
    return outline;
  };
  Outline outline = sampled(loops.main);
  if (loops.outer.empty() || has_same_steps_in_all(outline)) return outline;

  // A loop that grows with the ranks, such as a ring's, is more likely a part of each step.
  Outline outer = sampled(loops.outer);
  return has_same_steps_in_all(outer) && outer.size() <= 2 * outline.size() ? outer : outline;
}

}  // namespace tryst::skeleton
