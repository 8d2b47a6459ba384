#include "validate/fitting/way_fit.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "machine/settings.hpp"
#include "validate/calibration/least_squares.hpp"
#include "validate/calibration/machine_fit.hpp"
#include "validate/fitting/costs/job_costs.hpp"
#include "validate/fitting/rows/prediction.hpp"
#include "validate/fitting/rows/rows.hpp"
#include "validate/rigs/rig.hpp"

namespace tryst {
namespace {

/// Of the eager limits that do best with the costs so far, so many get costs of their own.
constexpr std::size_t refitted_limits = 3;
/// A Cassini's. Tables double their sizes, so any limit from 128 to 255 B fits them alike.
constexpr Bytes usual_inline_limit = 192_B;

/// Only to start the fit from.
Survey rough_survey(std::span<const MeasuredCase> cases) {
  Survey survey{.is_within_node = cases.front().is_within_node(), .empty_message = Time::max()};
  double rate = 1e6;
  std::optional<Time> pingpong;
  for (const MeasuredCase& measured : cases) {
    const Time time = measured.timing().median;
    const auto steps = std::max<std::int64_t>(std::bit_width<std::uint32_t>(measured.ranks - 1), 1);
    survey.empty_message = std::min(survey.empty_message, time / steps);
    if (measured.item.source.file == "pingpong.lua")
      pingpong = std::min(pingpong.value_or(time), time);
    rate = std::max(rate, static_cast<double>(size_of(measured).count()) / time.seconds());
  }
  survey.empty_message = pingpong.value_or(survey.empty_message);
  survey.rate = Rate(rate);
  return survey;
}

/// A run of eager limits that give the same predictions, since no message has a size between them.
struct LimitRange {
  std::vector<Bytes> limits;
  std::vector<double> errors;
};

class WayFit {
 public:
  WayFit(const Machine& base, std::span<const MeasuredCase> cases)
      : base_(base),
        cases_(cases),
        survey_(rough_survey(cases)),
        unknowns_(unknowns_for(survey_, true)) {
    for (const MeasuredCase& measured : cases) {
      observations_.push_back({.probe = {measured.item},
                               .placement = placement_of(measured),
                               .time = measured.timing().median * measured.messages,
                               .is_mean_of_ranks = measured.is_mean_of_ranks});
    }
  }

  MachineFit run() {
    choose_unknowns();
    std::erase_if(unknowns_.values, [&](const Unknown& of) { return is_forced(base_, of.key); });
    if (is_forced(base_, unknowns_.eager_limit_key)) return fit_with_given_limit();
    MachineFit best = fit_with({8_KiB}, {});
    // The limit and the costs depend on each other, so they are found in turns.
    std::vector<Bytes> tried;
    for (int turn = 0; turn < 2; ++turn) {
      std::vector<Bytes> limits = promising_limits(best);
      std::erase_if(limits, [&](Bytes limit) { return std::ranges::count(tried, limit) > 0; });
      if (limits.empty()) break;
      tried.insert(tried.end(), limits.begin(), limits.end());
      const MachineFit fit = fit_with(limits, best.assignments);
      if (turn == 0 || robust_loss(fit.errors) < robust_loss(best.errors)) best = fit;
    }
    if (!shows_limit_) {
      warnings_.push_back(fmt::format("These message sizes are not enough to determine {}.",
                                      unknowns_.eager_limit_key));
      best.assignments.erase(best.assignments.begin());
    }
    add_warnings(best.warnings, warnings_);
    return best;
  }

 private:
  MachineFit fit_with_given_limit() const {
    const ProtocolConfig& config = base_.protocols;
    const Bytes limit = survey_.is_within_node
                            ? config.shared_memory.eager_limit.value_or(Bytes::max())
                            : config.mpi.eager_limit;
    MachineFit fit = fit_with({limit}, {});
    fit.assignments.erase(fit.assignments.begin());
    add_warnings(fit.warnings, warnings_);
    return fit;
  }

  void forget(std::string_view key) {
    std::erase_if(unknowns_.values, [&](const Unknown& of) { return of.key == key; });
  }

  void choose_unknowns() {
    // These take probes of their own.
    for (const char* key : {"mpi.pack_bandwidth", "mpi.request_check_cost", "mpi.socket_buffer",
                            "shared_memory.send_tail", "shared_memory.fetch_cost"})
      forget(key);
    if (std::ranges::none_of(
            cases_, [](const MeasuredCase& of) { return of.item.parameters.contains("depth"); }))
      forget("mpi.match_cost");
    if (std::ranges::all_of(cases_, [](const MeasuredCase& of) { return of.messages > 1; })) {
      forget("mpi.copy_bandwidth");
      forget("mpi.reduce_bandwidth");
    }
    if (survey_.is_within_node) return;
    choose_nic_costs();
    choose_hop_latency();
    bound_receive_overhead();
    if (std::ranges::any_of(cases_, [](const MeasuredCase& of) { return of.ranks_per_node > 1; })) {
      // Below the overheads, or one pair would be taken to fill the NIC.
      unknown("nic.gap").guess /= 16;
      return;
    }
    forget("nic.gap");
    Time quickest = survey_.empty_message;
    for (const MeasuredCase& measured : cases_)
      quickest = std::min(quickest, measured.timing().median);
    if (base_.network.gap * 4 > quickest) fixed_.push_back({"nic.gap", "0ns"});
    warnings_.emplace_back(
        "With one rank on a node, nic.gap cannot be told from the overheads, which get the whole "
        "cost of a message. osu_mbw_mr with several pairs tells them apart.");
  }

