#include "collectives/nccl/kernel_planner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "collectives/call/task.hpp"
#include "collectives/nccl/grouped_sends.hpp"
#include "collectives/nccl/lanes.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::nccl {
namespace {

using LaneGenerator = Schedule (*)(LaneTask);

/// Null if the collective has no ring. A barrier is an allreduce of one element.
LaneGenerator ring_of(CollectiveKind kind) {
  switch (kind) {
    case CollectiveKind::barrier:
    case CollectiveKind::allreduce:
      return ring_allreduce;
    case CollectiveKind::allgather:
      return ring_allgather;
    case CollectiveKind::reduce_scatter:
      return ring_reduce_scatter;
    case CollectiveKind::bcast:
      return ring_bcast;
    case CollectiveKind::reduce:
      return ring_reduce;
    default:
      return nullptr;
  }
}

bool names_method(const CollectiveCall& call) {
  return !call.algorithm.empty() && call.algorithm != "library";
}

/// A call may name a method, or an algorithm and leave the protocol open.
std::vector<Method> methods_allowed(const CollectiveCall& call, const Settings& settings) {
  const std::vector<Method> all = methods_of(call.kind);
  const bool has_choice = std::ranges::count(all, Algorithm::tree, &Method::algorithm) > 0;
  const std::string asked = to_lower(call.algorithm);
  std::vector<Method> allowed;
  for (const Method method : all) {
    const std::size_t algorithm = index_of(method.algorithm);
    if (names_method(call) && asked == method.name()) return {method};
    const bool is_wanted = names_method(call)
                               ? asked == algorithm_names[algorithm]
                               : settings.may_use_algorithm[algorithm] || !has_choice;
    if (is_wanted && settings.may_use_protocol[index_of(method.protocol)])
      allowed.push_back(method);
  }
  if (!allowed.empty()) return allowed;
  if (!names_method(call)) throw InputError("[nccl] turns off all algorithms, or all protocols");
  std::vector<std::string> names{"ring"};
  if (has_choice) names.emplace_back("tree");
  for (const Method method : all) names.push_back(method.name());
  throw InputError(
      fmt::format("NCCL's {} has no algorithm \"{}\"; {}", name_of(call.kind), call.algorithm,
                  suggest(asked, std::vector<std::string_view>(names.begin(), names.end()))));
}

}  // namespace

std::vector<Method> methods_of(CollectiveKind kind) {
  std::vector<Method> methods;
  for (const Algorithm algorithm : all_algorithms) {
    const bool has_it =
        algorithm == Algorithm::ring ? ring_of(kind) != nullptr : ring_of(kind) == ring_allreduce;
    for (const Protocol protocol : all_protocols) {
      if (has_it) methods.push_back({algorithm, protocol});
    }
  }
  return methods;
}

const KernelPlanner::Group& KernelPlanner::group_of(const Communicator& comm) {
  return groups_.try_emplace(comm.id(), comm, *this).first->second;
}

Method KernelPlanner::choose(const CollectiveCall& call, CollectiveKind kind, Bytes total,
                             const CostRule& rule) const {
  return std::ranges::min(methods_allowed(call, settings_), {},
                          [&](Method method) { return rule.estimate(kind, total, method); });
}

Kernel KernelPlanner::plan(const CollectiveCall& call, const Communicator& comm, Rank rank) {
  const Group& group = group_of(comm);
  const LaneGenerator ring = ring_of(call.kind);
  if (ring == nullptr) {
    if (names_method(call))
      throw InputError(
          fmt::format("NCCL's {} is a group of sends, and takes no algorithm", name_of(call.kind)));
    note(call, comm.size(), "grouped_sends", 0);
    return grouped_sends({&group.channels, &node_, rank}, call);
  }
  if (call.radix > most_channels)
    throw InputError(
        fmt::format("k is {}, but NCCL has up to {} channels", call.radix, most_channels));

  const bool is_barrier = call.kind == CollectiveKind::barrier;
  const CollectiveKind kind = is_barrier ? CollectiveKind::allreduce : call.kind;
  const Bytes size = is_barrier ? 4_B : call.size;
  Kernel kernel;
  if (size == 0_B || comm.size() == 1) {
    if (kind != CollectiveKind::bcast)
      kernel.lanes.push_back(copy_locally(coll::input, coll::output, size));
    return kernel;
  }
  const Bytes total =
      kind == CollectiveKind::allreduce || has_root(kind) ? size : size * comm.size();
  const Method method = choose(call, kind, total, group.rule);
  LaneTask task{
      .channels = &group.channels,
      .cut = cut_for(kind, total, method, group.channels, call.radix, settings_.buffer_size),
      .rank = rank,
      .root = call.root,
      .size = size};
  note(call, comm.size(), method.name(), task.cut.channels);
  kernel.carriage = {method.protocol, task.cut.slice_steps};
  for (; task.channel < task.cut.channels; ++task.channel) {
    const bool is_tree = method.algorithm == Algorithm::tree;
    kernel.lanes.push_back(is_tree ? tree_upwards(task) : ring(task));
    if (is_tree) kernel.lanes.push_back(tree_downwards(task));
  }
  return kernel;
}

Kernel KernelPlanner::plan(Step::Kind direction, Rank peer, Bytes size, const Communicator& comm,
                           Rank rank) {
  return one_transfer({&group_of(comm).channels, &node_, rank}, direction, peer, size);
}

void KernelPlanner::note(const CollectiveCall& call, Rank ranks, std::string method, int channels) {
  const auto [entry, is_new] =
      choices_.try_emplace({call.kind, ranks, call.algorithm, method, channels});
  AlgorithmChoice& choice = entry->second;
  if (is_new) {
    const std::string reason = channels == 0        ? "NCCL has no collective of its own for it"
                               : names_method(call) ? "the call names NCCL's " + call.algorithm
                                                    : "NCCL's cost rule picks it";
    choice = {.kind = call.kind,
              .ranks = ranks,
              .size = call.size,
              .algorithm = std::move(method),
              .reason = reason,
              .radix = channels,
              .is_nccl = true};
  }
  choice.size = std::min(choice.size, call.size);
  choice.largest_size = std::max(choice.largest_size, call.size);
  choice.ignores_radix |= channels == 0 && call.radix != 0;
  choice.ignores_segment |= call.segment != 0_B;
}

std::vector<AlgorithmChoice> KernelPlanner::choices() const {
  std::vector<AlgorithmChoice> all;
  all.reserve(choices_.size());
  for (const auto& [key, choice] : choices_) all.push_back(choice);
  return all;
}

}  // namespace tryst::nccl
