#include "study/trust/trust.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "machine/checks.hpp"
#include "machine/trust_record.hpp"
#include "sim/text.hpp"
#include "study/summary.hpp"
#include "study/trust/listed.hpp"

namespace tryst {
namespace {

/// A job is well beyond a check if it has more than so many times its nodes, or ranks on a node.
constexpr std::int64_t most_growth = 2;

/// The one kind of call that a built-in pattern stands for. Empty if it stands only for itself, as
/// `queues` does with its deep queues, or `training` with its mix.
std::string_view kind_on_any_path(std::string_view name) {
  constexpr auto exchanges =
      std::to_array<std::string_view>({"bandwidth", "halo", "message_rate", "overlap", "pingpong",
                                       "preposted", "ring", "wavefront"});
  if (std::ranges::count(exchanges, name) > 0) return call_kind::point_to_point;
  if (name == "rma") return call_kind::one_sided;
  if (name == "threaded") return call_kind::threaded;
  if (name == "collective_overlap") return call_kind::nonblocking_collective;
  const auto* collective = std::ranges::find(collective_names, name);
  return collective == collective_names.end() ? "" : *collective;
}

std::string kind_of_pattern(std::string_view name) {
  const auto [pattern, path] = without_path(name);
  const std::string_view kind = kind_on_any_path(pattern);
  return kind.empty() ? "" : on_path(kind, path);
}

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

/// Whether the check has seen each way that the work may load: the network, and a shared node.
bool covers(const Check& check, const Work& work) {
  return (work.nodes == 1 || check.nodes > 1) &&
         (work.ranks_per_node == 1 || check.ranks_per_node > 1);
}

/// Of each pattern that `is_wanted`, the check that covers the work and is most like it.
std::vector<Check> nearest_checks(const Machine& machine, const Work& work, const auto& is_wanted) {
  const std::string bind = binding_kind(machine.node.bind, work.ranks_per_node);
  const auto likeness = [&](const Check& check) {
    return std::tuple(
        are_alike(check, {check.work, 1, work.nodes, work.ranks_per_node, 0, 0, bind}),
        check.nodes * check.ranks_per_node, check.cases);
  };
  std::vector<Check> nearest;
  for (const Check& check : machine.trust.checks) {
    if (!is_wanted(check.work) || !covers(check, work)) continue;
    if (work.ranks_per_node > 1 && check.bind != bind) continue;
    const auto rival = std::ranges::find(nearest, check.work, &Check::work);
    if (rival == nearest.end()) {
      nearest.push_back(check);
    } else if (likeness(check) > likeness(*rival)) {
      *rival = check;
    }
  }
  return nearest;
}

/// The medians of several sets do not tell that of their union, but the largest bounds it. The
/// extent is what they all reached.
Check pooled(std::span<const Check> checks) {
  Check all = checks.front();
  std::vector<std::string> names{all.work};
  for (const Check& check : checks.subspan(1)) {
    names.push_back(check.work);
    all.cases += check.cases;
    all.nodes = std::min(all.nodes, check.nodes);
    all.ranks_per_node = std::min(all.ranks_per_node, check.ranks_per_node);
    all.median_error = std::max(all.median_error, check.median_error);
    all.max_error = std::max(all.max_error, check.max_error);
  }
  all.work = listed(names);
  return all;
}

bool rests_on(const Check& check, std::string_view key) {
  const auto [pattern, path] = without_path(check.work);
  if (key == "topology.nodes") return false;
  if (key.starts_with("gpu.")) return path != DataPath::host;
  if (key.starts_with("gpu_mpi.")) return path == DataPath::gpu;
  if (key.starts_with("nccl.")) return path == DataPath::nccl;
  if (path == DataPath::nccl && (key.starts_with("mpi.") || key.starts_with("shared_memory.") ||
                                 key.starts_with("collectives.")))
    return false;
  if (key.starts_with("topology.") || key.starts_with("network.") || key.starts_with("nic."))
    return check.nodes > 1;
  if (key.starts_with("shared_memory.") || key == "node.cores" || key == "node.bind")
    return check.ranks_per_node > 1;
  if (key.starts_with("collectives.") || key.starts_with("mpi.reduce_"))
    return kind_on_any_path(pattern) != call_kind::point_to_point;
  return true;
}

/// Why the checks no longer hold, or nothing if they do.
std::string voiding_change(const Machine& machine, std::span<const Check> checks) {
  if (machine.trust.is_edited) return "the machine file was edited after its checks";
  const std::vector<std::string_view> idle = idle_keys(machine);
  std::vector<std::string> keys = changed_since_check(machine);
  std::erase_if(keys, [&](const std::string& key) {
    // The checks say which of the named bindings they had.
    const bool is_named_binding =
        key == "node.bind" && binding_kind(machine.node.bind, 2) == machine.node.bind;
    return is_named_binding || std::ranges::count(idle, key) > 0 ||
           std::ranges::none_of(checks, [&](const Check& check) { return rests_on(check, key); });
  });
  if (keys.empty()) return "";
  return fmt::format("{} changed after the check of {}", listed(keys), pooled(checks).work);
}

std::string why_no_check(const Machine& machine, const Work& work, std::string_view kind) {
  bool has_any = false;
  bool has_network = false;
  bool has_other_binding = false;
  for (const Check& check : machine.trust.checks) {
    if (check.work != work.name && kind_of_pattern(check.work) != kind) continue;
    has_any = true;
    has_network |= check.nodes > 1;
    has_other_binding |= covers(check, work);
  }
  if (!has_any) return fmt::format("there is no check of {}", kind);
  if (has_other_binding) return fmt::format("the checks of {} had another binding", kind);
  if (work.nodes > 1 && !has_network)
    return fmt::format("the checks of {} stayed within a node", kind);
  return fmt::format("the checks of {}{} had one rank per node", kind,
                     work.nodes > 1 ? " between nodes" : "");
}

/// The workload's own check, or else those of its kinds of call. A kind that has none gets a
/// caveat.
std::vector<Check> checks_for(const Machine& machine, const Work& work,
                              std::vector<std::string>& caveats) {
  std::vector<Check> checks =
      nearest_checks(machine, work, [&](const std::string& name) { return name == work.name; });
  if (!checks.empty()) return checks;
  if (work.kinds.empty()) caveats.emplace_back("no message was sent, and only MPI is checked");
  for (const std::string_view kind : work.kinds) {
    const std::vector<Check> own = nearest_checks(
        machine, work, [&](const std::string& name) { return kind_of_pattern(name) == kind; });
    if (own.empty()) caveats.push_back(why_no_check(machine, work, kind));
    checks.insert(checks.end(), own.begin(), own.end());
  }
  return checks;
}

void judge_by_checks(const Machine& machine, const Work& work, Trust& trust) {
  const std::vector<Check> checks = checks_for(machine, work, trust.caveats);
  if (checks.empty()) return;
  if (std::string change = voiding_change(machine, checks); !change.empty()) {
    trust.caveats.push_back(std::move(change));
    return;
  }
  const Check all = pooled(checks);
  if (!trust.caveats.empty()) {
    trust.caveats.push_back(
        fmt::format("{} had a median error of {:.1f}%", all.work, 100 * all.median_error));
    return;
  }
  trust.check = all;
  if (work.nodes > most_growth * all.nodes)
    trust.caveats.emplace_back("this job has over twice as many nodes");
  if (work.ranks_per_node > most_growth * all.ranks_per_node)
    trust.caveats.emplace_back("this job has over twice as many ranks per node");
}

void add_unexplained(const Machine& machine, const Work& work, std::vector<std::string>& caveats) {
  std::vector<std::string> rows;
  for (const std::string& row : machine.trust.unexplained) {
    const std::string name = to_lower(trim(std::string_view(row).substr(0, row.find(':'))));
    if (name == work.name || std::ranges::count(work.kinds, kind_of_pattern(name)) > 0)
      rows.push_back(row);
  }
  if (rows.empty()) return;
  caveats.push_back(
      fmt::format("the fit could not explain {}{}", rows.front(),
                  rows.size() > 1 ? fmt::format(" (and {} more)", rows.size() - 1) : ""));
}

}  // namespace

std::string Trust::note() const {
  if (!check) return fmt::format("unchecked: {}", fmt::join(caveats, "; "));
  std::string text = fmt::format(
      "median error {:.1f}%, worst {:.1f}%, in {} of {} on up to {} of {}",
      100 * check->median_error, 100 * check->max_error, counted(check->cases, "unfitted case"),
      check->work, counted(check->nodes, "node"), counted(check->ranks_per_node, "rank"));
  for (const std::string& caveat : caveats) text += "; " + caveat;
  return text;
}

std::string work_name(const std::string& workload) {
  if (const auto builtin = find_builtin_pattern(workload)) return std::string(builtin->name);
  std::filesystem::path path = std::filesystem::path(workload).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  std::string name = to_lower(path.stem().string());
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return "./" + name;
}

Work work_of(const Scenario& scenario, std::vector<std::string> kinds, MessageWays ways) {
  const DataPath path = kinds.empty() ? DataPath::host : without_path(kinds.front()).second;
  // Nodes that exchange nothing are so many jobs of one node.
  return {on_path(work_name(scenario.request.workload), path), std::move(kinds),
          ways.between_nodes ? nodes_used(scenario.placement) : 1,
          std::ranges::max(scenario.placement, {}, &Seat::slot).slot + 1, ways};
}

Trust trust_in(const Machine& machine, const Work& work) {
  const MessageWays measured = ways_measured(machine);
  Trust trust;
  if (measured.within_nodes || measured.between_nodes) {
    if (work.ways.between_nodes && !measured.between_nodes)
      trust.caveats.emplace_back("messages between nodes were never measured");
    if (work.ways.within_nodes && !measured.within_nodes)
      trust.caveats.emplace_back("messages within a node were never measured");
    if (trust.caveats.empty() && machine.trust.checks.empty())
      trust.caveats.emplace_back("the machine file records no error on cases that were not fitted");
  } else if (machine.trust.checks.empty()) {
    trust.caveats.emplace_back("the machine file records no measurement");
  }
  if (trust.caveats.empty()) judge_by_checks(machine, work, trust);
  add_unexplained(machine, work, trust.caveats);
  return trust;
}

Trust trust_in(const Scenario& scenario, const RunResult& result) {
  return trust_in(scenario.machine, work_of(scenario, result.calls.main_kinds(),
                                            ways_taken(scenario.placement, result.job)));
}

Trust trust_in_collective(const Scenario& scenario, CollectiveKind kind, DataPath path) {
  Work work = work_of(scenario, {on_path(name_of(kind), path)}, ways_open_to(scenario.placement));
  work.name = work.kinds.front();
  return trust_in(scenario.machine, work);
}

Trust least_trust(std::span<const Trust> parts, std::string_view noun) {
  constexpr std::size_t most_caveats = 3;
  if (parts.empty()) return {.caveats = {fmt::format("no {} finished", noun)}};
  const auto checked =
      std::ranges::count_if(parts, [](const Trust& part) { return part.check.has_value(); });
  const bool are_all_checked = checked == std::ssize(parts);

  Trust least;
  const auto errors = [](const Check& of) { return std::pair(of.median_error, of.max_error); };
  bool do_checks_differ = false;
  for (const Trust& part : parts) {
    if (part.check && least.check) do_checks_differ |= part.check != least.check;
    if (part.check && (!least.check || errors(*part.check) > errors(*least.check)))
      least.check = part.check;
    if (part.check && !are_all_checked) continue;
    for (const std::string& caveat : part.caveats) add_once(least.caveats, caveat);
  }
  const bool are_all_alike = std::ranges::count(parts, parts.front()) == std::ssize(parts);
  if (least.caveats.size() > most_caveats && !are_all_alike) {
    const std::size_t rest = least.caveats.size() - most_caveats;
    least.caveats.resize(most_caveats);
    least.caveats.push_back(fmt::format("and {} more", rest));
  }
  if (are_all_checked && do_checks_differ) {
    least.caveats.push_back(fmt::format("no other {} has a larger median error", noun));
  } else if (!are_all_checked && checked > 0) {
    least.caveats.push_back(
        fmt::format("that is for {} of {}, and the median error for the rest is at most {:.1f}%",
                    std::ssize(parts) - checked, counted(std::ssize(parts), noun),
                    100 * least.check->median_error));
    least.check.reset();
  }
  return least;
}

}  // namespace tryst
