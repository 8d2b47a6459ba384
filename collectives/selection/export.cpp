#include "collectives/selection/export.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include <fmt/format.h>

#include "collectives/planner.hpp"
#include "collectives/selection/table.hpp"

namespace tryst::coll {

namespace {

constexpr int open_mpi_widest_chain = 32;

/// By rank count, without picks that repeat the one before. The first of each starts at size 0.
using PicksByRanks = std::map<Rank, std::vector<Pick>>;

std::map<CollectiveKind, PicksByRanks> grouped(std::span<const Pick> picks) {
  std::map<CollectiveKind, PicksByRanks> groups;
  for (Pick pick : picks) {
    std::vector<Pick>& group = groups[pick.kind][pick.ranks];
    if (group.empty()) pick.size = 0_B;
    if (group.empty() || group.back().variant != pick.variant) group.push_back(pick);
  }
  return groups;
}

std::string table_rules(const PicksByRanks& groups) {
  std::string text;
  for (auto group = groups.begin(); group != groups.end(); ++group) {
    std::string ranks = fmt::format("ranks>={}", group->first);
    if (std::next(group) != groups.end())
      ranks += fmt::format(" ranks<{}", std::next(group)->first);
    const std::vector<Pick>& row = group->second;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!row[i].variant.algorithm) continue;
      std::string sizes;
      if (i > 0) sizes += " size>=" + to_exact_string(row[i].size);
      if (i + 1 < row.size()) sizes += " size<" + to_exact_string(row[i + 1].size);
      text += fmt::format("{}  {}{}  {}\n", name_of(row[i].kind), ranks, sizes,
                          to_string(row[i].variant));
    }
  }
  return text;
}

int open_mpi_id(CollectiveKind kind) {
  using enum CollectiveKind;
  static const std::map<CollectiveKind, int> ids{{allgather, 0},       {allgatherv, 1},
                                                 {allreduce, 2},       {alltoall, 3},
                                                 {alltoallv, 4},       {barrier, 6},
                                                 {bcast, 7},           {exscan, 8},
                                                 {gather, 9},          {CollectiveKind::reduce, 11},
                                                 {reduce_scatter, 12}, {scan, 14},
                                                 {scatter, 15}};
  return ids.at(kind);
}

/// Open MPI's rules go by the blocks of all ranks together in these collectives.
Bytes open_mpi_rule_size(const Pick& pick) {
  using enum CollectiveKind;
  constexpr std::array by_total{allgather, alltoall, gather, scatter, reduce_scatter};
  return std::ranges::count(by_total, pick.kind) > 0 ? pick.size * pick.ranks : pick.size;
}

std::string open_mpi_rules_of(CollectiveKind kind, PicksByRanks groups) {
  // Open MPI would give smaller communicators the first rules.
  groups.try_emplace(1, std::vector{Pick{kind, 1}});

  std::string text =
      fmt::format("\n{} # {}\n{} # rank counts\n", open_mpi_id(kind), name_of(kind), groups.size());
  for (const auto& [ranks, row] : groups) {
    text +=
        fmt::format("{} # ranks and more\n{} # rules: from bytes, algorithm, fan-out, segment\n",
                    ranks, row.size());
    for (const Pick& pick : row) {
      const auto& [algorithm, radix, segment] = pick.variant;
      text += fmt::format("{} {} {} {} # {}\n", open_mpi_rule_size(pick).count(),
                          algorithm ? algorithm->open_mpi : 0, radix, segment.count(),
                          to_string(pick.variant));
    }
  }
  return text;
}

Variable open_mpi_variable(std::string_view name, std::string value) {
  return {fmt::format("OMPI_MCA_coll_tuned_{}", name), std::move(value)};
}

Variable knomial_variable(int radix) {
  return open_mpi_variable("bcast_algorithm_knomial_radix", std::to_string(radix));
}

