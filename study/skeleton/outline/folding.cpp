#include "study/skeleton/outline/folding.hpp"

#include <cmath>

namespace tryst::skeleton {
namespace {

constexpr std::size_t longest_body = 512;

struct Repeat {
  std::size_t length = 1;
  std::size_t passes = 1;

  std::size_t calls() const { return length * passes; }
};

std::size_t passes_at_start(std::span<const Statement> calls, std::size_t length) {
  std::size_t same = length;
  while (same < calls.size() && calls[same].token == calls[same - length].token &&
         calls[same].guard == calls[same - length].guard) {
    ++same;
  }
  return same / length;
}

/// One pass, with the mean sizes of all.
Outline body_of(std::span<const Statement> calls, const Repeat& repeat) {
  Outline body(calls.begin(), calls.begin() + repeat.length);
  for (std::size_t i = repeat.length; i < repeat.calls(); ++i) {
    body[i % repeat.length].bytes += calls[i].bytes;
  }
  for (Statement& call : body) call.bytes /= static_cast<double>(repeat.passes);
  return body;
}

/// The levels of a multigrid make the same calls, and one size would not do for them all.
bool has_like_sizes(std::span<const Statement> calls, const Repeat& repeat) {
  constexpr double tolerance = 0.2;
  constexpr double small_size = 256;
  const Outline body = body_of(calls, repeat);
  double allowed = 0;
  for (std::size_t i = 0; i < repeat.calls(); ++i) {
    allowed += tolerance * (calls[i].bytes + small_size) -
               std::abs(calls[i].bytes - body[i % repeat.length].bytes);
  }
  return allowed >= 0;
}

Repeat best_repeat_at_start(std::span<const Statement> calls) {
  constexpr std::size_t fewest_passes = 3;
  constexpr std::size_t most_passes_written_out = 16;
  Repeat best;
  Repeat of_any_sizes;
  for (std::size_t length = 1; length <= std::min(longest_body, calls.size() / fewest_passes);
       ++length) {
    const Repeat repeat{length, passes_at_start(calls, length)};
    if (repeat.passes < fewest_passes || repeat.calls() <= best.calls()) continue;
    if (has_like_sizes(calls, repeat)) {
      best = repeat;
    } else if (repeat.passes > most_passes_written_out && repeat.calls() > of_any_sizes.calls()) {
      of_any_sizes = repeat;
    }
  }
  return best.passes > 1 ? best : of_any_sizes;
}

}  // namespace

void add_folded(Outline& outline, std::span<const Statement> calls) {
  while (!calls.empty()) {
    const Repeat repeat = best_repeat_at_start(calls);
    if (repeat.passes == 1) {
      outline.push_back(calls.front());
    } else {
      outline.push_back({.type = Statement::Type::begin_loop,
                         .passes = static_cast<std::int64_t>(repeat.passes)});
      add_folded(outline, body_of(calls, repeat));
      outline.push_back({.type = Statement::Type::end_loop});
    }
    calls = calls.subspan(repeat.calls());
  }
}

}  // namespace tryst::skeleton
