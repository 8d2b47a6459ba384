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

/// Steps with the same calls.
struct StepGroup {
  /// Of the last of them.
  std::span<const Item> items;
  Steps steps;
};

/// The commonest first.
std::vector<StepGroup> group_steps(const Sequence& sequence, const Cuts& cuts) {
  std::map<std::vector<std::pair<Token, Guard>>, StepGroup> by_calls;
  for (std::size_t step = 1; step < cuts.size(); ++step) {
    const auto items =
        std::span(sequence.items).subspan(cuts[step - 1], cuts[step] - cuts[step - 1]);
    std::vector<std::pair<Token, Guard>> calls;
    for (const Item& item : items) calls.emplace_back(item.token, item.guard);
    StepGroup& group = by_calls[std::move(calls)];
    group.items = items;
    group.steps.push_back(static_cast<std::int64_t>(step));
  }
  std::vector<StepGroup> groups;
  groups.reserve(by_calls.size());
  for (auto& [calls, group] : by_calls) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(),
                           [](const StepGroup& group) { return group.steps.size(); });
  return groups;
}

/// Adds what `body` lacks of the group's calls. Until all groups are in, a call's `when` just lists
/// its steps.
void merge_steps(Outline& body, const StepGroup& group, const Shapes& shapes) {
  // Without sites, only its size tells one exchange from another.
  constexpr double size_weight = 3;
  Outline merged;
  Outline added;
  std::size_t copied = 0;
  const auto copy_until = [&](std::size_t end) {
    while (copied < end) merged.push_back(std::move(body[copied++]));
    merged.insert(merged.end(), added.begin(), added.end());
    added.clear();
  };
  for (const Move& move : align(body, group.items, nullptr, shapes, size_weight)) {
    if (move.statement == Move::none) {
      added.push_back(Statement::of(group.items[move.item]));
      added.back().when.steps = group.steps;
      continue;
    }
    copy_until(move.statement);
    Steps& steps = merged.emplace_back(std::move(body[copied++])).when.steps;
    steps.insert(steps.end(), group.steps.begin(), group.steps.end());
  }
  copy_until(body.size());
  body = std::move(merged);
}

Outline statements_of(std::span<const Item> items) {
  Outline calls;
  for (const Item& item : items) calls.push_back(Statement::of(item));
  return calls;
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

Outline outline_with(const Sequence& sequence, const Cuts& cuts, const Shapes& shapes) {
  const auto steps = std::ssize(cuts) - 1;
  Outline body;
  for (const StepGroup& group : group_steps(sequence, cuts)) merge_steps(body, group, shapes);
  for (Statement& call : body) call.when = when_of(call.when.steps, steps);

  // What only the first step starts with is set-up, and what only the last ends with is the end.
  const auto first = std::ranges::find_if(
      body, [](const Statement& call) { return call.when != When{When::Kind::first}; });
  auto last = body.end();
  while (last != first && last[-1].when == When{When::Kind::last}) --last;
  Outline before = statements_of(std::span(sequence.items).first(cuts.front()));
  before.insert(before.end(), body.begin(), first);
  Outline after = statements_of(std::span(sequence.items).subspan(cuts.back()));
  after.insert(after.begin(), last, body.end());

  Outline outline;
  add_folded(outline, before);
  add_steps(outline, {first, last}, steps);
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
  const auto sampled = [&](const Cuts& cuts) {
    Outline outline;
    if (cuts.empty()) {
      add_folded(outline, statements_of(largest.items));
    } else {
      outline = outline_with(largest, cuts, shapes);
    }
    add_samples(outline, sequences, shapes);
    return outline;
  };
  const Loops loops = find_loops(largest, shapes);
  Outline outline = sampled(loops.main);
  if (loops.outer.empty() || has_same_steps_in_all(outline)) return outline;

  // A loop that grows with the ranks, such as a ring's, is more likely a part of each step.
  Outline outer = sampled(loops.outer);
  return has_same_steps_in_all(outer) && outer.size() <= 2 * outline.size() ? outer : outline;
}

}  // namespace tryst::skeleton