std::vector<Variable> open_mpi_forcing(const Variant& variant) {
  const Algorithm& algorithm = *variant.algorithm;
  std::vector variables{open_mpi_variable("use_dynamic_rules", "1")};
  const auto add = [&](std::string_view suffix, std::int64_t value) {
    variables.push_back(open_mpi_variable(
        fmt::format("{}_algorithm{}", name_of(algorithm.kind), suffix), std::to_string(value)));
  };
  add("", algorithm.open_mpi);
  if (has_one_radix_in_open_mpi(algorithm)) {
    variables.push_back(knomial_variable(variant.radix));
  } else if (variant.radix != 0) {
    add("_chain_fanout", variant.radix);
  }
  if (variant.segment != 0_B) add("_segmentsize", variant.segment.count());
  return variables;
}

std::vector<Variable> mpich_forcing(const Variant& variant) {
  const Algorithm& algorithm = *variant.algorithm;
  std::string prefix = fmt::format("MPIR_CVAR_{}", name_of(algorithm.kind));
  for (char& letter : prefix) letter = static_cast<char>(std::toupper(letter));
  // Unless the device's own collective is off, MPICH may not look at the algorithm.
  std::vector<Variable> variables{{prefix + "_DEVICE_COLLECTIVE", "0"},
                                  {prefix + "_INTRA_ALGORITHM", std::string(algorithm.mpich)}};
  static const std::map<std::string_view, std::string> radix_variables{
      {"dissemination", "MPIR_CVAR_BARRIER_DISSEM_KVAL"},
      {"recursive_multiplying", "MPIR_CVAR_ALLREDUCE_RECURSIVE_MULTIPLYING_KVAL"},
      {"scattered", "MPIR_CVAR_ALLTOALL_THROTTLE"}};
  if (variant.radix != 0) {
    variables.push_back({radix_variables.at(algorithm.name), std::to_string(variant.radix)});
  }
  return variables;
}

}  // namespace

std::string to_string(const Variant& variant) {
  if (!variant.algorithm) return "default";
  return algorithm_label(variant.algorithm->name, variant.radix, variant.segment);
}

bool offers(Library library, const Variant& variant) {
  const Algorithm& algorithm = *variant.algorithm;
  if (library == Library::mpich) return !algorithm.mpich.empty() && variant.segment == 0_B;
  // A rules file has no field for the window of linear_sync.
  const bool takes_radix = has_one_radix_in_open_mpi(algorithm) ||
                           (algorithm.name == "chain" && variant.radix <= open_mpi_widest_chain);
  return algorithm.open_mpi != 0 && (variant.radix == 0 || takes_radix);
}

bool has_one_radix_in_open_mpi(const Algorithm& algorithm) { return algorithm.name == "knomial"; }

bool has_rules_by_size_in_open_mpi(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind != alltoallv && kind != scan && kind != exscan;
}

std::string selection_table_text(std::span<const Pick> picks, const std::string& base) {
  const Table defaults = load_table(base);
  const std::string& built_in = defaults.back().where.file;
  std::string text = fmt::format("format 1\nextends {}\n", built_in);
  for (const auto& [kind, groups] : grouped(picks)) text += table_rules(groups);
  for (const Rule& rule : defaults) {
    if (rule.where.file != built_in) text += rule.text + "\n";
  }
  return text;
}

std::string open_mpi_rules_text(std::span<const Pick> picks) {
  const std::map<CollectiveKind, PicksByRanks> collectives = grouped(picks);
  std::string text = fmt::format("{} # collectives\n", collectives.size());
  for (const auto& [kind, groups] : collectives) text += open_mpi_rules_of(kind, groups);
  return text;
}

std::vector<Variable> variables_for_rules(std::span<const Pick> picks,
                                          const std::string& rules_file) {
  std::vector variables{open_mpi_variable("use_dynamic_rules", "1"),
                        open_mpi_variable("dynamic_rules_filename", rules_file)};
  const auto knomial = std::ranges::find_if(picks, [](const Pick& pick) {
    return pick.variant.algorithm && has_one_radix_in_open_mpi(*pick.variant.algorithm);
  });
  if (knomial != picks.end()) variables.push_back(knomial_variable(knomial->variant.radix));
  return variables;
}

std::vector<Variable> variables_forcing(Library library, const Variant& variant) {
  if (!variant.algorithm) return {};
  return library == Library::openmpi ? open_mpi_forcing(variant) : mpich_forcing(variant);
}

}  // namespace tryst::coll
