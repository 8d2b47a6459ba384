#include "traces/goal/rank_graph.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "sim/error.hpp"

namespace tryst::goal {

Step& RankGraph::add_step(Labels::Key label, std::int64_t line) {
  if (label != no_label) {
    if (const auto earlier = labels_.step_of(label)) {
      throw InputError({file_, line},
                       fmt::format("the label {} is already used on line {}",
                                   labels_.name_of(label), graph_.steps[*earlier].line));
    }
    labels_.define(label, static_cast<std::uint32_t>(graph_.steps.size()));
  }
  Step& step = graph_.steps.emplace_back();
  step.line = static_cast<std::uint32_t>(line);
  return step;
}

PackedStages RankGraph::finish(Rank rank) {
  for (const Requirement& requirement : requirements_) {
    graph_.dependencies.push_back({resolve(requirement.before, rank, requirement.line),
                                   resolve(requirement.after, rank, requirement.line),
                                   requirement.on_start});
  }
  if (!std::ranges::is_sorted(graph_.dependencies, {}, &Dependency::after)) {
    std::ranges::stable_sort(graph_.dependencies, {}, &Dependency::after);
  }
  if (const auto cycle = find_cycle(graph_); !cycle.empty()) reject_cycle(cycle, rank);

  PackedStages packed = packer_.pack(graph_);
  labels_.next_rank(graph_.steps.size());
  graph_.steps.clear();
  graph_.dependencies.clear();
  requirements_.clear();
  return packed;
}

std::uint32_t RankGraph::resolve(Labels::Key label, Rank rank, std::int64_t line) {
  if (const auto step = labels_.step_of(label)) return *step;
  throw InputError({file_, line}, fmt::format("rank {} has no step with the label {}", rank,
                                              labels_.name_of(label)));
}

void RankGraph::reject_cycle(const std::vector<std::uint32_t>& cycle, Rank rank) {
  constexpr std::size_t most_shown = 12;
  std::map<std::uint32_t, Labels::Key> keys;
  Location closed_at{file_};
  for (const Requirement& requirement : requirements_) {
    const std::uint32_t after = *labels_.step_of(requirement.after);
    keys[after] = requirement.after;
    if (after == cycle.back() && labels_.step_of(requirement.before) == cycle.front()) {
      closed_at.line = requirement.line;
    }
  }
  std::string chain;
  for (std::size_t i = 0; i < std::min(cycle.size(), most_shown); ++i) {
    chain += labels_.name_of(keys[cycle[i]]) + " requires ";
  }
  if (cycle.size() > most_shown) chain += "... requires ";
  throw InputError(closed_at, fmt::format("the dependencies of rank {} form a cycle: {}{}", rank,
                                          chain, labels_.name_of(keys[cycle.front()])));
}

}  // namespace tryst::goal
