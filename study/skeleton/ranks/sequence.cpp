#include "study/skeleton/ranks/sequence.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <unordered_map>

#include "study/skeleton/ranks/compute.hpp"
#include "study/skeleton/ranks/structure.hpp"

namespace tryst::skeleton {
namespace {

constexpr std::int32_t no_position = CommonOrder::nowhere;

/// For each call of each rank, a position in some sequence.
using Positions = std::vector<std::vector<std::int32_t>>;
using Structure = std::vector<std::optional<Regular>>;

Positions regular_positions(const CommonOrder& order, const Tokens& tokens,
                            const Structure& structure) {
  Positions positions(tokens.ranks.size());
  for (const CommonOrder::Cohort& cohort : order.cohorts) {
    for (const Rank rank : cohort.ranks) {
      auto next = cohort.positions.begin();
      for (const std::int32_t token : tokens.ranks[rank]) {
        const std::int32_t position = token == Tokens::none ? no_position : *next++;
        positions[rank].push_back(position != no_position && structure[position] ? position
                                                                                 : no_position);
      }
    }
  }
  return positions;
}

/// Where the requests are waited for. A rank at an edge has fewer of them, and waits at what looks
/// like an earlier place, so requests that share a wait on any rank share the latest such place.
class Waits {
 public:
  struct Wait {
    /// It follows this position.
    std::int32_t after = no_position;
    ShapeId shape = 0;
  };

  explicit Waits(std::size_t positions) : leaders_(positions), waits_(positions) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  /// The place of a call that not all ranks make is in doubt, so it only fills gaps.
  void note(const std::vector<Call>& calls, const std::vector<std::int32_t>& positions,
            const Structure& structure, const Shapes& shapes) {
    std::unordered_map<std::int32_t, std::vector<std::int32_t>> requests;
    std::int32_t latest = no_position;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      const Call& call = calls[i];
      latest = std::max(latest, positions[i]);
      if (call.wait == Call::no_wait) continue;
      if (shapes[call.shape].kind != Shape::Kind::wait) {
        if (positions[i] == no_position) continue;
        const Regular& regular = *structure[positions[i]];
        if (regular.present == regular.expected || of(positions[i]).after == no_position) {
          requests[call.wait].push_back(positions[i]);
        }
      } else if (const auto completed = requests.extract(call.wait)) {
        join(completed.mapped(), {latest, call.shape});
      }
    }
  }

  const Wait& of(std::int32_t request) { return waits_[leader_of(request)]; }

 private:
  std::int32_t leader_of(std::int32_t request) {
    while (leaders_[request] != request) request = leaders_[request] = leaders_[leaders_[request]];
    return request;
  }

  void join(const std::vector<std::int32_t>& requests, Wait wait) {
    const std::int32_t leader = leader_of(requests.front());
    for (const std::int32_t request : requests) {
      if (of(request).after >= wait.after) wait = of(request);
      leaders_[leader_of(request)] = leader;
    }
    waits_[leader] = wait;
  }

