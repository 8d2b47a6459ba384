#include "study/skeleton/outline/sampling.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "study/skeleton/outline/alignment.hpp"

namespace tryst::skeleton {
namespace {

/// The compute before a call, by the first place for compute on the way from the previous call.
using Approaches = std::map<std::int32_t, Sample>;

bool takes_compute(const Statement& statement) {
  using enum Statement::Type;
  return statement.type == begin_steps || statement.type == begin_loop ||
         statement.type == end_when;
}

/// A trace has only the time between two calls. Where a call is reached in several ways, it gets
/// what it always has, and the rest goes to the block that was left or entered on the way: the
/// rebuilding of a list after a rare exchange, or the set-up before the first step.
void share_out(const Approaches& approaches, std::size_t call, std::vector<Sample>& samples) {
  double usual = std::numeric_limits<double>::infinity();
  for (const auto& [via, sample] : approaches) {
    usual = std::min(usual, sample.work.mean / sample.runs);
    if (via == Move::none) break;
  }
  for (const auto& [via, sample] : approaches) {
    Work rest = sample.work;
    if (via != Move::none) {
      const double excess = rest.mean - usual * sample.runs;
      const double share = excess > 0 ? excess / rest.mean : 0;
      Work moved = rest * share;
      rest = rest * (1 - share);
      moved.root_extra += std::exchange(rest.root_extra, 0);
      samples[via].work += moved;
    }
    samples[call].work += rest;
  }
}

std::vector<Sample> samples_in(const Sequence& sequence, const Outline& outline,
                               const Shapes& shapes) {
  // Sizes change from trace to trace, so they only break ties.
  constexpr double size_weight = 0.02;
  std::vector<Sample> samples(outline.size());
  std::vector<Approaches> approaches(outline.size());
  // On a small grid, no rank shows the order of all the calls. One that is out of its place still
  // tells the size of the nearest like it.
  std::map<Token, std::vector<std::int32_t>> alike;
  for (std::int32_t i = 0; i < std::ssize(outline); ++i) {
    alike[as_seen_on(sequence.grid, outline[i].token, shapes)].push_back(i);
  }
  std::int32_t latest = 0;
  std::int32_t via = Move::none;
  Work work;
  for (const Move& move : align(outline, sequence.items, &sequence.grid, shapes, size_weight)) {
    if (move.item == Move::none) {
      ++samples[move.statement].runs;
      if (via == Move::none && takes_compute(outline[move.statement])) via = move.statement;
      continue;
    }
    const Item& item = sequence.items[move.item];
    work += item.work;
    if (move.statement == Move::none) {
      const auto like = alike.find(as_seen_on(sequence.grid, item.token, shapes));
      if (like == alike.end()) continue;
      const auto distance = [&](std::int32_t statement) { return std::abs(statement - latest); };
      samples[std::ranges::min(like->second, {}, distance)] += {1, item.bytes, item.pass_compute};
      continue;
    }
    latest = move.statement;
    samples[move.statement] += {1, item.bytes, item.pass_compute};
    approaches[move.statement][std::exchange(via, Move::none)] +=
        {.runs = 1, .work = std::exchange(work, {})};
  }
  for (std::size_t call = 0; call < outline.size(); ++call) {
    share_out(approaches[call], call, samples);
  }
  return samples;
}

}  // namespace

void add_samples(Outline& outline, std::span<const Sequence> sequences, const Shapes& shapes) {
  for (const Sequence& sequence : sequences) {
    const std::vector<Sample> samples = samples_in(sequence, outline, shapes);
    for (std::size_t i = 0; i < outline.size(); ++i) outline[i].samples.push_back(samples[i]);
  }
}

}  // namespace tryst::skeleton
