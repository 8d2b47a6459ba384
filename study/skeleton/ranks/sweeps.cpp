#include "study/skeleton/ranks/sweeps.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <optional>
#include <span>
#include <tuple>

namespace tryst::skeleton {
namespace {

using Range = Sweep::Range;
using Partner = Sweep::Partner;

constexpr std::size_t most_parts = 6;
constexpr std::array ranges{Range::from_zero, Range::from_one, Range::doubling, Range::halving};
constexpr std::array partners{Partner::none,  Partner::each,   Partner::each_other,
                              Partner::ahead, Partner::behind, Partner::exclusive_or};

/// Several may give one rank the same peers: for rank 0, `ahead` and `exclusive_or` do.
using Partners = std::bitset<partners.size()>;

Rank variable_in(Rank pass, Range range, Rank line_size) {
  if (range == Range::from_zero) return pass;
  if (range == Range::from_one) return pass + 1;
  return 1 << (range == Range::doubling ? pass : passes_of(range, line_size) - 1 - pass);
}

Rank peer_in(Partner partner, Rank i, Rank rank, const Line& line) {
  const Rank own = line.index_of(rank);
  switch (partner) {
    case Partner::none:
      break;
    case Partner::each:
      return line.member(rank, i);
    case Partner::each_other:
      return i == 0 ? no_peer : line.member(rank, i <= own ? i - 1 : i);
    case Partner::ahead:
      return line.member(rank, (own + i) % line.size);
    case Partner::behind:
      return line.member(rank, (own + line.size - i) % line.size);
    case Partner::exclusive_or:
      return (own ^ i) < line.size ? line.member(rank, own ^ i) : no_peer;
  }
  return no_peer;
}

/// Calls of one rank that go as a sweep does.
struct Match {
  struct Part {
    ShapeId shape = 0;
    Partners to;
    Partners from;
  };

  std::size_t start = 0;
  Range range = Range::from_zero;
  Rank line_size = 1;
  std::vector<Part> parts;
  std::vector<Line> lines;
  ShapeId shape = 0;

  Rank passes() const { return passes_of(range, line_size); }
  std::size_t length() const { return parts.size() * passes(); }

  /// What ranks that make the same sweep agree on.
  std::vector<std::int32_t> key() const {
    std::vector<std::int32_t> key{static_cast<std::int32_t>(range), line_size};
    for (const Part& part : parts) key.push_back(part.shape);
    return key;
  }
};

class Matcher {
 public:
  Matcher(const Run& run, Rank rank) : calls_(run.ranks[rank]), rank_(rank), ranks_(run.size()) {
    for (Rank size = ranks_; size > 1; --size) {
      if (ranks_ % size == 0) line_sizes_.push_back(size);
    }
  }

  /// The longest sweep from `start` on that has `parts` calls in a pass.
  std::optional<Match> longest(std::size_t start, std::size_t parts, std::span<const Range> tried,
                               Rank fewest_passes) const {
    if (!repeats(start, parts, fewest_passes)) return std::nullopt;
    std::optional<Match> best;
    for (const Range range : tried) {
      for (const Rank size : line_sizes_) {
        Match match{.start = start, .range = range, .line_size = size};
        if (match.passes() < (best ? best->passes() + 1 : fewest_passes)) break;
        if (fill(match, parts) && repeats(start, parts, match.passes())) best = std::move(match);
      }
    }
    return best;
  }

 private:
  bool repeats(std::size_t start, std::size_t parts, Rank passes) const {
    if (start + parts * passes > calls_.size()) return false;
    const auto all = calls_.subspan(start, parts * passes);
    return std::ranges::equal(all.subspan(parts), all.first(all.size() - parts), {}, &Call::shape,
                              &Call::shape);
  }