  Unknown& unknown(std::string_view key) {
    return *std::ranges::find(unknowns_.values, key, &Unknown::key);
  }

  /// These make a step and a steeper slope among the short sizes, which a table has many of.
  void choose_nic_costs() {
    if (base_.protocols.nic.inline_limit == Bytes::max())
      fixed_.push_back({.key = "nic.inline_limit",
                        .value = to_exact_string(usual_inline_limit),
                        .is_assumed = true});
    unknowns_.values.push_back({"nic.fetch_latency", false, survey_.empty_message.seconds() / 4});
    unknowns_.values.push_back(
        {"mpi.eager_copy_bandwidth", true, 0.25 / survey_.rate.bytes_per_second()});
  }

  /// Only where the tables say where their ranks ran, and that was at several distances.
  void choose_hop_latency() {
    std::set<int> distances;
    for (const MeasuredCase& measured : cases_) {
      if (measured.mapping.empty()) continue;
      const std::vector<NodeId> nodes = nodes_of(measured.placement);
      const auto topology = topology_of(base_, nodes.back() + 1);
      for (std::size_t i = 1; i < nodes.size(); ++i)
        distances.insert(topology->hops(nodes[i - 1], nodes[i]));
    }
    if (distances.size() < 2) return;
    unknowns_.values.push_back({"network.hop_latency", false, survey_.empty_message.seconds() / 8});
  }

  /// A one-way stream runs at the pace of the larger overhead, and only bounds the other.
  void bound_receive_overhead() {
    const auto is_two_way = [](const MeasuredCase& of) {
      return of.item.parameters.contains("both_ways");
    };
    const auto is_benchmark = [](const MeasuredCase& of) { return of.messages > 1; };
    if (std::ranges::any_of(cases_, is_two_way) || !std::ranges::all_of(cases_, is_benchmark))
      return;
    forget("mpi.recv_overhead");
    unknown("mpi.send_overhead").bounded_key = "mpi.recv_overhead";
    warnings_.emplace_back(
        "These tables show only the larger overhead, which is taken to be the sender's. The "
        "receiver's is set to half of it. Add the output of osu_bibw to measure both.");
  }

  Assignment limit_of(Bytes limit) const {
    return {unknowns_.eager_limit_key, to_exact_string(limit)};
  }

  MachineFit fit_with(const std::vector<Bytes>& limits,
                      const std::vector<Assignment>& start) const {
    Unknowns unknowns = unknowns_;
    unknowns.mechanisms.clear();
    for (const Bytes limit : limits) {
      Mechanism& mechanism = unknowns.mechanisms.emplace_back(Mechanism{limit_of(limit)});
      mechanism.insert(mechanism.end(), fixed_.begin(), fixed_.end());
    }
    for (Unknown& next : unknowns.values) {
      const auto found = std::ranges::find(start, next.key, &Assignment::key);
      if (found == start.end()) continue;
      const double value = next.is_rate ? 1 / parse_rate(found->value).bytes_per_second()
                                        : parse_time(found->value).seconds();
      // A guess also sets the scale of the steps, so it must not vanish.
      next.guess = std::max(value, next.guess / 20);
    }
    return fit_machine(base_, unknowns, observations_);
  }

  std::vector<double> errors_with(const MachineFit& fit, Bytes limit) const {
    Machine machine = base_;
    const ParameterTable table = parameters_of(machine);
    for (const auto& [key, value, is_assumed] : fit.assignments) table.at(key).assign({value});
    table.at(unknowns_.eager_limit_key).assign({limit_of(limit).value});
    std::vector<double> errors;
    for (const CasePrediction& prediction : predict(cases_, machine))
      errors.push_back(relative_error(prediction, cases_[errors.size()]));
    return errors;
  }

  std::vector<Bytes> promising_limits(const MachineFit& fit) {
    std::vector<LimitRange> ranges;
    for (Bytes limit = 64_B; limit <= 1_MiB; limit = limit * 2) {
      std::vector<double> errors = errors_with(fit, limit);
      if (ranges.empty() || ranges.back().errors != errors)
        ranges.push_back({{}, std::move(errors)});
      ranges.back().limits.push_back(limit);
    }
    shows_limit_ = ranges.size() > 1;
    std::ranges::stable_sort(ranges, {},
                             [](const LimitRange& of) { return robust_loss(of.errors); });
    ranges.resize(std::min(ranges.size(), refitted_limits));
    std::vector<Bytes> limits(ranges.size());
    std::ranges::transform(ranges, limits.begin(),
                           [](const LimitRange& of) { return of.limits[of.limits.size() / 2]; });
    return limits;
  }

  const Machine& base_;
  std::span<const MeasuredCase> cases_;
  std::vector<std::string> warnings_;
  Survey survey_;
  Unknowns unknowns_;
  Mechanism fixed_;
  std::vector<Observation> observations_;
  bool shows_limit_ = false;
};

}  // namespace

MachineFit fit_way(const Machine& base, std::span<const MeasuredCase> cases) {
  return WayFit(base, cases).run();
}

}  // namespace tryst
