#include "study/skeleton/ranks/token.hpp"

#include <map>
#include <optional>
#include <tuple>

namespace tryst::skeleton {
namespace {

class Tokeniser {
 public:
  Tokeniser(const Run& run, const Grid& grid, const Shapes& shapes,
            const std::set<Peer::Rule>& rules)
      : run_(run), grid_(grid), shapes_(shapes), rules_(rules) {
    for (Rank rank = 0; rank < run.size(); ++rank) count_users(rank);
  }

  std::optional<Token> token_of(const Call& call, Rank rank) const {
    Token token{.shape = call.shape};
    const Shape& shape = shapes_[call.shape];
    switch (shape.kind) {
      case Shape::Kind::wait:
        return std::nullopt;
      case Shape::Kind::collective:
      case Shape::Kind::create:
        return collective_token(call);
      case Shape::Kind::sweep:
        return sweep_token(call);
      case Shape::Kind::access:
      case Shape::Kind::synchronise:
        if (shape.window == 0) return std::nullopt;
        break;
      default:
        break;
    }
    token.to = rule_for({call.shape, true}, rank, call.to);
    token.from = rule_for({call.shape, false}, rank, call.from);
    if (shape.kind == Shape::Kind::sendrecv) {
      complete_shift(token.to, token.from, rank);
      complete_shift(token.from, token.to, rank);
    }
    return token;
  }

 private:
  /// A shape, and whether the peer is its destination.
  using Side = std::pair<ShapeId, bool>;

  std::vector<Peer> rules_giving(Rank rank, Rank peer) const {
    std::vector<Peer> fitting{Peer::at(grid_.offset_between(rank, peer))};
    for (const Peer::Rule rule : rules_) {
      if (Peer{rule}.of(rank, grid_) == peer) fitting.push_back({rule});
    }
    return fitting;
  }

  void count_users(Rank rank) {
    std::set<std::pair<Side, Rank>> peers;
    for (const Call& call : run_.ranks[rank]) {
      if (call.to != no_peer) peers.insert({{call.shape, true}, call.to});
      if (call.from != no_peer) peers.insert({{call.shape, false}, call.from});
    }
    for (const auto& [side, peer] : peers) {
      for (const Peer& rule : rules_giving(rank, peer)) ++users_[{side, rule}];
    }
  }

  Peer rule_for(Side side, Rank rank, Rank peer) const {
    if (peer == no_peer) return {};
    return std::ranges::max(rules_giving(rank, peer), {}, [&](const Peer& rule) {
      const Rank users = users_.at({side, rule});
      return rule.is_offset() || 2 * users >= run_.size() ? users : 0;
    });
  }

  /// At an edge, one side of a shift is null.
  void complete_shift(Peer& missing, const Peer& given, Rank rank) const {
    if (missing.rule != Peer::Rule::none || !given.is_offset()) return;
    const Peer other_side = Peer::at(grid_.shortest(opposite(given.offset)));
    if (other_side.of(rank, grid_) == no_peer) missing = other_side;
  }

  std::optional<Token> collective_token(const Call& call) const {
    Token token{.shape = call.shape, .axes = grid_.long_axes()};
    Rank size = run_.size();
    Rank root = std::max(call.to, 0);
    if (call.comm != CommId::world) {
      const std::vector<Rank>& members = run_.members.at(call.comm);
      const auto [known, is_new] = slices_.try_emplace(call.comm);
      if (is_new) {
        known->second =
            run_.nodes.contains(call.comm) ? Token::within_node : grid_.slice_of(members);
      }
      if (!known->second) return std::nullopt;
      token.axes = *known->second;
      size = static_cast<Rank>(members.size());
      if (call.to != no_peer) {
        root = static_cast<Rank>(std::ranges::find(members, call.to) - members.begin());
      }
    }
    token.root = root == size - 1 ? -1 : root;
    return token;
  }

  std::optional<Token> sweep_token(const Call& call) const {
    Token token{.shape = call.shape};
    int shift = 0;
    for (const Line& line : run_.lines[call.lines]) {
      const std::optional<Axes> axes = grid_.slice_of(line);
      if (!axes) return std::nullopt;
      token.axes |= *axes << shift;
      shift += most_axes;
    }
    return token;
  }

  const Run& run_;
  const Grid& grid_;
  const Shapes& shapes_;
  const std::set<Peer::Rule>& rules_;
  std::map<std::pair<Side, Peer>, Rank> users_;
  mutable std::map<CommId, std::optional<Axes>> slices_;
};

}  // namespace

bool Token::applies_to(Rank rank, const Grid& grid) const {
  return (to == Peer() && from == Peer()) || to.of(rank, grid) != no_peer ||
         from.of(rank, grid) != no_peer;
}

Token as_seen_on(const Grid& grid, Token token, const Shapes& shapes) {
  token.lag = 0;
  token.to.offset = grid.shortest(token.to.offset);
  token.from.offset = grid.shortest(token.from.offset);
  if (shapes[token.shape].kind == Shape::Kind::sweep) {
    token.axes = 0;
  } else if (token.axes != Token::within_node) {
    token.axes &= grid.long_axes();
  }
  return token;
}

Tokens tokenise(Run& run, const Grid& grid, const Shapes& shapes,
                const std::set<Peer::Rule>& rules) {
  const Tokeniser tokeniser(run, grid, shapes, rules);
  Tokens tokens;
  std::map<Token, std::int32_t> ids;
  const auto id_of = [&](const std::optional<Token>& token) {
    if (!token) return Tokens::none;
    const auto [entry, is_new] = ids.try_emplace(*token, static_cast<std::int32_t>(ids.size()));
    if (is_new) tokens.distinct.push_back(*token);
    return entry->second;
  };
  for (Rank rank = 0; rank < run.size(); ++rank) {
    sort_by_peer(run.ranks[rank], [&](Rank peer) { return grid.offset_between(rank, peer); });
    std::vector<std::int32_t>& sequence = tokens.ranks.emplace_back();
    for (const Call& call : run.ranks[rank]) {
      sequence.push_back(id_of(tokeniser.token_of(call, rank)));
    }
  }
  return tokens;
}

}  // namespace tryst::skeleton
