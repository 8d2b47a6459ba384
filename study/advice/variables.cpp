#include <algorithm>

#include <fmt/format.h>

#include "machine/stack.hpp"
#include "protocols/config.hpp"
#include "study/advice/remedy.hpp"
#include "study/job_protocols.hpp"

// The remedies that are variables of the library, other than those that choose an algorithm.
namespace tryst {
namespace {

bool runs_on_ucx(const Baseline& baseline) {
  return baseline.stack == MpiStack::openmpi_ucx || baseline.stack == MpiStack::mpich_ucx;
}

bool runs_on_libfabric(const Baseline& baseline, NicFamily family) {
  return family_of(baseline.scenario.machine) == family &&
         (baseline.stack == MpiStack::cray_mpich || baseline.stack == MpiStack::mpich_ofi);
}

Remedy tag_offload(bool is_wanted) {
  const std::string value = is_wanted ? "y" : "n";
  Remedy remedy{.topic = Topic::offload,
                .title = "Turn off tag matching on the NIC",
                .mechanism = "Software matches every message."};
  if (is_wanted) {
    remedy.title = "Let the NIC match tags";
    remedy.mechanism = "The NIC starts the transfer for a posted receive while the rank computes.";
    remedy.risk =
        "UCX has this off by default, because it has corrupted messages. Check your program's "
        "results with it on. It needs a ConnectX-5 or later.";
  }
  return exporting(remedy, {{"UCX_RC_MLX5_TM_ENABLE", value}, {"UCX_DC_MLX5_TM_ENABLE", value}});
}

/// Hardware mode differs from hybrid only once the NIC is full, and may then end the job.
void offer_match_modes(MatchMode present, Remedies& remedies) {
  const auto offer = [&](MatchMode mode, const char* name, Remedy remedy) {
    if (mode == present) return;
    remedies.offered.push_back(exporting(std::move(remedy), {{"FI_CXI_RX_MATCH_MODE", name}}));
  };
  offer(MatchMode::hybrid, "hybrid",
        {.topic = Topic::offload,
         .title = "Match on the NIC until it is full",
         .mechanism = "The NIC matches while the rank computes, and when it is full, software "
                      "takes over instead of messages being dropped and sent again.",
         .risk = "Each rank takes at least 72 MiB more for request buffers."});
  offer(MatchMode::software, "software",
        {.topic = Topic::offload,
         .title = "Match in software",
         .mechanism = "The queues are on the host, where they cannot run out.",
         .risk = "Long messages no longer start while the rank computes."});
}

/// Empty if the library has none.
std::string thread_variable(MpiStack stack) {
  if (stack == MpiStack::cray_mpich) return "MPICH_ASYNC_PROGRESS";
  if (stack == MpiStack::openmpi_tcp) return "OMPI_MCA_btl_tcp_progress_thread";
  const bool is_mpich = stack == MpiStack::mpich_ucx || stack == MpiStack::mpich_ofi;
  return is_mpich ? "MPIR_CVAR_ASYNC_PROGRESS" : "";
}

std::string cost_of_thread(const MpiConfig& mpi) {
  const double slowdown = compute_slowdown(mpi);
  if (mpi.thread_placement == ThreadPlacement::same_core) {
    return fmt::format(
        "It shares the rank's core. The gain allows for compute taking {:g}x as long.", slowdown);
  }
  return fmt::format(
      "Each rank needs a second {} for it (srun --cpus-per-task=2 --hint={}){}. On the rank's own "
      "CPU it can double the compute time.",
      mpi.thread_placement == ThreadPlacement::smt_sibling ? "hardware thread" : "core",
      mpi.thread_placement == ThreadPlacement::smt_sibling ? "multithread" : "nomultithread",
      slowdown > 1 ? fmt::format(", and the gain allows for compute taking {:g}x as long", slowdown)
                   : "");
}

/// The limits at which the commonest sizes on each side of `present` would change protocol.
std::vector<Bytes> limits_to_try(const std::map<Bytes, std::int64_t>& sizes, Bytes present,
                                 Bytes least, Bytes most) {
  constexpr std::size_t on_each_side = 3;
  std::vector<std::pair<std::int64_t, Bytes>> higher;
  std::vector<std::pair<std::int64_t, Bytes>> lower;
  for (const auto& [size, count] : sizes) {
    if (size > present && size <= most) higher.emplace_back(-count, std::max(size, least));
    const Bytes below = std::min(size / 2, most);
    if (below < present && below >= least) lower.emplace_back(-count, below);
  }
  std::vector<Bytes> limits;
  for (auto* side : {&higher, &lower}) {
    std::ranges::sort(*side);
    side->resize(std::min(side->size(), on_each_side));
    for (const auto& [order, limit] : *side) limits.push_back(limit);
  }
  std::ranges::sort(limits);
  return limits;
}

struct EagerVariable {
  std::string name;
  /// The variable's value less a payload that is then eager.
  Bytes offset;
  Bytes least = 256_B;
  Bytes most = 1_MiB;
  bool is_within_nodes = false;
};

std::vector<EagerVariable> eager_variables(const Baseline& baseline) {
  if (runs_on_libfabric(baseline, NicFamily::cassini))
    return {{"FI_CXI_RDZV_THRESHOLD", 0_B - 2049_B, 8_KiB}};
  // Only Cray's is known to take this provider on a ConnectX. It is always eager up to 16 KiB.
  if (baseline.stack == MpiStack::cray_mpich && runs_on_libfabric(baseline, NicFamily::connectx))
    return {{"FI_OFI_RXM_SAR_LIMIT", 0_B, 16_KiB}};
  if (runs_on_ucx(baseline)) return {{"UCX_RNDV_THRESH", 1_B}};
  if (baseline.stack != MpiStack::openmpi_tcp) return {};
  // Open MPI 5's, which is larger than 4's.
  constexpr Bytes header = 80_B;
  return {{"OMPI_MCA_btl_tcp_eager_limit", header},
          {"OMPI_MCA_btl_vader_eager_limit", header, 256_B, 16_KiB, true}};
}

Remedy eager_limit_of(const EagerVariable& variable, Bytes limit, Bytes present) {
  const bool is_raised = limit > present;
  const std::string where = variable.is_within_nodes ? " within nodes" : "";
  return exporting(
      {.topic = Topic::eager_limit,
       .subject = where,
       .title = fmt::format("{} the eager limit{} to {}", is_raised ? "Raise" : "Lower", where,
                            to_string(limit)),
       .mechanism = is_raised ? "Messages up to that size leave at once, with no handshake."
                              : "Longer messages wait for their receive, and need no extra copy.",
       .risk = is_raised ? "Messages that come before their receive take memory at the receiver."
                         : "A program that counts on its sends being buffered can deadlock."},
      {{variable.name, std::to_string((limit + variable.offset).count())}});
}

}  // namespace

void offer_offload(const Baseline& baseline, Remedies& remedies) {
  const NicConfig& nic = baseline.scenario.machine.protocols.nic;
  const NicFamily family = family_of(baseline.scenario.machine);
  if (runs_on_libfabric(baseline, NicFamily::cassini)) {
    offer_match_modes(nic.matching == NicMatching::full ? nic.match_mode : MatchMode::software,
                      remedies);
  } else if (family == NicFamily::connectx && runs_on_ucx(baseline)) {
    remedies.offered.push_back(tag_offload(nic.matching == NicMatching::software));
  } else if (family == NicFamily::connectx || family == NicFamily::cassini) {
    remedies.lacking.push_back(
        {Topic::offload,
         fmt::format("{} does not use this NIC's tag matching", label_of(baseline.stack))});
  } else {
    remedies.lacking.push_back({Topic::offload, "nic.family names no NIC that can match tags"});
  }
}

void offer_progress_thread(const Baseline& baseline, Remedies& remedies) {
  const std::string variable = thread_variable(baseline.stack);
  if (variable.empty()) {
    remedies.lacking.push_back(
        {Topic::progress_thread,
         fmt::format("no variable is known that starts one in {}", label_of(baseline.stack))});
    return;
  }
  Machine machine = baseline.scenario.machine;
  if (machine.protocols.mpi.progress == Progress::thread) {
    remedies.offered.push_back(exporting({.topic = Topic::progress_thread,
                                          .title = "Stop the progress thread",
                                          .mechanism = "The rank has its core and MPI to itself."},
                                         {{variable, "0"}}));
    return;
  }
  machine.protocols.mpi.progress = Progress::thread;
  const MpiConfig mpi = protocols_for(machine, baseline.scenario.placement).mpi;
  remedies.offered.push_back(
      exporting({.topic = Topic::progress_thread,
                 .title = "Start a progress thread",
                 .mechanism = "The thread answers handshakes while the rank computes.",
                 .risk = cost_of_thread(mpi)},
                {{variable, "1"}}));
}

void offer_eager_limits(const Baseline& baseline, Remedies& remedies) {
  const ProtocolConfig& config = baseline.scenario.machine.protocols;
  const std::size_t before = remedies.offered.size();
  const std::vector<EagerVariable> variables = eager_variables(baseline);
  for (const EagerVariable& variable : variables) {
    // UCX's variable sets both limits.
    const bool is_local =
        variable.is_within_nodes || (runs_on_ucx(baseline) && baseline.sizes_between_nodes.empty());
    const Bytes present = is_local
                              ? config.shared_memory.eager_limit.value_or(config.mpi.eager_limit)
                              : config.mpi.eager_limit;
    const auto& sizes = is_local ? baseline.sizes_within_nodes : baseline.sizes_between_nodes;
    for (const Bytes limit : limits_to_try(sizes, present, variable.least, variable.most)) {
      remedies.offered.push_back(eager_limit_of(variable, limit, present));
    }
  }
  if (remedies.offered.size() > before) return;
  remedies.lacking.push_back(
      {Topic::eager_limit,
       variables.empty()
           ? fmt::format("no variable is known for {} on this NIC", label_of(baseline.stack))
           : "no sensible limit would change a message's protocol"});
}

void offer_nic_policies(const Baseline& baseline, Remedies& remedies) {
  const Machine& machine = baseline.scenario.machine;
  if (baseline.stack != MpiStack::cray_mpich || machine.topology.nics_per_node == 1) return;
  const NicConfig& nic = machine.protocols.nic;
  const auto offer = [&](NicPolicy policy, const char* value, const char* title) {
    if (policy == nic.policy && nic.assignment.empty()) return;
    remedies.offered.push_back(
        exporting({.topic = Topic::mapping,
                   .subject = "NICs",
                   .title = title,
                   .mechanism = "Each rank uses one NIC, and shares it with others of its node."},
                  {{"MPICH_OFI_NIC_POLICY", value}}));
  };
  offer(NicPolicy::block, "BLOCK", "Give each NIC a block of ranks");
  offer(NicPolicy::round_robin, "ROUND-ROBIN", "Deal the ranks to the NICs in turn");
  offer(NicPolicy::nearest, "NUMA", "Give each rank its nearest NIC");
  if (baseline.paths.contains(DataPath::gpu))
    offer(NicPolicy::gpu, "GPU", "Give each rank the NIC beside its GPU");
}

void offer_long_protocol(const Baseline& baseline, Remedies& remedies) {
  const MpiConfig& mpi = baseline.scenario.machine.protocols.mpi;
  const auto& sizes = baseline.sizes_between_nodes;
  if (!runs_on_ucx(baseline) || sizes.upper_bound(mpi.eager_limit) == sizes.end()) return;
  const bool puts = mpi.long_protocol == LongProtocol::get;
  remedies.offered.push_back(exporting(
      {.topic = Topic::long_protocol,
       .title = puts ? "Let senders write long messages" : "Let receivers read long messages",
       .mechanism = puts
                        ? "A send no longer waits for the receiver to confirm that it has the data."
                        : "Once a message has matched, its sender has nothing to do."},
      {{"UCX_RNDV_SCHEME", puts ? "put_zcopy" : "get_zcopy"}}));
}

}  // namespace tryst
