#include "validate/cases/timing.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace tryst {
namespace {

constexpr double mode_ratio = 1.4;
constexpr std::size_t least_rounds_in_mode = 3;

double ratio_between(Time a, Time b) { return std::max(a, b).seconds() / std::min(a, b).seconds(); }

/// The rounds that begin and end with the sentinel near `centre`.
std::set<int> rounds_near(const std::map<int, Time>& sentinels, Time centre) {
  const auto is_near = [&](int round) {
    return !sentinels.contains(round) || !are_different_modes(sentinels.at(round), centre);
  };
  std::set<int> rounds;
  for (const auto& [round, time] : sentinels) {
    if (is_near(round) && is_near(round + 1)) rounds.insert(round);
  }
  return rounds;
}

Mode largest_mode(const CaseResult& sentinel, const std::map<int, Time>& sentinels,
                  auto&& may_be_centre) {
  Mode mode;
  for (const auto& [round, centre] : sentinels) {
    if (!may_be_centre(centre)) continue;
    std::set<int> rounds = rounds_near(sentinels, centre);
    if (rounds.size() > mode.rounds.size()) mode.rounds = std::move(rounds);
  }
  mode.sentinel = timing_of(sentinel, mode.rounds).median;
  return mode;
}

}  // namespace

bool are_different_modes(Time a, Time b) { return ratio_between(a, b) > mode_ratio; }

Mode choose_mode(const CaseResult& sentinel, std::optional<Time> expected) {
  std::map<int, Time> sentinels;
  for (const Sample& sample : sentinel.samples) {
    sentinels.try_emplace(sample.round, timing_of(sentinel, {sample.round}).median);
  }
  Mode mode = largest_mode(sentinel, sentinels, [](Time) { return true; });
  Mode other = largest_mode(
      sentinel, sentinels, [&](Time centre) { return are_different_modes(centre, mode.sentinel); });
  if (other.rounds.size() < least_rounds_in_mode ||
      !are_different_modes(mode.sentinel, other.sentinel))
    return mode;

  if (expected &&
      ratio_between(other.sentinel, *expected) < ratio_between(mode.sentinel, *expected)) {
    std::swap(mode, other);
  }
  mode.other_sentinel = other.sentinel;
  return mode;
}

std::optional<std::string> describe(const Mode& mode) {
  if (!mode.other_sentinel) return std::nullopt;
  return fmt::format(
      "The computer ran at two speeds: an empty message took {} in the {} rounds that were used, "
      "and {} in others.",
      to_string(mode.sentinel / sentinel_messages), mode.rounds.size(),
      to_string(*mode.other_sentinel / sentinel_messages));
}

double Timing::noise() const {
  return (high - low).seconds() / 2 / std::max(median, 1_ns).seconds();
}

std::vector<double> picoseconds_of(const CaseResult& result, const std::set<int>& rounds) {
  const auto is_chosen = [&](const Sample& sample) { return rounds.contains(sample.round); };
  const bool takes_all = std::ranges::none_of(result.samples, is_chosen);
  std::vector<double> times;
  for (const Sample& sample : result.samples) {
    if (takes_all || is_chosen(sample)) times.push_back(static_cast<double>(sample.time.count()));
  }
  if (times.empty()) throw RealRunError("the real run gave no time for one of its cases");
  return times;
}

Timing timing_of(const CaseResult& result, const std::set<int>& rounds) {
  const std::vector<double> times = picoseconds_of(result, rounds);
  const auto at = [&](double fraction) { return Time::rounded(quantile(times, fraction)); };
  return {at(0.5), at(0.1), at(0.9), std::ssize(times)};
}

}  // namespace tryst
