#include "runner/job/rows.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "runner/job/hosts.hpp"

namespace tryst {
namespace {

using RankList = std::vector<Rank>;

/// 2, 4, 8 and so on, and last `most` itself.
std::vector<std::size_t> rising_counts(std::size_t most) {
  std::vector<std::size_t> counts;
  for (std::size_t count = 2; count < most; count *= 2) counts.push_back(count);
  if (most > 1) counts.push_back(most);
  return counts;
}

RankList every_nth(std::span<const Rank> ranks, std::size_t step) {
  RankList chosen;
  for (std::size_t i = 0; i < ranks.size(); i += step) chosen.push_back(ranks[i]);
  return chosen;
}

/// The cases of one stage, each named as the row of a benchmark that does the same.
class Rows {
 public:
  Rows(RankList ranks, std::string label)
      : stage_{.ranks = std::move(ranks), .label = std::move(label)} {
    stage_.plan.ranks = static_cast<Rank>(stage_.ranks.size());
    stage_.plan.library_collectives = true;
  }

  /// The first `count` senders, and as many receivers.
  Rows(std::span<const Rank> senders, std::span<const Rank> receivers, std::size_t count,
       std::string label)
      : Rows(joined(senders.first(count), receivers.first(count)), std::move(label)) {}

  void add_pingpong(Bytes size) {
    const std::int64_t iterations = size > 256_KiB ? 4 : 16;
    add("pingpong", {{"size", text_of(size)}}, iterations, 2 * iterations);
  }

  void add_stream(Bytes size, bool goes_both_ways = false) {
    constexpr std::int64_t usual_window = 64;
    // A few long messages fill any link.
    const std::int64_t window = size > 16_KiB ? 8 : usual_window;
    const std::int64_t iterations = goes_both_ways ? 4 : 2;
    PatternParameters parameters{{"size", text_of(size)}};
    if (window != usual_window) parameters["window"] = std::to_string(window);
    if (goes_both_ways) parameters["both_ways"] = "true";
    add(goes_both_ways || stage_.plan.ranks == 2 ? "bandwidth" : "message_rate",
        std::move(parameters), iterations, iterations * window * (goes_both_ways ? 2 : 1));
  }

  void add_collectives() {
    constexpr Bytes largest_buffer = 16_MiB;
    add("barrier", {}, 1, 1);
    for (const std::string_view name : {"allreduce", "bcast", "reduce", "allgather", "alltoall"}) {
      const std::int64_t blocks = name == "allgather" || name == "alltoall" ? stage_.plan.ranks : 1;
      for (Bytes size = 8_B; size <= 2_MiB && size * blocks <= largest_buffer; size = size * 4)
        add(name, {{"size", text_of(size)}}, 1, 1);
    }
  }

  JobStage take() { return std::move(stage_); }

 private:
  static std::string text_of(Bytes size) { return std::to_string(size.count()); }

  static RankList joined(std::span<const Rank> first, std::span<const Rank> second) {
    RankList ranks(first.begin(), first.end());
    ranks.insert(ranks.end(), second.begin(), second.end());
    return ranks;
  }

  void add(std::string_view pattern, PatternParameters parameters, std::int64_t iterations,
           std::int64_t messages) {
    std::string name = case_name(std::string(pattern), parameters);
    parameters["iterations"] = std::to_string(iterations);
    stage_.plan.cases.push_back(
        {std::move(name), find_builtin_pattern(pattern)->source(), std::move(parameters)});
    stage_.messages.push_back(messages);
  }

  JobStage stage_;
};

class RowPlanner {
 public:
  explicit RowPlanner(std::span<const Site> sites)
      : sites_(sites),
        hosts_(ranks_by_host(sites)),
        are_bound_(std::ranges::all_of(sites, &Site::is_bound)) {}

  std::vector<JobStage> plan() && {
    plan_neighbours();
    if (are_bound_) plan_levels();
    if (hosts_.size() > 1) plan_network();
    plan_collectives();
    return std::move(stages_);
  }

 private:
  /// A kind of part, with the kind that holds it.
  struct Level {
    std::int16_t Site::* part;
    std::int16_t Site::* holder;
    const char* label;
  };

  RankList on_first_host(auto&& is_wanted) const {
    RankList ranks = hosts_.front();
    std::erase_if(ranks, [&](Rank rank) { return !is_wanted(sites_[rank]); });
    return ranks;
  }

  /// For one pair, with sizes that rise by `factor`.
  void add_sweep(Rank first, Rank second, std::int64_t factor, const std::string& label) {
    Rows rows({first, second}, label);
    for (Bytes size = 8_B; size <= 4_MiB; size = size * factor) {
      rows.add_pingpong(size);
      if (size <= 2_MiB) rows.add_stream(size);
    }
    // Only here does a rank pay both overheads, which tells them apart.
    for (const Bytes size : {8_B, 64_B}) rows.add_stream(size, true);
    stages_.push_back(rows.take());
  }

