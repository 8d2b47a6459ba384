#include "mapping/launcher_file.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mapping/launch_line.hpp"
#include "mapping/mapping_file.hpp"
#include "mapping/node_list.hpp"
#include "sim/error.hpp"
#include "sim/formats/core_list.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// Empty if the nodes have no names.
std::map<NodeId, std::string> host_names(const LaunchedJob& job) {
  const auto& [nodes, hosts, notes] = job.allocation;
  std::map<NodeId, std::string> names;
  if (hosts.empty() && !has_host_names(job.topology)) return names;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::string& name = names[nodes[i]] =
        hosts.empty() ? job.topology.node_name(nodes[i]) : hosts[i];
    if (!is_host_name(name)) {
      throw InputError(fmt::format("\"{}\" is no host name; give the job's with --hosts", name));
    }
  }
  return names;
}

/// srun has one list of cores for all nodes, whose tasks take them in order.
struct TaskBinding {
  std::vector<std::int32_t> cores;
  /// A shell comment, if some node then differs from the mapping.
  std::string_view caveat;
};

/// `seats` are in the order of srun's tasks.
TaskBinding task_binding(const LaunchedJob& job, const Placement& seats) {
  if (job.cores.empty()) return {};
  TaskBinding binding;
  std::map<NodeId, std::size_t> tasks_on;
  for (const auto [node, slot] : seats) {
    const std::size_t task = tasks_on[node]++;
    if (task == binding.cores.size()) binding.cores.push_back(job.cores[slot]);
    if (binding.cores[task] == job.cores[slot]) continue;
    return {{job.cores.begin(), job.cores.begin() + shape_of(seats).ranks_per_node},
            "  # srun binds all nodes alike, and the mapping does not"};
  }
  return binding;
}

LauncherFile open_mpi_rankfile(const LaunchedJob& job, const std::string& path) {
  std::map<NodeId, std::string> names = host_names(job);
  // "+n2" is the third host of whatever the job is given.
  const std::vector<NodeId> nodes = in_launch_order(job.allocation, job.topology).nodes;
  for (std::size_t i = 0; i < nodes.size(); ++i) names.emplace(nodes[i], fmt::format("+n{}", i));
  std::string text = binding_comment(job.cores);
  for (std::size_t rank = 0; rank < job.placement.size(); ++rank) {
    const auto [node, slot] = job.placement[rank];
    text += fmt::format("rank {}={} slot={}\n", rank, names.at(node),
                        job.cores.empty() ? slot : job.cores[slot]);
  }
  return {text, fmt::format("mpirun -n {} --rankfile {} ./app", job.placement.size(), path)};
}

/// It lists the ranks seat by seat, so it cannot leave a seat empty.
LauncherFile cray_rank_order(const LaunchedJob& job, const std::string& path) {
  const Seating seating{job.allocation.nodes, job.ranks_per_node};
  if (seating.size() != std::ssize(job.placement)) {
    throw InputError(
        fmt::format("MPICH_RANK_ORDER needs full nodes, but {} have room for {}; try slurm",
                    counted(std::ssize(seating.nodes), "node"), counted(seating.size(), "rank")));
  }
  std::vector<std::size_t> order(job.placement.size());
  std::iota(order.begin(), order.end(), 0);
  std::map<NodeId, std::size_t> turn_of;
  for (const NodeId node : in_launch_order(job.allocation, job.topology).nodes)
    turn_of.emplace(node, turn_of.size());
  std::ranges::sort(order, {}, [&](std::size_t rank) {
    return std::pair(turn_of.at(job.placement[rank].node), job.placement[rank].slot);
  });
  Placement seats;
  seats.reserve(order.size());
  for (const std::size_t rank : order) seats.push_back(job.placement[rank]);
  const auto [cores, caveat] = task_binding(job, seats);
  std::string text = binding_comment(cores);
  // One number a line could not be told from a list of nodes.
  const std::size_t per_line = job.ranks_per_node > 1 ? job.ranks_per_node : 16;
  for (std::span rest(order); !rest.empty();) {
    const auto line = rest.first(std::min(per_line, rest.size()));
    text += fmt::format("{}\n", fmt::join(line, ","));
    rest = rest.subspan(line.size());
  }
  return {text, fmt::format("MPICH_RANK_REORDER_METHOD=3 MPICH_RANK_REORDER_FILE={} {}{} ./app{}",
                            path, srun_line(shape_of(job.placement), Distribution::block),
                            srun_binding(cores), caveat)};
}

LauncherFile slurm_hostfile(const LaunchedJob& job, const std::string& path) {
  const std::map<NodeId, std::string> names = host_names(job);
  if (names.empty()) {
    throw InputError("a Slurm hostfile needs host names: give them with --allocation or --hosts");
  }
  const auto [cores, caveat] = task_binding(job, job.placement);
  std::string text = binding_comment(cores);
  for (const Seat& seat : job.placement) text += names.at(seat.node) + "\n";
  return {text, fmt::format("SLURM_HOSTFILE={} srun -n {} --distribution=arbitrary{} ./app{}", path,
                            job.placement.size(), srun_binding(cores), caveat)};
}

LauncherFile blue_gene_map(const LaunchedJob& job, const std::string& path) {
  if (job.topology.shape().size() != 5) {
    throw InputError(
        fmt::format("a BG/Q map needs a torus of five dimensions, and this machine is {}",
                    fmt::join(job.topology.shape(), "x")));
  }
  if (!are_first_cores(job.cores))
    throw InputError("a BG/Q map cannot choose the cores, so it needs --bind cores");
  std::string text;
  for (const Seat& seat : job.placement) text += format_coordinates(seat, job.topology) + "\n";
  return {text, fmt::format("runjob --np {} --ranks-per-node {} --mapping {} : ./app",
                            job.placement.size(), job.ranks_per_node, path)};
}

}  // namespace

LauncherFile launcher_file(LauncherFormat format, const LaunchedJob& job, const std::string& path) {
  constexpr std::array writers{open_mpi_rankfile, cray_rank_order, slurm_hostfile, blue_gene_map};
  return writers[static_cast<std::size_t>(format)](job, shell_word(path));
}

}  // namespace tryst
