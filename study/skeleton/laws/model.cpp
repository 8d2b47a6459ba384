#include "study/skeleton/laws/model.hpp"

#include <algorithm>
#include <set>

#include "sim/error.hpp"
#include "study/skeleton/outline/outline.hpp"
#include "study/skeleton/outline/shortening.hpp"
#include "study/skeleton/ranks/directions.hpp"
#include "study/skeleton/ranks/reading.hpp"
#include "study/skeleton/ranks/sweeps.hpp"

namespace tryst::skeleton {
namespace {

std::vector<Run> read_runs(std::span<const trace::Trace> traces, Shapes& shapes) {
  const std::set<std::string> sparse_exchanges = sparse_exchanges_in(traces.back());
  std::vector<Run> runs;
  for (const trace::Trace& trace : traces)
    runs.push_back(read_run(trace, sparse_exchanges, shapes));
  find_sweeps(runs.back(), shapes);
  for (Run& run : std::span(runs).first(runs.size() - 1)) find_known_sweeps(run, shapes);
  return runs;
}

std::set<Peer> peers_in(const Tokens& tokens) {
  std::set<Peer> peers;
  for (const Token& token : tokens.distinct) peers.insert({token.to, token.from});
  return peers;
}

/// An offset that a smaller run has room for, and does not use, depends on the number of ranks in
/// some way that is not known.
bool holds_on(const Grid& smaller, const std::set<Peer>& used, const Peer& peer) {
  const Offset offset = smaller.shortest(peer.offset);
  const bool has_room = axes_of(offset) == axes_of(peer.offset) && smaller.ranks_with(offset) > 0;
  return !peer.is_offset() || !has_room || used.contains(Peer::at(offset));
}

std::vector<Sequence> sequences_of(std::vector<Run>& runs, const Model& model) {
  std::set<Peer::Rule> rules(distant_rules.begin(), distant_rules.end());
  Tokens largest = tokenise(runs.back(), model.grids.back(), model.shapes, rules);
  const std::set<Peer> in_largest = peers_in(largest);
  std::erase_if(rules, [&](Peer::Rule rule) { return !in_largest.contains({rule}); });

  std::vector<Sequence> sequences;
  std::set<Peer> in_previous;
  for (std::size_t i = 0; i + 1 < runs.size(); ++i) {
    Tokens tokens = tokenise(runs[i], model.grids[i], model.shapes, rules);
    in_previous = peers_in(tokens);
    sequences.push_back(merge_ranks(runs[i], std::move(tokens), model.grids[i], model.shapes,
                                    [](const Token&) { return true; }));
  }
  const auto is_known = [&](const Token& token) {
    return sequences.empty() || (holds_on(sequences.back().grid, in_previous, token.to) &&
                                 holds_on(sequences.back().grid, in_previous, token.from));
  };
  sequences.push_back(
      merge_ranks(runs.back(), std::move(largest), model.grids.back(), model.shapes, is_known));
  return sequences;
}

std::vector<double> shares_in_common(std::span<const Run> runs) {
  std::set<ShapeId> known;
  for (const std::vector<Call>& calls : runs.back().ranks) {
    for (const Call& call : calls) known.insert(call.shape);
  }
  std::vector<double> shares;
  for (const Run& run : runs) {
    const std::vector<Call>& calls = run.ranks.back();
    const auto common =
        std::ranges::count_if(calls, [&](const Call& call) { return known.contains(call.shape); });
    shares.push_back(static_cast<double>(common) / static_cast<double>(calls.size()));
  }
  return shares;
}

}  // namespace

Model model_of(std::span<const trace::Trace> traces) {
  Model model;
  std::vector<Run> runs = read_runs(traces, model.shapes);
  for (const auto& [comm, members] : runs.back().members) {
    if (!runs.back().nodes.contains(comm)) continue;
    model.ranks_per_node = std::max(model.ranks_per_node, static_cast<Rank>(members.size()));
  }

  std::vector<GridEvidence> evidence;
  evidence.reserve(runs.size());
  for (const Run& run : runs) evidence.push_back(evidence_in(run, model.shapes));
  Grids found = find_grids(evidence);
  model.grids = std::move(found.grids);
  model.grid_rule = std::move(found.rule);

  std::vector<Sequence> sequences = sequences_of(runs, model);
  Sequence& largest = sequences.back();
  choose_directions(largest, model.grid_rule.growing_axes(), model.shapes);
  model.loads = largest.loads;
  model.all = largest.all;
  model.left_out = largest.left_out;

  model.outline =
      located({traces.back().name}, [&] { return outline_of(sequences, model.shapes); });
  model.shares_in_common = shares_in_common(runs);
  pool_small_collectives(model.outline, model.shapes);
  pool_short_compute(model.outline, model.shapes);
  model.laws = fit_laws(model.outline, model.grids, model.shapes);
  return model;
}

}  // namespace tryst::skeleton
