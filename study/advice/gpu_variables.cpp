#include <algorithm>

#include <fmt/format.h>

#include "study/advice/remedy.hpp"
#include "study/nccl_setting.hpp"

// The remedies for buffers on a GPU: the variables of MPI, and those of NCCL.
namespace tryst {
namespace {

void offer_for_cray(const Baseline& baseline, Remedies& remedies) {
  const GpuMpiConfig& library = baseline.scenario.machine.protocols.gpu_mpi;
  if (!library.is_aware) {
    remedies.offered.push_back(exporting(
        {.topic = Topic::gpu,
         .title = "Give MPI the GPUs' buffers",
         .mechanism = "Messages go from GPU to GPU, with no copy of the program's own.",
         .risk = "The program must be linked with the GTL library, and pass device pointers."},
        {{"MPICH_GPU_SUPPORT_ENABLED", "1"}}));
    return;
  }
  for (const Bytes threshold : {1_B, 1_KiB, 8_KiB, 128_KiB}) {
    if (threshold == library.ipc_threshold || baseline.sizes_within_nodes.empty()) continue;
    remedies.offered.push_back(
        exporting({.topic = Topic::gpu,
                   .subject = "IPC",
                   .title = fmt::format("Copy between GPUs from {} on", to_string(threshold)),
                   .mechanism = "A smaller message within a node goes through the host's memory."},
                  {{"MPICH_GPU_IPC_THRESHOLD", std::to_string(threshold.count())}}));
  }
  const auto reduces = [](const AlgorithmChoice& choice) {
    return is_reduction(choice.kind) && !choice.is_nccl;
  };
  if (std::ranges::none_of(baseline.result.algorithms, reduces)) return;
  const bool wants_kernels = library.kernel_threshold == Bytes::max();
  remedies.offered.push_back(exporting(
      {.topic = Topic::gpu,
       .subject = "reductions",
       .title = wants_kernels ? "Reduce in kernels" : "Reduce on the host",
       .mechanism = wants_kernels ? "A long vector stays on the GPU."
                                  : "The vector is copied to the host once, and no kernel starts."},
      {{"MPICH_GPU_ALLREDUCE_USE_KERNEL", wants_kernels ? "1" : "0"}}));
}

void offer_for_ucx(const Baseline& baseline, Remedies& remedies) {
  if (baseline.sizes_between_nodes.empty()) return;
  const GpuMpiConfig& library = baseline.scenario.machine.protocols.gpu_mpi;
  const bool is_direct = library.has_rdma;
  remedies.offered.push_back(exporting(
      {.topic = Topic::gpu,
       .subject = "RDMA",
       .title = is_direct ? "Stage long messages through the host" : "Let the NIC read the GPUs",
       .mechanism = is_direct ? "Copy engines move the data, and the NIC reads the host's memory."
                              : "A long message needs no copy, and no CPU once it has matched.",
       .risk = is_direct ? "" : "It needs the kernel's module for peer memory."},
      {{"UCX_IB_GPU_DIRECT_RDMA", is_direct ? "no" : "yes"}}));
  for (const Bytes fragment : {64_KiB, 256_KiB, 2_MiB}) {
    if (is_direct || fragment == library.fragment_size) continue;
    remedies.offered.push_back(exporting(
        {.topic = Topic::gpu,
         .subject = "fragments",
         .title = fmt::format("Stage in pieces of {}", to_string(fragment)),
         .mechanism = "Smaller pieces overlap sooner, and larger ones need fewer copies."},
        {{"UCX_RNDV_FRAG_SIZE", fmt::format("host:{}k", fragment / 1_KiB)}}));
  }
}

}  // namespace

void offer_gpu_transfers(const Baseline& baseline, Remedies& remedies) {
  if (!baseline.paths.contains(DataPath::gpu)) return;
  if (baseline.stack == MpiStack::cray_mpich) offer_for_cray(baseline, remedies);
  if (baseline.stack == MpiStack::openmpi_ucx || baseline.stack == MpiStack::mpich_ucx)
    offer_for_ucx(baseline, remedies);
}

void offer_nccl_methods(const Baseline& baseline, Remedies& remedies) {
  if (!baseline.paths.contains(DataPath::nccl)) return;
  const auto has_trees = [](const AlgorithmChoice& choice) {
    return choice.is_nccl && choice.kind == CollectiveKind::allreduce;
  };
  const bool varies_algorithm = std::ranges::any_of(baseline.result.algorithms, has_trees);
  constexpr std::array channels{4, 8, 16, 32};
  for (const NcclSetting& setting :
       nccl_settings(baseline.scenario.machine, varies_algorithm, channels)) {
    const bool is_of_method = setting.algorithm || setting.protocol;
    // The best of each kind is tried with the other later.
    if (is_of_method == (setting.channels > 0)) continue;
    remedies.offered.push_back(exporting(
        {.topic = Topic::nccl,
         .subject = is_of_method ? "method" : "channels",
         .title = "Have NCCL use " + setting.name(),
         .mechanism = is_of_method ? "It replaces the choice of the library's cost rule."
                                   : "Each channel moves a share of the data beside the others.",
         .risk = setting.risk()},
        setting.variables()));
  }
}

}  // namespace tryst
