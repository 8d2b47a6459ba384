#include "study/skeleton/ranks/structure.hpp"

#include <algorithm>
#include <map>

#include "sim/random.hpp"
#include "study/skeleton/ranks/sweeps.hpp"

namespace tryst::skeleton {
namespace {

/// A program may skip a message that happens to be empty. So many ranks stand for all.
constexpr double least_attendance = 0.75;
/// An offset that fewer ranks use is chance: a corner of a small grid has no fewer.
constexpr double least_share_with_offset = 0.125;

std::optional<Regular> rule_for(const Token& token, const std::vector<bool>& calls,
                                const Grid& grid) {
  const auto present = static_cast<Rank>(std::ranges::count(calls, true));
  const bool has_offset = token.to.is_offset() || token.from.is_offset();
  if (has_offset && present < least_share_with_offset * grid.size()) return std::nullopt;
  std::vector<Rank> eligible;
  for (Rank rank = 0; rank < grid.size(); ++rank) {
    if (token.applies_to(rank, grid)) eligible.push_back(rank);
  }
  for (const Guard& guard : guards_of(grid)) {
    if (has_offset && guard.test == Guard::Test::root) continue;
    const auto agrees = [&](Rank rank) { return guard.admits(rank, grid) == calls[rank]; };
    if (std::ranges::all_of(eligible, agrees)) return Regular{guard, present, present};
  }
  const auto all = static_cast<Rank>(eligible.size());
  if (present < least_attendance * all) return std::nullopt;
  return Regular{{}, all, present};
}

/// Whether each rank can tell what it receives from what it sends.
bool is_symmetric(const Token& token, const Guard& guard) {
  return guard.admits_all() && token.to.rule != Peer::Rule::first &&
         token.to.rule != Peer::Rule::last;
}

/// The surplus of messages by offset. All the other messages count under no peer.
using Ledger = std::map<Peer, std::int64_t>;

Ledger ledger_of(const Token& token, const Guard& guard, const Grid& grid, const Shapes& shapes) {
  Ledger ledger;
  const Shape& shape = shapes[token.shape];
  const Peer out = token.to.is_offset() ? token.to : Peer();
  const Peer in =
      token.from.is_offset() ? Peer::at(grid.shortest(opposite(token.from.offset))) : Peer();
  for (Rank rank = 0; rank < grid.size(); ++rank) {
    if (!guard.admits(rank, grid)) continue;
    if (shape.sends() && token.to.of(rank, grid) != no_peer) ++ledger[out];
    if (shape.receives() && token.from.of(rank, grid) != no_peer) --ledger[in];
    for (std::size_t i = 0; i < shape.sweep.parts.size(); ++i) {
      const Shape& part = shapes[shape.sweep.parts[i].shape];
      const Rank passes = passes_of(shape.sweep.range, grid.size_along(token.axes_of_part(i)));
      ledger[{}] += (part.sends() ? passes : 0) - (part.receives() ? passes : 0);
    }
  }
  std::erase_if(ledger, [](const auto& entry) { return entry.second == 0; });
  return ledger;
}

std::uint64_t surplus_of(const Token& token, const Guard& guard, const Ledger& ledger,
                         const Grid& grid, const Shapes& shapes) {
  std::uint64_t surplus = ledger.contains({}) ? ledger.at({}) : 0;
  const auto hash = [&](const Peer& peer, Rank rank, bool is_sent) -> std::uint64_t {
    const Rank other = peer.is_offset() ? peer.of(rank, grid) : no_peer;
    return other == no_peer ? 0 : mix_bits(1 + (is_sent ? other : rank));
  };
  for (Rank rank = 0; rank < grid.size(); ++rank) {
    if (!guard.admits(rank, grid)) continue;
    if (shapes[token.shape].sends()) surplus += hash(token.to, rank, true);
    if (shapes[token.shape].receives()) surplus -= hash(token.from, rank, false);
  }
  return surplus;
}

class Balance {
 public:
  Balance(std::vector<std::optional<Regular>>& regular, std::vector<const Ledger*> ledgers)
      : regular_(regular), ledgers_(std::move(ledgers)) {
    for (std::size_t position = 0; position < regular.size(); ++position) {
      if (regular[position]) book(position, 1);
    }
  }