  /// A message rate, an eager copy, a long message that fits a cache, and one that does not.
  void add_pairs(std::span<const Rank> senders, std::span<const Rank> receivers, std::size_t count,
                 const std::string& label) {
    Rows rows(senders, receivers, count, label);
    for (const Bytes size : {8_B, 2_KiB, 64_KiB, 2_MiB}) rows.add_stream(size);
    if (count == std::min(senders.size(), receivers.size())) rows.add_stream(2_MiB, true);
    stages_.push_back(rows.take());
  }

  void add_rising_pairs(std::span<const Rank> senders, std::span<const Rank> receivers,
                        const std::string& label) {
    for (const std::size_t count : rising_counts(std::min(senders.size(), receivers.size())))
      add_pairs(senders, receivers, count, label);
  }

  /// Each rank with the next. With more of them, the caches and then the memories fill.
  void plan_neighbours() {
    const std::span<const Rank> ranks = hosts_.front();
    if (ranks.size() < 2) return;
    add_sweep(ranks[0], ranks[1], 2, "");
    add_rising_pairs(every_nth(ranks, 2), every_nth(ranks.subspan(1), 2), "neighbours");
  }

  /// From the part of rank 0 to the next, so that all pairs share the link between the two.
  void plan_levels() {
    constexpr std::array levels{Level{&Site::cache, &Site::numa, "between caches"},
                                Level{&Site::numa, &Site::socket, "between NUMA domains"},
                                Level{&Site::socket, nullptr, "between sockets"}};
    const Site& home = sites_.front();
    for (const Level& level : levels) {
      const RankList away = on_first_host([&](const Site& site) {
        return site.*level.part != home.*level.part &&
               (level.holder == nullptr || site.*level.holder == home.*level.holder);
      });
      if (away.empty()) continue;
      const auto in_part_of = [&](const Site& one) {
        return on_first_host([&](const Site& site) { return site.*level.part == one.*level.part; });
      };
      // Ranks 0 and 1 have had their sweep.
      if (away.front() != hosts_.front()[1]) add_sweep(0, away.front(), 4, level.label);
      add_rising_pairs(in_part_of(home), in_part_of(sites_[away.front()]), level.label);
    }
  }

  /// The first ranks of two nodes may share a NIC, where ranks from all over them do not.
  void plan_network() {
    constexpr std::size_t most_nics = 8;
    const std::size_t count = std::min(hosts_[0].size(), hosts_[1].size());
    const std::span<const Rank> near = std::span(hosts_[0]).first(count);
    const std::span<const Rank> far = std::span(hosts_[1]).first(count);
    add_sweep(near[0], far[0], 2, "");
    add_rising_pairs(near, far, "");
    for (std::size_t pairs = 2; pairs <= std::min(most_nics, count / 2); pairs *= 2) {
      add_pairs(every_nth(near, count / pairs), every_nth(far, count / pairs), pairs,
                "spread over the node");
    }
    std::set<std::int16_t> domains{sites_.front().numa};
    for (std::size_t slot = 1; are_bound_ && slot < count; ++slot) {
      const std::int16_t domain = sites_[near[slot]].numa;
      if (!domains.insert(domain).second) continue;
      Rows rows({near[slot], far[slot]}, fmt::format("from NUMA domain {}", domain));
      rows.add_pingpong(8_B);
      rows.add_stream(2_MiB);
      stages_.push_back(rows.take());
    }
  }

  void add_collectives(RankList ranks, const std::string& label = "") {
    Rows rows(std::move(ranks), label);
    rows.add_collectives();
    stages_.push_back(rows.take());
  }

  void plan_collectives() {
    const RankList& first = hosts_.front();
    const RankList domain =
        on_first_host([&](const Site& site) { return site.numa == sites_.front().numa; });
    if (are_bound_ && domain.size() > 1 && domain.size() < first.size())
      add_collectives(domain, "within a NUMA domain");
    if (first.size() > 1) add_collectives(first);
    for (const std::size_t nodes : rising_counts(hosts_.size())) {
      RankList leaders;
      RankList all;
      for (const RankList& host : std::span(hosts_).first(nodes)) {
        leaders.push_back(host.front());
        all.insert(all.end(), host.begin(), host.end());
      }
      add_collectives(leaders);
      if (all != leaders) add_collectives(all);
    }
  }

  std::span<const Site> sites_;
  HostRanks hosts_;
  bool are_bound_;
  std::vector<JobStage> stages_;
};

}  // namespace

std::vector<JobStage> row_stages(std::span<const Site> sites) { return RowPlanner(sites).plan(); }

}  // namespace tryst
