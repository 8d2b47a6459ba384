#include "validate/parting.hpp"

#include <algorithm>

namespace tryst {
namespace {

std::optional<Parting> parting_of_rank(Rank rank, const std::vector<Return>& real,
                                       const std::vector<Return>& simulated, Time whole_error) {
  const auto agree = [&](const Return& a, const Return& b) {
    const Time apart = std::max(a.time, b.time) - std::min(a.time, b.time);
    return a.line == b.line && apart <= std::max(a.time / 10, whole_error / 4);
  };
  const auto [measured, predicted] = std::ranges::mismatch(real, simulated, agree);
  if (measured == real.end() || predicted == simulated.end()) return std::nullopt;
  return Parting{.rank = rank,
                 .operation = measured - real.begin() + 1,
                 .line = measured->line,
                 .measured = measured->time,
                 .predicted = predicted->time,
                 .took_other_course = measured->line != predicted->line};
}

Time moment_of(const Parting& parting) { return std::min(parting.measured, parting.predicted); }

}  // namespace

std::optional<Parting> first_parting(const CaseResult& real, const CaseResult& simulated,
                                     Time whole_error) {
  std::optional<Parting> first;
  for (Rank rank = 0; rank < std::min(std::ssize(real.returns), std::ssize(simulated.returns));
       ++rank) {
    const auto parting =
        parting_of_rank(rank, real.returns[rank], simulated.returns[rank], whole_error);
    if (parting && (!first || moment_of(*parting) < moment_of(*first))) first = parting;
  }
  return first;
}

}  // namespace tryst