  Partners partners_of(const Match& match, std::size_t first, std::size_t parts, const Line& line,
                       Rank Call::* side) const {
    Partners fitting;
    for (const Partner partner : partners) {
      Rank pass = 0;
      for (; pass < match.passes(); ++pass) {
        const Rank peer = peer_in(partner, variable_in(pass, match.range, line.size), rank_, line);
        if (peer != calls_[first + pass * parts].*side) break;
        if (peer == no_peer && partner != Partner::none) break;
      }
      fitting[static_cast<std::size_t>(partner)] = pass == match.passes();
    }
    return fitting;
  }

  /// A line's stride is a divisor of the distance between any two of its ranks.
  bool add_part(Match& match, std::size_t first, std::size_t parts) const {
    const Call& last = calls_[first + (match.passes() - 1) * parts];
    const Rank peer = std::max(last.to, last.from);
    const Rank lines = ranks_ / match.line_size;
    for (Rank stride = 1; stride <= lines; ++stride) {
      if (lines % stride != 0) continue;
      const Line line{stride, match.line_size};
      if (peer != no_peer && line.member(rank_, line.index_of(peer)) != peer) continue;
      const Match::Part part{last.shape, partners_of(match, first, parts, line, &Call::to),
                             partners_of(match, first, parts, line, &Call::from)};
      if (part.to.none() || part.from.none()) continue;
      match.parts.push_back(part);
      match.lines.push_back(peer == no_peer ? match.lines.front() : line);
      return true;
    }
    return false;
  }

  bool fill(Match& match, std::size_t parts) const {
    if (match.start + parts * match.passes() > calls_.size()) return false;
    for (std::size_t first = match.start; first < match.start + parts; ++first) {
      const Call& call = calls_[first];
      const bool has_peer = std::max(call.to, call.from) != no_peer;
      // Only a wait may do without, and it cannot come first.
      if (!has_peer && (first == match.start || call.wait == Call::no_wait)) return false;
      if (!add_part(match, first, parts)) return false;
    }
    return true;
  }

  std::span<const Call> calls_;
  Rank rank_;
  Rank ranks_;
  std::vector<Rank> line_sizes_;
};

/// Goes through a rank's calls, and skips those that `match_at(matcher, position)` takes.
std::vector<Match> matches_in(const Run& run, Rank rank, const auto& match_at) {
  const Matcher matcher(run, rank);
  std::vector<Match> matches;
  for (std::size_t start = 0; start < run.ranks[rank].size();) {
    std::optional<Match> match = match_at(matcher, start);
    start += match ? match->length() : 1;
    if (match) matches.push_back(std::move(*match));
  }
  return matches;
}

std::span<const Call> calls_of(const Match& match, const std::vector<Call>& calls) {
  return std::span(calls).subspan(match.start, match.length());
}

/// The size of each pass's messages, as a share of the largest.
double share_in(Rank pass, const Match& match, int growth) {
  const double i = variable_in(pass, match.range, match.line_size);
  return growth > 0 ? i / match.line_size : growth < 0 ? 1 / i : 1;
}

int growth_of(const Match& match, std::span<const Call> calls) {
  if (match.range != Range::doubling && match.range != Range::halving) return 0;
  const double first = calls.front().bytes + 1;
  const double last = calls[calls.size() - match.parts.size()].bytes + 1;
  const double doublings = std::log2(last / first) / (match.passes() - 1);
  const int growth = doublings > 0.5 ? 1 : doublings < -0.5 ? -1 : 0;
  return match.range == Range::doubling ? growth : -growth;
}

Call as_one_call(const Match& match, std::span<const Call> calls, const Shapes& shapes) {
  Call sweep{.shape = match.shape};
  const Shape& shape = shapes[match.shape];
  double shares = 0;
  double later_compute = 0;
  double first_compute = 0;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const auto pass = static_cast<Rank>(i / match.parts.size());
    (pass == 0 ? first_compute : later_compute) += calls[i].compute;
    sweep.bytes_sent += calls[i].bytes_sent;
    if (shape.posts_request) sweep.wait = std::max(sweep.wait, calls[i].wait);
    if (calls[i].to == no_peer) continue;
    sweep.bytes += calls[i].bytes;
    shares += share_in(pass, match, shape.sweep.growth);
  }
  if (shares > 0) sweep.bytes /= shares;
  if (match.passes() > 1) sweep.pass_compute = later_compute / (match.passes() - 1);
  sweep.compute = std::max(first_compute - sweep.pass_compute, 0.0);
  return sweep;
}

void replace(const std::vector<Match>& matches, Rank rank, Run& run, const Shapes& shapes) {
  const std::vector<Call>& calls = run.ranks[rank];
  std::vector<Call> kept;
  std::size_t next = 0;
  for (const Match& match : matches) {
    while (next < match.start) kept.push_back(calls[next++]);
    next += match.length();
    Call& sweep = kept.emplace_back(as_one_call(match, calls_of(match, calls), shapes));
    sweep.lines =
        static_cast<std::int32_t>(std::ranges::find(run.lines, match.lines) - run.lines.begin());
    if (sweep.lines == std::ssize(run.lines)) run.lines.push_back(match.lines);
  }
  while (next < calls.size()) kept.push_back(calls[next++]);
  run.ranks[rank] = std::move(kept);
}

/// Settles what one rank cannot tell, by what the most ranks agree with.
class Poll {
 public:
  Poll(const Run& run, const std::vector<std::vector<Match>>& matches) {
    for (Rank rank = 0; rank < run.size(); ++rank) {
      for (const Call& call : run.ranks[rank]) callers_[call.shape].insert(rank);
      for (const Match& match : matches[rank]) {
        sweepers_[match.key()].insert(rank);
        for_each_side(match, [&](Votes& votes, const Partners& fitting) {
          for (std::size_t i = 0; i < votes.size(); ++i) votes[i] += fitting[i] ? 1 : 0;
        });
      }
    }
  }

