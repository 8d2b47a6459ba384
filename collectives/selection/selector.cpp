#include "collectives/selection/selector.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "collectives/shapes/compose.hpp"

namespace tryst::coll {

namespace {

/// A trace may use any number of sizes, and memory must not grow with it.
constexpr std::size_t most_answers_kept = 1024;

Case case_of(CollectiveKind kind, const Task& task) {
  // Each rank of an alltoallv knows only its own sizes.
  if (kind == CollectiveKind::alltoallv) return {.ranks = task.ranks};
  const Bytes total = task.blocks().total();
  return {task.ranks, total / task.ranks, total, task.element * task.ranks};
}

/// As in the libraries, a call with no data returns at once, and a lone rank only copies.
std::optional<Schedule> trivial_schedule(CollectiveKind kind, const Task& task) {
  using enum CollectiveKind;
  if (kind == neighbor_alltoallv) return std::nullopt;
  if (task.ranks == 1) {
    if (kind == barrier || kind == bcast || kind == exscan) return Schedule();
    return copy(input, output, task.blocks().total());
  }
  if (kind == barrier || kind == alltoallv) return std::nullopt;
  if ((task.starts ? task.starts[task.ranks] : task.size) == 0_B) return Schedule();
  return std::nullopt;
}

/// The task with the options that `algorithm` takes: the call's, the rule's, or its own.
Task with_options(Task task, const Algorithm& algorithm, const Rule* rule) {
  if (rule != nullptr && task.radix == 0) task.radix = rule->radix;
  if (task.radix == 0 || !algorithm.takes_radix()) task.radix = algorithm.radix.standard;
  if (rule != nullptr && task.segment == 0_B) task.segment = rule->segment;
  if (task.segment == 0_B || !algorithm.takes_segment) task.segment = algorithm.standard_segment;
  return task;
}

}  // namespace

Selector::Selector(Table table) : table_(std::move(table)) {
  for (const Rule& rule : table_) {
    collectives_[static_cast<std::size_t>(rule.algorithm->kind)].rules.push_back(&rule);
  }
}

Schedule Selector::plan(CollectiveKind kind, const Algorithm* named, Task task) {
  if (std::optional<Schedule> trivial = trivial_schedule(kind, task)) return std::move(*trivial);
  const Decision& decision = decision_for(kind, named, task);
  task.radix = decision.radix;
  task.segment = decision.segment;
  return decision.tried.back()->generate(task);
}

Schedule Selector::plan_inner(CollectiveKind kind, Task task) {
  Context* whole = task.context->whole();
  const bool has_all_ranks = whole != nullptr && whole->communicator().size() == task.ranks;
  task.context = has_all_ranks ? &whole->of_parts() : &inner_context_;
  task.radix = 0;
  task.segment = 0_B;
  return plan(kind, nullptr, task);
}

const Selector::Decision& Selector::decision_for(CollectiveKind kind, const Algorithm* named,
                                                 const Task& task) {
  auto& [rules, records, answers] = collectives_[static_cast<std::size_t>(kind)];
  const Case call = case_of(kind, task);
  const Question question{task.context, named,        task.ranks, call.size,
                          call.total,   task.element, task.radix, task.segment};
  if (const auto known = answers.find(question); known != answers.end()) {
    return records[known->second].decision;
  }

  const Decision decision = decide(kind, named, call, task);
  auto record = std::ranges::find(records, decision, &Record::decision);
  if (record == records.end()) record = records.insert(record, {decision, call.size, call.size});
  record->smallest = std::min(record->smallest, call.size);
  record->largest = std::max(record->largest, call.size);
  if (answers.size() == most_answers_kept) answers.clear();
  answers.emplace(question, record - records.begin());
  return record->decision;
}

Selector::Decision Selector::decide(CollectiveKind kind, const Algorithm* named, const Case& call,
                                    const Task& task) const {
  Decision decision{.ranks = task.ranks,
                    .is_named = named != nullptr,
                    .is_inner = !task.context->has_communicator()};
  for (const Algorithm* next = named;;) {
    if (!next) {
      decision.rule = &first_rule(kind, call, task);
      next = decision.rule->algorithm;
    }
    decision.tried.push_back(next);
    const Task tuned = with_options(task, *next, decision.rule);
    if (next->applies_to(tuned)) {
      if (next->takes_radix()) check_radix(*next, tuned.radix);
      decision.radix = tuned.radix;
      decision.segment = tuned.segment;
      decision.ignores_radix = task.radix != 0 && !next->takes_radix();
      decision.ignores_segment = task.segment != 0_B && !next->takes_segment;
      return decision;
    }
    next = next->need.otherwise.empty() ? nullptr : &find_algorithm(kind, next->need.otherwise);
  }
}

const Rule& Selector::first_rule(CollectiveKind kind, const Case& call, const Task& task) const {
  for (const Rule* rule : collectives_[static_cast<std::size_t>(kind)].rules) {
    if (!rule->matches(call)) continue;
    // An algorithm that would hand the call back to the table is passed over.
    if (!rule->algorithm->need.otherwise.empty() || rule->algorithm->applies_to(task)) return *rule;
  }
  throw std::logic_error("a built-in selection table has a gap");
}

std::string Selector::reason_for(const Decision& decision) {
  std::vector<std::string> clauses;
  if (decision.is_inner) clauses.emplace_back("part of another collective");
  if (decision.is_named) {
    clauses.push_back(fmt::format("the call names {}", decision.tried.front()->name));
  }
  for (const Algorithm* algorithm : decision.tried) {
    if (decision.rule && algorithm == decision.rule->algorithm) {
      clauses.push_back(
          fmt::format("{} says \"{}\"", to_string(decision.rule->where), decision.rule->text));
    }
    if (algorithm == decision.tried.back()) break;
    clauses.push_back(fmt::format("{} needs {}", algorithm->name, algorithm->need.what));
  }
  if (decision.ignores_radix) clauses.emplace_back("k does not apply");
  if (decision.ignores_segment) clauses.emplace_back("segment does not apply");
  return fmt::format("{}", fmt::join(clauses, "; "));
}

std::vector<AlgorithmChoice> Selector::choices() const {
  std::vector<AlgorithmChoice> choices;
  for (const PerCollective& collective : collectives_) {
    for (const auto& [decision, smallest, largest] : collective.records) {
      const Algorithm& algorithm = *decision.tried.back();
      choices.push_back({.kind = algorithm.kind,
                         .ranks = decision.ranks,
                         .size = smallest,
                         .algorithm = std::string(algorithm.name),
                         .reason = reason_for(decision),
                         .is_fallback = decision.tried.size() > 1,
                         .largest_size = largest,
                         .radix = algorithm.takes_radix() ? decision.radix : 0,
                         .segment = decision.segment,
                         .is_inner = decision.is_inner,
                         .ignores_radix = decision.ignores_radix,
                         .ignores_segment = decision.ignores_segment});
    }
  }
  return choices;
}

}  // namespace tryst::coll
