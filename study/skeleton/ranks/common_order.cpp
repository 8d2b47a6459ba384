#include "study/skeleton/ranks/common_order.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>

namespace tryst::skeleton {
namespace {

constexpr std::int32_t nowhere = CommonOrder::nowhere;

/// Numbers the occurrences of tokens alike for all ranks.
class Occurrences {
 public:
  Occurrences(const Tokens& tokens, const Grid& grid, const Shapes& shapes) {
    for (const Token& token : tokens.distinct) {
      const bool is_collective = shapes[token.shape].kind == Shape::Kind::collective;
      ends_epoch_.push_back(is_collective && token.axes == grid.long_axes());
    }
  }

  std::vector<std::int32_t> keys_of(std::span<const std::int32_t> sequence) {
    std::vector<std::int32_t> keys;
    std::map<std::int32_t, std::size_t> seen;
    std::int32_t epoch = 0;
    for (const std::int32_t token : sequence) {
      std::vector<std::int32_t>& known = keys_[{epoch, token}];
      const std::size_t nth = seen[token]++;
      if (nth == known.size()) known.push_back(count_++);
      keys.push_back(known[nth]);
      if (!ends_epoch_[token]) continue;
      ++epoch;
      seen.clear();
    }
    return keys;
  }

  std::int32_t count() const { return count_; }

 private:
  std::vector<bool> ends_epoch_;
  /// By epoch and token.
  std::map<std::pair<std::int32_t, std::int32_t>, std::vector<std::int32_t>> keys_;
  std::int32_t count_ = 0;
};

/// A supersequence of sequences in each of which no key comes twice.
class Supersequence {
 public:
  /// Gives the entry for each key. Entries keep their numbers as the sequence grows.
  std::vector<std::int32_t> add(std::span<const std::int32_t> keys, std::int32_t key_count) {
    entries_of_.resize(key_count);
    const std::vector<std::int32_t> matched = longest_common(keys);
    std::vector<std::int32_t> entries;
    std::vector<std::int32_t> order;
    std::int32_t copied = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      while (copied <= matched[i]) order.push_back(order_[copied++]);
      if (matched[i] == nowhere) {
        order.push_back(static_cast<std::int32_t>(positions_.size()));
        positions_.push_back(0);
        entries_of_[keys[i]].push_back(order.back());
      }
      entries.push_back(order.back());
    }
    order.insert(order.end(), order_.begin() + copied, order_.end());
    order_ = std::move(order);
    for (std::int32_t i = 0; i < std::ssize(order_); ++i) positions_[order_[i]] = i;
    return entries;
  }

  std::size_t size() const { return order_.size(); }
  std::int32_t position_of(std::int32_t entry) const { return positions_[entry]; }

 private:
  /// Hunt and Szymanski's method. Gives the position that each key is matched with.
  std::vector<std::int32_t> longest_common(std::span<const std::int32_t> keys) const {
    struct Link {
      std::size_t key;
      std::int32_t position;
      std::int32_t before;
    };
    std::vector<Link> links;
    // For each length, the chain of it that ends earliest.
    std::vector<std::int32_t> ends;
    const auto end_of = [&](std::int32_t link) { return links[link].position; };
    std::vector<std::int32_t> candidates;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      candidates.clear();
      for (const std::int32_t entry : entries_of_[keys[i]]) candidates.push_back(positions_[entry]);
      std::ranges::sort(candidates, std::greater());
      for (const std::int32_t position : candidates) {
        auto end = std::ranges::lower_bound(ends, position, {}, end_of);
        if (end != ends.end() && end_of(*end) == position) continue;
        links.push_back({i, position, end == ends.begin() ? nowhere : end[-1]});
        if (end == ends.end()) end = ends.emplace(end);
        *end = static_cast<std::int32_t>(links.size() - 1);
      }
    }
    std::vector<std::int32_t> matched(keys.size(), nowhere);
    for (auto link = ends.empty() ? nowhere : ends.back(); link != nowhere;
         link = links[link].before) {
      matched[links[link].key] = links[link].position;
    }
    return matched;
  }

  std::vector<std::int32_t> order_;
  std::vector<std::int32_t> positions_;
  std::vector<std::vector<std::int32_t>> entries_of_;
};

}  // namespace

CommonOrder common_order(const Tokens& tokens, const Grid& grid, const Shapes& shapes) {
  using Numbers = std::vector<std::int32_t>;
  std::map<Numbers, std::vector<Rank>> by_sequence;
  for (Rank rank = 0; rank < grid.size(); ++rank) {
    Numbers sequence = tokens.ranks[rank];
    std::erase(sequence, Tokens::none);
    by_sequence[std::move(sequence)].push_back(rank);
  }
  // A rank with all its neighbours comes first, and fixes the order for those that lack some.
  std::vector<std::pair<Numbers, std::vector<Rank>>> cohorts(by_sequence.begin(),
                                                             by_sequence.end());
  std::ranges::stable_sort(cohorts, std::greater(), [](const auto& cohort) {
    return std::pair(cohort.first.size(), cohort.second.size());
  });

  Occurrences occurrences(tokens, grid, shapes);
  Supersequence merged;
  CommonOrder order;
  for (const auto& [sequence, ranks] : cohorts) {
    const Numbers keys = occurrences.keys_of(sequence);
    order.cohorts.push_back({ranks, merged.add(keys, occurrences.count())});
  }
  order.tokens.resize(merged.size());
  for (std::size_t cohort = 0; cohort < cohorts.size(); ++cohort) {
    auto token = cohorts[cohort].first.begin();
    for (std::int32_t& position : order.cohorts[cohort].positions) {
      position = merged.position_of(position);
      order.tokens[position] = *token++;
    }
  }
  return order;
}

}  // namespace tryst::skeleton
