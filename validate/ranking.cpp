#include "validate/ranking.hpp"

#include <algorithm>

namespace tryst {
namespace {

bool are_alternatives(const Case& a, const Case& b) {
  const auto differs = [&](const auto& parameter) {
    const auto other = b.parameters.find(parameter.first);
    return other == b.parameters.end() || other->second != parameter.second;
  };
  return a.source.file == b.source.file && a.parameters.size() == b.parameters.size() &&
         std::ranges::count_if(a.parameters, differs) == 1;
}

void judge(Ranking& ranking, const Contender& faster, const Contender& slower) {
  if (faster.measured.high >= slower.measured.low) {
    ++ranking.too_close;
  } else if (faster.predicted < slower.predicted) {
    ++ranking.right;
  } else {
    ranking.wrong.push_back({faster.item->name, slower.item->name});
  }
}

}  // namespace

Ranking ranking_of(std::span<const Contender> contenders) {
  Ranking ranking;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const Contender& a = contenders[i];
    for (const Contender& b : contenders.subspan(i + 1)) {
      if (!are_alternatives(*a.item, *b.item)) continue;
      const bool is_a_faster = a.measured.median < b.measured.median;
      judge(ranking, is_a_faster ? a : b, is_a_faster ? b : a);
    }
  }
  return ranking;
}

}  // namespace tryst