  /// A rank's neighbours may happen to be in the order of a sweep. Rank 0 may serve all alone.
  bool is_chance(const Match& match, Rank rank, Rank ranks) {
    const bool serves_all = rank == 0 && match.line_size == ranks && match.passes() >= ranks - 1;
    return !serves_all &&
           2 * sweepers_[match.key()].size() <= callers_[match.parts.front().shape].size();
  }

  std::vector<Sweep::Part> parts_of(const Match& match) {
    std::vector<Partner> chosen;
    for_each_side(match, [&](const Votes& votes, const Partners& fitting) {
      chosen.push_back(std::ranges::max(partners, {}, [&](Partner partner) {
        const auto i = static_cast<std::size_t>(partner);
        return fitting[i] ? votes[i] : 0;
      }));
    });
    std::vector<Sweep::Part> parts;
    parts.reserve(match.parts.size());
    for (std::size_t i = 0; i < match.parts.size(); ++i) {
      parts.push_back({match.parts[i].shape, chosen[2 * i], chosen[2 * i + 1]});
    }
    return parts;
  }

 private:
  using Votes = std::array<std::int64_t, partners.size()>;

  void for_each_side(const Match& match, const auto& visit) {
    std::vector<Votes>& votes = votes_[match.key()];
    votes.resize(2 * match.parts.size());
    for (std::size_t i = 0; i < match.parts.size(); ++i) {
      visit(votes[2 * i], match.parts[i].to);
      visit(votes[2 * i + 1], match.parts[i].from);
    }
  }