  std::vector<std::int32_t> leaders_;
  std::vector<Wait> waits_;
};

/// The items, and where each position of the common order and its wait are among them.
struct Layout {
  std::vector<Item> items;
  std::vector<std::int32_t> item_of;
  std::vector<std::int32_t> wait_of;
};

Layout lay_out(const CommonOrder& order, const Tokens& tokens, const Structure& structure,
               Waits& waits, const Shapes& shapes) {
  const auto count = static_cast<std::int32_t>(structure.size());
  Layout layout{.item_of = std::vector(count, no_position),
                .wait_of = std::vector(count, no_position)};
  // By the position that they wait for: the requests, and how many waits came before each.
  std::map<std::int32_t, std::vector<std::pair<std::int32_t, int>>> under_way;
  int waits_so_far = 0;
  std::uint64_t surplus = 0;
  for (std::int32_t position = 0; position < count; ++position) {
    if (!structure[position]) continue;
    const bool is_outside_branch = surplus == 0 || layout.items.back().guard.admits_all();
    if (is_outside_branch && !structure[position]->guard.admits_all()) {
      layout.items.push_back({.token = {Shapes::pause}});
    }
    surplus += structure[position]->surplus;
    layout.item_of[position] = static_cast<std::int32_t>(layout.items.size());
    Token token = tokens.distinct[order.tokens[position]];
    if (shapes[token.shape].posts_request) {
      token.lag = Token::until_the_end;
      under_way[waits.of(position).after].emplace_back(position, waits_so_far);
    }
    layout.items.push_back({token, structure[position]->guard, structure[position]->surplus});

    const auto completed = under_way.extract(position);
    if (!completed) continue;
    for (const auto& [request, waits_before] : completed.mapped()) {
      const int lag = waits_so_far - waits_before;
      if (lag <= Token::longest_lag) layout.items[layout.item_of[request]].token.lag = lag;
      layout.wait_of[request] = static_cast<std::int32_t>(layout.items.size());
    }
    const ShapeId wait = waits.of(completed.mapped().back().first).shape;
    layout.items.push_back({.token = {wait}});
    ++waits_so_far;
  }
  return layout;
}

/// From positions in the common order to those among the items, which have the waits too.
void move_to_items(std::vector<std::int32_t>& positions, const std::vector<Call>& calls,
                   const Layout& layout, const Shapes& shapes) {
  std::unordered_map<std::int32_t, std::int32_t> item_of_wait;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (positions[i] != no_position) {
      if (calls[i].wait != Call::no_wait)
        item_of_wait[calls[i].wait] = layout.wait_of[positions[i]];
      positions[i] = layout.item_of[positions[i]];
    } else if (shapes[calls[i].shape].kind == Shape::Kind::wait) {
      if (const auto item = item_of_wait.extract(calls[i].wait)) positions[i] = item.mapped();
    }
  }
}

void measure_sizes(Sequence& sequence, const Run& run, const Positions& positions,
                   const Shapes& shapes) {
  std::vector<Rank> callers(sequence.items.size());
  for (Rank rank = 0; rank < run.size(); ++rank) {
    for (std::size_t i = 0; i < run.ranks[rank].size(); ++i) {
      const Call& call = run.ranks[rank][i];
      const Shape& shape = shapes[call.shape];
      const auto count_in = [&](Volume& volume) {
        ++volume.calls;
        volume.bytes += call.bytes_sent;
      };
      using enum Shape::Kind;
      if (shape.has_target() || shape.kind == collective || shape.kind == sweep) {
        count_in(sequence.all);
        if (positions[rank][i] == no_position) count_in(sequence.left_out[shape.site]);
      }
      // The size of a sendrecv is that of its send.
      if (positions[rank][i] == no_position || (shape.sends() && call.to == no_peer)) continue;
      ++callers[positions[rank][i]];
      sequence.items[positions[rank][i]].bytes += call.bytes;
      sequence.items[positions[rank][i]].pass_compute += call.pass_compute;
    }
  }
  for (std::size_t i = 0; i < callers.size(); ++i) {
    sequence.items[i].bytes /= std::max(callers[i], 1);
    sequence.items[i].pass_compute /= std::max(callers[i], 1);
  }
}

}  // namespace

Sequence merge_ranks(const Run& run, Tokens tokens, const Grid& grid, const Shapes& shapes,
                     const std::function<bool(const Token&)>& is_known) {
  drop_stray_tokens(tokens, grid, is_known);
  const CommonOrder order = common_order(tokens, grid, shapes);
  const Structure structure = find_structure(order, tokens, grid, shapes);
  Positions positions = regular_positions(order, tokens, structure);

  Waits waits(structure.size());
  for (const CommonOrder::Cohort& cohort : order.cohorts) {
    for (const Rank rank : cohort.ranks) {
      waits.note(run.ranks[rank], positions[rank], structure, shapes);
    }
  }
  Layout layout = lay_out(order, tokens, structure, waits, shapes);
  for (Rank rank = 0; rank < run.size(); ++rank) {
    move_to_items(positions[rank], run.ranks[rank], layout, shapes);
  }

  Sequence sequence{grid, std::move(layout.items)};
  measure_sizes(sequence, run, positions, shapes);
  for (std::size_t request = 0; request < layout.wait_of.size(); ++request) {
    if (layout.wait_of[request] == no_position) continue;
    sequence.items[layout.wait_of[request]].bytes += sequence.items[layout.item_of[request]].bytes;
  }
  measure_compute(sequence, run, positions);
  return sequence;
}

}  // namespace tryst::skeleton
