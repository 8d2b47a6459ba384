#include "study/skeleton/outline/steps.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <unordered_map>

#include "sim/random.hpp"

namespace tryst::skeleton {
namespace {

/// Tells stretches of a sequence apart in constant time, by a polynomial hash.
class Fingerprints {
 public:
  explicit Fingerprints(const std::vector<Item>& items) {
    std::map<std::pair<Token, Guard>, std::uint64_t> numbers;
    for (const Item& item : items) {
      const auto number = numbers.try_emplace({item.token, item.guard}, numbers.size() + 1).first;
      prefixes_.push_back((times(prefixes_.back(), base) + mix_bits(number->second) % prime) % prime);
      powers_.push_back(times(powers_.back(), base));
    }
  }

  std::size_t size() const { return prefixes_.size() - 1; }
  std::uint64_t of(std::size_t first, std::size_t last) const {
    return (prefixes_[last] + prime - times(prefixes_[first], powers_[last - first])) % prime;
  }

 private:
  static constexpr std::uint64_t prime = (std::uint64_t{1} << 61) - 1;
  static constexpr std::uint64_t base = 0x1f3d5b79a3c5e791;

  static std::uint64_t times(std::uint64_t a, std::uint64_t b) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b % prime);
  }

  std::vector<std::uint64_t> prefixes_{0};
  std::vector<std::uint64_t> powers_{1};
};

/// The places between items with no request or message under way. A program that always has some,
/// as a pipeline does, may be cut anywhere.
Cuts quiet_places(const std::vector<Item>& items, const Shapes& shapes) {
  Cuts places{0};
  std::int64_t surplus = 0;
  int waits_due = 0;
  std::size_t longest_gap = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Shape& shape = shapes[items[i].token.shape];
    surplus += items[i].surplus;
    if (shape.kind == Shape::Kind::wait) --waits_due;
    if (shape.posts_request) waits_due = std::max(waits_due, items[i].token.lag + 1);
    const bool is_within_branch =
        i + 1 < items.size() && !items[i].guard.admits_all() && !items[i + 1].guard.admits_all();
    longest_gap = std::max(longest_gap, i + 1 - places.back());
    if (surplus == 0 && waits_due == 0 && !is_within_branch) places.push_back(i + 1);
  }
  if (2 * longest_gap <= items.size()) return places;
  places.clear();
  for (std::size_t place = 0; place <= items.size(); ++place) places.push_back(place);
  return places;
}

struct StepKind {
  std::size_t length = 0;
  std::size_t count = 0;
};

using StepKinds = std::map<std::uint64_t, StepKind>;

StepKinds kinds_of_step(const Cuts& cuts, const Fingerprints& prints) {
  StepKinds kinds;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    StepKind& kind = kinds[prints.of(cuts[i - 1], cuts[i])];
    kind = {cuts[i] - cuts[i - 1], kind.count + 1};
  }
  return kinds;
}

/// A marker bounds the steps between its first and last occurrence. One more may lie on either side.
void extend(Cuts& cuts, const Fingerprints& prints) {
  const StepKinds kinds = kinds_of_step(cuts, prints);
  const bool is_first_usual = kinds.size() == 1 || kinds.at(prints.of(cuts[0], cuts[1])).count > 1;
  std::size_t start = cuts.front();
  std::size_t end = cuts.back();
  for (const auto& [print, kind] : kinds) {
    if (is_first_usual && kind.length <= cuts.front() &&
        prints.of(cuts.front() - kind.length, cuts.front()) == print) {
      start = std::min(start, cuts.front() - kind.length);
    }
    if (cuts.back() + kind.length < prints.size() &&
        prints.of(cuts.back(), cuts.back() + kind.length) == print) {
      end = std::max(end, cuts.back() + kind.length);
    }
  }
  if (start < cuts.front()) cuts.insert(cuts.begin(), start);
  if (end > cuts.back()) cuts.push_back(end);
}

/// Steps that take turns are more likely the parts of one step, so an even mix counts as longer.
double description_length(const Cuts& cuts, const Fingerprints& prints) {
  std::size_t length = prints.size() - (cuts.back() - cuts.front());
  std::size_t commonest = 0;
  for (const auto& [print, kind] : kinds_of_step(cuts, prints)) {
    length += kind.length + 1;
    commonest = std::max(commonest, kind.count);
  }
  const double unusual = 1 - static_cast<double>(commonest) / static_cast<double>(cuts.size() - 1);
  return static_cast<double>(length) * (1 + unusual);
}

/// A marker is what lies between a few quiet places. Each gives cuts after it, and cuts before it.
std::vector<Cuts> cuts_at_markers(const Cuts& places, const Fingerprints& prints) {
  std::vector<Cuts> all;
  for (const bool is_after : {true, false}) {
    for (const std::size_t span : {1, 2, 4}) {
      std::unordered_map<std::uint64_t, std::size_t> markers;
      for (std::size_t i = span; i < places.size(); ++i) {
        const auto [marker, is_new] =
            markers.try_emplace(prints.of(places[i - span], places[i]), all.size());
        if (is_new) all.emplace_back();
        all[marker->second].push_back(places[is_after ? i : i - span]);
      }
      std::erase_if(all, [](const Cuts& cuts) { return cuts.size() < 2; });
    }
  }
  return all;
}

}  // namespace

std::vector<Cuts> ways_to_cut(const Sequence& sequence, const Shapes& shapes) {
  const Fingerprints prints(sequence.items);
  std::multimap<double, Cuts> by_length;
  for (Cuts& cuts : cuts_at_markers(quiet_places(sequence.items, shapes), prints)) {
    extend(cuts, prints);
    const double length = description_length(cuts, prints);
    if (cuts.size() > 2 && length <= static_cast<double>(prints.size())) {
      by_length.emplace(length, std::move(cuts));
    }
  }
  std::vector<Cuts> ways;
  for (auto& [length, cuts] : by_length) {
    const auto has_as_many = [size = cuts.size()](const Cuts& way) { return way.size() == size; };
    if (std::ranges::none_of(ways, has_as_many)) ways.push_back(std::move(cuts));
  }
  return ways;
}

}  // namespace tryst::skeleton