  std::map<ShapeId, std::set<Rank>> callers_;
  std::map<std::vector<std::int32_t>, std::set<Rank>> sweepers_;
  std::map<std::vector<std::int32_t>, std::vector<Votes>> votes_;
};

/// A sorted list of neighbours has stretches that go as short sweeps do. A real one is a whole
/// loop, so the calls next to it are other calls, or other sweeps.
void drop_fragments(std::vector<Match>& matches, const std::vector<Call>& calls) {
  constexpr Rank long_sweep = 8;
  std::vector<bool> is_swept(calls.size());
  const auto mark = [&](const Match& match, bool value) {
    std::fill_n(is_swept.begin() + match.start, match.length(), value);
  };
  const auto goes_on = [&](std::size_t call, const Match::Part& part) {
    return call < calls.size() && !is_swept[call] && calls[call].shape == part.shape;
  };
  const auto is_fragment = [&](const Match& match) {
    const bool is_cut = match.passes() < long_sweep &&
                        (goes_on(match.start + match.length(), match.parts.front()) ||
                         goes_on(match.start - match.parts.size(), match.parts.front()));
    if (is_cut) mark(match, false);
    return is_cut;
  };
  for (const Match& match : matches) mark(match, true);
  while (std::erase_if(matches, is_fragment) > 0) {
  }
}

Shape shape_of(Sweep sweep, const Shapes& shapes) {
  const auto any_part = [&](const auto& test) {
    return std::ranges::any_of(sweep.parts,
                               [&](const Sweep::Part& part) { return test(shapes[part.shape]); });
  };
  const bool posts = any_part([](const Shape& part) { return part.posts_request; });
  const bool waits = any_part([](const Shape& part) { return part.kind == Shape::Kind::wait; });
  return {.kind = Shape::Kind::sweep,
          .site = shapes[sweep.parts.front().shape].site,
          .posts_request = posts && !waits,
          .sweep = std::move(sweep)};
}

bool follows(const Match& match, const Sweep& sweep) {
  return std::ranges::equal(
      match.parts, sweep.parts, [](const Match::Part& found, const Sweep::Part& known) {
        return found.shape == known.shape && found.to[static_cast<std::size_t>(known.to)] &&
               found.from[static_cast<std::size_t>(known.from)];
      });
}

}  // namespace

Rank passes_of(Range range, Rank line_size) {
  if (range == Range::from_zero) return line_size;
  if (range == Range::from_one) return line_size - 1;
  return static_cast<Rank>(std::bit_width(static_cast<std::uint32_t>(line_size - 1)));
}

void find_sweeps(Run& run, Shapes& shapes) {
  constexpr Rank fewest_passes = 3;
  std::vector<std::vector<Match>> matches(run.size());
  for (Rank rank = 0; rank < run.size(); ++rank) {
    matches[rank] = matches_in(run, rank, [&](const Matcher& matcher, std::size_t start) {
      std::optional<Match> match;
      for (std::size_t parts = 1; parts <= most_parts && !match; ++parts) {
        match = matcher.longest(start, parts, ranges, fewest_passes);
      }
      return match;
    });
    drop_fragments(matches[rank], run.ranks[rank]);
  }
  Poll poll(run, matches);
  for (Rank rank = 0; rank < run.size(); ++rank) {
    std::erase_if(matches[rank],
                  [&](const Match& match) { return poll.is_chance(match, rank, run.size()); });
    for (Match& match : matches[rank]) {
      const int growth = growth_of(match, calls_of(match, run.ranks[rank]));
      match.shape = shapes.id_of(shape_of({match.range, poll.parts_of(match), growth}, shapes));
    }
    replace(matches[rank], rank, run, shapes);
  }
}

void find_known_sweeps(Run& run, const Shapes& shapes) {
  std::multimap<ShapeId, ShapeId> by_first_part;
  for (ShapeId id = 0; id < shapes.size(); ++id) {
    const std::vector<Sweep::Part>& parts = shapes[id].sweep.parts;
    if (!parts.empty()) by_first_part.emplace(parts.front().shape, id);
  }
  for (Rank rank = 0; rank < run.size(); ++rank) {
    const auto match_at = [&](const Matcher& matcher, std::size_t start) {
      std::optional<Match> best;
      for (auto [known, end] = by_first_part.equal_range(run.ranks[rank][start].shape);
           known != end; ++known) {
        const Sweep& sweep = shapes[known->second].sweep;
        std::optional<Match> match = matcher.longest(start, sweep.parts.size(), {&sweep.range, 1},
                                                     best ? best->passes() + 1 : 1);
        if (!match || !follows(*match, sweep)) continue;
        best = std::move(match);
        best->shape = known->second;
      }
      return best;
    };
    replace(matches_in(run, rank, match_at), rank, run, shapes);
  }
}

}  // namespace tryst::skeleton
