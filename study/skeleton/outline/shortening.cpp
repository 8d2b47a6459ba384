#include "study/skeleton/outline/shortening.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst::skeleton {
namespace {

using enum Statement::Type;

/// Its size is small, and no law of the ranks.
bool is_small_collective(const Statement& statement, const Shapes& shapes) {
  constexpr double small_size = 512;
  if (!statement.is_call()) return false;
  const Shape& shape = shapes[statement.token.shape];
  const auto is_alike = [&](const Sample& sample) {
    return sample.bytes >= sample.runs * (statement.bytes / 2 - 8);
  };
  return shape.kind == Shape::Kind::collective && !shape.posts_request &&
         statement.guard.admits_all() && statement.bytes <= small_size &&
         std::ranges::all_of(statement.samples, is_alike);
}

/// Small collectives of one kind.
struct Pool {
  Statement call;
  std::int64_t passes = 0;
  std::map<std::string, std::int64_t> sites;
};

class Pooler {
 public:
  Pooler(Shapes& shapes, std::size_t traces) : shapes_(shapes), work_(traces) {}

  /// `passes` is how often it runs in the largest trace.
  void take(const Statement& statement, std::int64_t passes) {
    for (std::size_t i = 0; i < work_.size(); ++i) work_[i].work += statement.samples[i].work;
    if (!statement.is_call()) return;
    Shape shape = shapes_[statement.token.shape];
    const std::string site = std::exchange(shape.site, {});
    shape.options.clear();
    Token token = statement.token;
    token.shape = shapes_.id_of(shape);
    auto pool = std::ranges::find(pools_, token, [](const Pool& p) { return p.call.token; });
    if (pool == pools_.end()) {
      pool = pools_.insert(pool, {{.token = token, .samples = std::vector<Sample>(work_.size())}});
    }
    pool->passes += passes;
    pool->sites[site] += passes;
    for (std::size_t i = 0; i < work_.size(); ++i) {
      pool->call.samples[i] += {statement.samples[i].runs, statement.samples[i].bytes};
    }
  }

  void add_to(Outline& outline) {
    const std::size_t first = outline.size();
    for (Pool& pool : pools_) {
      Shape shape = shapes_[pool.call.token.shape];
      shape.site = std::ranges::max_element(pool.sites, {}, [](const auto& site) {
                     return site.second;
                   })->first;
      if (pool.sites.size() > 1) {
        shape.site += fmt::format(" and {}", counted(std::ssize(pool.sites) - 1, "other site"));
      }
      pool.call.token.shape = shapes_.id_of(shape);
      if (pool.passes > 1) outline.push_back(bound(begin_loop, pool.passes, 1));
      outline.push_back(pool.call);
      if (pool.passes > 1) outline.push_back(bound(end_loop, 0, pool.passes));
    }
    for (std::size_t i = 0; i < work_.size(); ++i) outline[first].samples[i].work = work_[i].work;
  }

 private:
  Statement bound(Statement::Type type, std::int64_t passes, std::int64_t runs) const {
    return {.type = type,
            .passes = passes,
            .samples = std::vector<Sample>(work_.size(), {static_cast<double>(runs)})};
  }

