#include "collectives/selection/choice.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

namespace tryst {

std::string algorithm_label(std::string_view algorithm, int radix, Bytes segment) {
  std::string label(algorithm);
  if (radix != 0) label += fmt::format(" k={}", radix);
  if (segment != 0_B) label += " segment=" + to_exact_string(segment);
  return label;
}

std::vector<AlgorithmChoice> merged(std::vector<AlgorithmChoice> choices) {
  std::map<std::tuple<CollectiveKind, bool, Rank, std::string, std::string, int, Bytes>,
           AlgorithmChoice>
      distinct;
  for (AlgorithmChoice& choice : choices) {
    const auto [entry, is_new] =
        distinct.try_emplace({choice.kind, choice.is_inner, -choice.ranks, choice.algorithm,
                              choice.reason, choice.radix, choice.segment},
                             choice);
    entry->second.size = std::min(entry->second.size, choice.size);
    entry->second.largest_size = std::max(entry->second.largest_size, choice.largest_size);
  }
  choices.clear();
  for (auto& [key, choice] : distinct) choices.push_back(std::move(choice));
  std::ranges::stable_sort(choices, {}, [](const AlgorithmChoice& choice) {
    return std::tuple(choice.kind, choice.is_inner, -choice.ranks, choice.size);
  });
  return choices;
}

std::vector<std::string> ignored_options(const std::vector<AlgorithmChoice>& choices) {
  std::set<std::string> sentences;
  for (const AlgorithmChoice& choice : choices) {
    if (choice.is_fallback) continue;
    const auto say = [&](std::string_view option) {
      sentences.insert(fmt::format("{} has no effect on {} by {}, which takes none.", option,
                                   name_of(choice.kind), choice.algorithm));
    };
    if (choice.ignores_radix) say("k");
    if (choice.ignores_segment) say("segment");
  }
  return {sentences.begin(), sentences.end()};
}

}  // namespace tryst
