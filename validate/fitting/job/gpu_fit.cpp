#include "validate/fitting/job/gpu_fit.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "machine/exchange/gpu_import.hpp"
#include "machine/settings.hpp"
#include "validate/fitting/costs/gpu_costs.hpp"

namespace tryst {
namespace {

using GpuMatrix = std::vector<std::vector<double>>;

/// Of all the tests and all the pairs of GPUs that are `wanted`. Zero if there is none.
double median_cell(std::span<const PeerTest> tests, GpuMatrix PeerTest::* matrix,
                   const auto& is_wanted) {
  std::vector<double> cells;
  for (const PeerTest& test : tests) {
    for (std::size_t from = 0; from < (test.*matrix).size(); ++from) {
      for (std::size_t to = 0; to < (test.*matrix).size(); ++to) {
        if (is_wanted(from, to)) cells.push_back((test.*matrix)[from][to]);
      }
    }
  }
  return cells.empty() ? 0 : quantile(cells, 0.5);
}

/// A pair that is hardly faster with peer access than without has no link of its own.
GpuMatrix link_rates_in(std::span<const PeerTest> tests, double staged) {
  const std::size_t gpus = tests.front().direct_gigabytes_per_second.size();
  GpuMatrix rates(gpus, std::vector<double>(gpus));
  for (std::size_t from = 0; from < gpus; ++from) {
    for (std::size_t to = 0; to < gpus; ++to) {
      const double direct = median_cell(
          tests, &PeerTest::direct_gigabytes_per_second,
          [&](std::size_t row, std::size_t column) { return row == from && column == to; });
      if (from != to && direct > 1.5 * staged) rates[from][to] = direct * 1e9;
    }
  }
  return rates;
}

bool is_rooted_nccl_call(const MeasuredCase& measured) {
  const std::string& file = measured.item.source.file;
  return measured.path() == DataPath::nccl && (file == "bcast.lua" || file == "reduce.lua");
}

std::string call_timed_by(const MeasuredCase& measured) {
  const auto queued = measured.item.parameters.find("collective");
  if (queued != measured.item.parameters.end()) return queued->second;
  return std::filesystem::path(measured.item.source.file).stem();
}

/// Hopper's switch is the first that can, and the first that is faster than Ampere's 300 GB/s.
bool could_sum_in_switch(const GpuNode& node) { return node.link_bandwidth > Rate(325e9); }

/// What each GPU must send in the case, by any algorithm, if a switch joins them. Zero if unknown.
Bytes least_through_port(const MeasuredCase& measured, const GpuNode& node) {
  const std::string call = call_timed_by(measured);
  const Bytes size = located(measured.where, [&] { return size_of(measured); });
  const Rank others = measured.ranks - 1;
  if (call == "allreduce")
    return could_sum_in_switch(node) ? size : size * 2 * others / measured.ranks;
  return call == "allgather" || call == "reduce_scatter" || call == "alltoall" ? size * others
                                                                               : 0_B;
}

}  // namespace

std::vector<Assignment> wiring_in(std::span<const MeasuredCase> cases, const Machine& machine) {
  /// The stated rate may be a measured one, and a little low.
  constexpr double margin = 1.1;
  /// With so much to send, NCCL would fill more than one link if it had them.
  constexpr Bytes filling = 32_MiB;
  /// No GPU whose links are pairwise has more in all. The most, 450 GB/s, are GH200's and MI300X's.
  constexpr double most_of_pairwise_links = 500e9;

  const GpuNode& node = machine.protocols.gpu.node;
  if (node.count < 3 || node.link_bandwidth.is_unlimited() || !node.link_counts.empty() ||
      !is_guess(machine, "gpu.links"))
    return {};
  bool has_filled_links = false;
  for (const MeasuredCase& measured : cases) {
    if (measured.path() == DataPath::host || !measured.is_within_node() || measured.ranks < 3 ||
        measured.ranks > node.count)
      continue;
    const Bytes sent = least_through_port(measured, node);
    if (measured.timing().median.scaled(margin) < sent / node.link_bandwidth)
      return {{"gpu.links", "pairwise"}};
    has_filled_links |=
        measured.path() == DataPath::nccl && measured.ranks == node.count && sent >= filling;
  }
  if (has_filled_links) return {{"gpu.links", "switch"}};
  const double in_all = (node.count - 1) * node.link_bandwidth.bytes_per_second();
  return {{"gpu.links", in_all > most_of_pairwise_links ? "switch" : "pairwise", true}};
}

void warn_of_nvls(std::span<const MeasuredCase> cases, const Machine& machine,
                  std::vector<std::string>& warnings) {
  const GpuNode& node = machine.protocols.gpu.node;
  const auto may_have_used_it = [](const MeasuredCase& of) {
    return of.path() == DataPath::nccl && of.ranks_per_node > 2 && call_timed_by(of) == "allreduce";
  };
  if (node.wiring != GpuWiring::switched || !could_sum_in_switch(node) ||
      std::ranges::none_of(cases, may_have_used_it))
    return;
  warnings.emplace_back(
      "On such GPUs NCCL may sum in their switch (NVLS), which Tryst does not model. Rings and "
      "trees are fitted in its place, so expect the largest errors in an allreduce within one "
      "node. Runs with NCCL_NVLS_ENABLE=0 are free of it.");
}

std::vector<Assignment> values_in(std::span<const PeerTest> tests, const Machine& machine) {
  if (tests.empty()) return {};
  const std::size_t gpus = tests.front().direct_gigabytes_per_second.size();
  const std::int32_t described = machine.protocols.gpu.node.count;
  if (described > 0 && std::cmp_not_equal(described, gpus)) {
    throw InputError(
        machine.provenance_of("gpu.per_node").where,
        fmt::format("gpu.per_node is {}, but the peer-to-peer test has seen {}", described, gpus));
  }
  const auto rate = [](double gigabytes) { return to_string(Rate(gigabytes * 1e9)); };
  // From a GPU to itself, the test counts each byte as it is read and as it is written.
  std::vector<Assignment> values{
      {"gpu.per_node", std::to_string(gpus)},
      {"gpu.memory_bandwidth",
       rate(median_cell(tests, &PeerTest::direct_gigabytes_per_second, std::equal_to()))}};
  if (const double launch = median_cell(tests, &PeerTest::launch_microseconds, std::not_equal_to());
      launch > 0)
    values.push_back({"gpu.launch_cost", fmt::format("{:.3g}us", launch)});
  if (gpus > 1) {
    const double staged =
        median_cell(tests, &PeerTest::staged_gigabytes_per_second, std::not_equal_to());
    values.push_back({"gpu.host_bandwidth", rate(staged)});
    const auto links = settings_for_links(link_rates_in(tests, staged));
    if (links.empty()) values.push_back({"gpu.links", "host"});
    for (const auto& [key, value] : links) {
      if (!value.empty() || machine.provenance.contains(key)) values.push_back({key, value});
    }
  }
  std::erase_if(values, [&](const Assignment& of) { return is_forced(machine, of.key); });
  return values;
}

void leave_out_root_rates(std::vector<MeasuredCase>& cases, std::vector<std::string>& warnings) {
  std::map<Rank, Time> quickest;
  for (const MeasuredCase& measured : cases) {
    if (!is_rooted_nccl_call(measured)) continue;
    Time& least = quickest.try_emplace(measured.ranks, Time::max()).first->second;
    least = std::min(least, measured.timing().median);
  }
  if (quickest.empty()) return;
  // A whole call passes through every rank in turn.
  const auto& [most_ranks, slowest] = *quickest.rbegin();
  const auto half = quickest.upper_bound(most_ranks / 2);
  if (half == quickest.begin() || slowest.seconds() > 1.25 * std::prev(half)->second.seconds())
    return;
  if (std::ranges::all_of(cases, is_rooted_nccl_call)) return;
  std::erase_if(cases, is_rooted_nccl_call);
  warnings.emplace_back(
      "NCCL's rows of bcast and reduce take no longer on more ranks, so they are the root's rate, "
      "as "
      "nccl-tests prints it, and are left out. Its own output can be fitted.");
}

JobFit fit_gpu_jobs(Machine base, std::span<Row> rows, std::span<const std::string_view> settled) {
  for (const std::string_view key : settled) base.provenance[std::string(key)].origin = Origin::set;
  // The fit finds one table, which is then that of the GPUs.
  CollectiveConfig& collectives = base.collectives;
  if (collectives.gpu_selection) {
    collectives.selection = *std::exchange(collectives.gpu_selection, {});
    collectives.selection_text.reset();
  }
  JobFit fit = fit_jobs(base, rows);
  for (Assignment& assignment : fit.within_node.assignments) {
    if (assignment.key == "collectives.selection") assignment.key = "gpu_mpi.selection";
  }
  if (!is_given(base, "gpu.launch_cost"))
    fit.within_node.assignments.push_back({"gpu.launch_cost", "2us", true});
  return fit;
}

}  // namespace tryst