  Shapes& shapes_;
  std::vector<Sample> work_;
  std::vector<Pool> pools_;
};

/// The end of the small collectives from `first` on, which may be in short loops.
std::size_t end_of_small_collectives(const Outline& outline, std::size_t first,
                                     const Shapes& shapes) {
  constexpr std::int64_t short_loop = 64;
  std::size_t end = first;
  int depth = 0;
  for (std::size_t i = first; i < outline.size(); ++i) {
    if (outline[i].type == begin_loop && outline[i].passes <= short_loop) {
      ++depth;
    } else if (outline[i].type == end_loop) {
      --depth;
    } else if (!is_small_collective(outline[i], shapes)) {
      break;
    }
    if (depth == 0) end = i + 1;
  }
  return end;
}

void add_pooled(Outline& outline, std::span<const Statement> statements, Shapes& shapes) {
  Pooler pooler(shapes, statements.front().samples.size());
  std::vector<std::int64_t> passes{1};
  for (const Statement& statement : statements) {
    if (statement.type == begin_loop) passes.push_back(passes.back() * statement.passes);
    if (statement.type == end_loop) passes.pop_back();
    pooler.take(statement, passes.back());
  }
  pooler.add_to(outline);
}

double compute_of(const Statement& statement) {
  const Work& work = statement.samples.back().work;
  return work.mean + work.root_extra;
}

/// Whether the part's share of the whole grows with the ranks, as that of packing a surface does
/// beside the work on a volume. It then needs a law of its own.
bool gains_on(const Outline& outline, const std::vector<std::size_t>& part,
              const std::vector<std::size_t>& whole) {
  constexpr double least_share = 0.01;
  constexpr double clear_growth = 1.3;
  const auto share_in = [&](std::size_t trace) {
    const auto sum = [&](const std::vector<std::size_t>& statements) {
      double seconds = 0;
      for (const std::size_t at : statements) seconds += outline[at].samples[trace].work.mean;
      return seconds;
    };
    return sum(whole) > 0 ? sum(part) / sum(whole) : 0;
  };
  const double in_largest = share_in(outline.front().samples.size() - 1);
  return in_largest >= least_share && in_largest > clear_growth * share_in(0);
}

/// The statements are those of one block that the same ranks run. A stretch of `enough` keeps its
/// place.
void pool_compute_of(Outline& outline, const std::vector<std::size_t>& statements, double enough) {
  const auto weight = [&](std::size_t statement) { return compute_of(outline[statement]); };
  const double least = std::min(enough, weight(std::ranges::max(statements, {}, weight)));
  const auto is_long = [&](std::size_t statement) { return weight(statement) >= least; };

  std::vector<std::size_t> brief;
  std::ranges::remove_copy_if(statements, std::back_inserter(brief), is_long);
  const bool stay_apart = gains_on(outline, brief, statements);
  const std::size_t longest_brief = stay_apart ? std::ranges::max(brief, {}, weight) : 0;

  // Decided first, since pooling changes the weights.
  std::vector<std::size_t> carriers;
  std::size_t carrier = *std::ranges::find_if(statements, is_long);
  for (const std::size_t statement : statements) {
    if (is_long(statement)) carrier = statement;
    carriers.push_back(stay_apart && !is_long(statement) ? longest_brief : carrier);
  }
  for (std::size_t i = 0; i < statements.size(); ++i) {
    if (carriers[i] == statements[i]) continue;
    std::vector<Sample>& samples = outline[statements[i]].samples;
    for (std::size_t trace = 0; trace < samples.size(); ++trace) {
      outline[carriers[i]].samples[trace].work += std::exchange(samples[trace].work, {});
    }
  }
}

}  // namespace

void pool_small_collectives(Outline& outline, Shapes& shapes) {
  constexpr std::size_t fewest_pooled = 6;
  const std::vector<std::size_t> others = other_ends(outline);
  Outline pooled;
  for (std::size_t first = 0; first < outline.size();) {
    std::size_t end = end_of_small_collectives(outline, first, shapes);
    if (end - first >= fewest_pooled) {
      add_pooled(pooled, std::span(outline).subspan(first, end - first), shapes);
    } else {
      end = (outline[first].begins_block() ? others[first] : first) + 1;
      pooled.insert(pooled.end(), outline.begin() + first, outline.begin() + end);
    }
    first = end;
  }
  outline = std::move(pooled);
}

void pool_short_compute(Outline& outline, const Shapes& shapes) {
  // Of the compute in the main loop, or of that outside it.
  constexpr double least_share = 0.03;
  // By the start of their block, counted from 1, their guard, and the regions' ends before them.
  std::map<std::tuple<std::size_t, Guard, int>, std::vector<std::size_t>> groups;
  int region_ends = 0;
  std::vector<std::size_t> open{0};
  std::vector<bool> is_in_steps;
  double within = 0;
  double outside = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    groups[{open.back(), outline[i].guard, region_ends}].push_back(i);
    if (shapes[outline[i].token.shape].kind == Shape::Kind::pcontrol) ++region_ends;
    is_in_steps.push_back(open.size() > 1 && outline[open[1] - 1].type == begin_steps);
    (is_in_steps.back() ? within : outside) += compute_of(outline[i]);
    if (outline[i].begins_block()) open.push_back(i + 1);
    if (outline[i].ends_block()) open.pop_back();
  }
  for (const auto& [block, statements] : groups) {
    pool_compute_of(outline, statements,
                    least_share * (is_in_steps[statements.front()] ? within : outside));
  }
}

}  // namespace tryst::skeleton