  /// First gives up the calls that some ranks lack, and only then all the messages of an offset.
  void restore() {
    std::vector<std::size_t> doubtful;
    for (std::size_t position = 0; position < regular_.size(); ++position) {
      if (regular_[position] && attendance(position) < 1) doubtful.push_back(position);
    }
    std::ranges::stable_sort(doubtful, {}, [&](std::size_t at) { return attendance(at); });
    for (const std::size_t position : doubtful) {
      const auto adds_to_surplus = [&](const auto& entry) {
        return entry.second * total_[entry.first] > 0;
      };
      if (std::ranges::any_of(*ledgers_[position], adds_to_surplus)) drop(position);
    }
    const auto is_open = [](const auto& entry) { return entry.second != 0; };
    for (auto open = total_.begin();
         (open = std::ranges::find_if(total_, is_open)) != total_.end();) {
      for (std::size_t position = 0; position < regular_.size(); ++position) {
        if (regular_[position] && ledgers_[position]->contains(open->first)) drop(position);
      }
    }
  }

 private:
  double attendance(std::size_t position) const {
    return static_cast<double>(regular_[position]->present) / regular_[position]->expected;
  }

  void book(std::size_t position, int sign) {
    for (const auto& [peer, surplus] : *ledgers_[position]) total_[peer] += sign * surplus;
  }

  void drop(std::size_t position) {
    book(position, -1);
    regular_[position].reset();
  }

  std::vector<std::optional<Regular>>& regular_;
  std::vector<const Ledger*> ledgers_;
  Ledger total_;
};

}  // namespace

void drop_stray_tokens(Tokens& tokens, const Grid& grid,
                       const std::function<bool(const Token&)>& is_known) {
  std::vector callers(tokens.distinct.size(), std::vector<bool>(grid.size()));
  for (Rank rank = 0; rank < grid.size(); ++rank) {
    for (const std::int32_t token : tokens.ranks[rank]) {
      if (token != Tokens::none) callers[token][rank] = true;
    }
  }
  std::vector<bool> is_stray;
  for (std::size_t i = 0; i < callers.size(); ++i) {
    const Token& token = tokens.distinct[i];
    const bool has_peers = token.to != Peer() || token.from != Peer();
    is_stray.push_back(has_peers && (!is_known(token) || !rule_for(token, callers[i], grid)));
  }
  for (std::vector<std::int32_t>& sequence : tokens.ranks) {
    for (std::int32_t& token : sequence) {
      if (token != Tokens::none && is_stray[token]) token = Tokens::none;
    }
  }
}

std::vector<std::optional<Regular>> find_structure(const CommonOrder& order, const Tokens& tokens,
                                                   const Grid& grid, const Shapes& shapes) {
  std::vector<std::vector<std::int32_t>> cohorts_at(order.tokens.size());
  for (std::int32_t cohort = 0; cohort < std::ssize(order.cohorts); ++cohort) {
    for (const std::int32_t position : order.cohorts[cohort].positions) {
      cohorts_at[position].push_back(cohort);
    }
  }

  struct Verdict {
    std::optional<Regular> regular;
    Ledger ledger;
  };
  const auto judge = [&](const Token& token, const std::vector<std::int32_t>& cohorts) {
    std::vector<bool> calls(grid.size());
    for (const std::int32_t cohort : cohorts) {
      for (const Rank rank : order.cohorts[cohort].ranks) calls[rank] = true;
    }
    std::optional<Regular> regular = rule_for(token, calls, grid);
    if (!regular) return Verdict();
    const Guard& guard = regular->guard;
    if (shapes[token.shape].kind == Shape::Kind::block && !is_symmetric(token, guard))
      return Verdict();
    Ledger ledger = ledger_of(token, guard, grid, shapes);
    regular->surplus = surplus_of(token, guard, ledger, grid, shapes);
    return Verdict{regular, std::move(ledger)};
  };

  // Most positions repeat an earlier one's token and callers.
  std::map<std::pair<std::int32_t, std::vector<std::int32_t>>, Verdict> verdicts;
  std::vector<std::optional<Regular>> regular;
  std::vector<const Ledger*> ledgers;
  for (std::size_t position = 0; position < order.tokens.size(); ++position) {
    const std::int32_t token = order.tokens[position];
    const auto [entry, is_new] = verdicts.try_emplace({token, cohorts_at[position]});
    if (is_new) entry->second = judge(tokens.distinct[token], cohorts_at[position]);
    regular.push_back(entry->second.regular);
    ledgers.push_back(&entry->second.ledger);
  }
  Balance(regular, std::move(ledgers)).restore();
  return regular;
}

}  // namespace tryst::skeleton
