#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "collectives/nccl/cost_rule.hpp"
#include "collectives/nccl/kernel.hpp"
#include "collectives/selection/choice.hpp"

namespace tryst::nccl {

/// Those that NCCL has for the collective. There are none if it goes as a group of sends.
std::vector<Method> methods_of(CollectiveKind kind);

/// Turns the NCCL calls of one run into kernels.
class KernelPlanner {
 public:
  /// All three outlive the planner. `localities` is indexed by world rank.
  KernelPlanner(const GpuNode& node, const Settings& settings, std::span<const Locality> localities)
      : node_(node), settings_(settings), localities_(localities) {}

  /// The part of `rank`, a rank of `comm`. The communicator and the planner must outlive the
  /// kernel. These throw an InputError with no location.
  Kernel plan(const CollectiveCall& call, const Communicator& comm, Rank rank);
  Kernel plan(Step::Kind direction, Rank peer, Bytes size, const Communicator& comm, Rank rank);

  /// Each distinct choice so far.
  std::vector<AlgorithmChoice> choices() const;

 private:
  struct Group {
    Group(const Communicator& comm, const KernelPlanner& planner)
        : channels(comm, planner.localities_, planner.node_, planner.settings_),
          rule(channels, planner.node_, planner.settings_) {}

    Channels channels;
    CostRule rule;
  };

  const Group& group_of(const Communicator& comm);
  Method choose(const CollectiveCall& call, CollectiveKind kind, Bytes total,
                const CostRule& rule) const;
  void note(const CollectiveCall& call, Rank ranks, std::string method, int channels);

  const GpuNode& node_;
  const Settings& settings_;
  std::span<const Locality> localities_;
  std::map<CommId, Group> groups_;
  std::map<std::tuple<CollectiveKind, Rank, std::string, std::string, int>, AlgorithmChoice>
      choices_;
};

}  // namespace tryst::nccl
