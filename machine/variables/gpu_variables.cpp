#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "machine/variables/variable.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

void set_switch(Variable& variable, std::string_view key, bool is_on) {
  variable.set(key, is_on ? "true" : "false");
}

/// Calls `Apply` unless there is no GPU for the variable to be about.
template <void (*Apply)(Variable&)>
void with_gpus(Variable& variable) {
  if (variable.machine().protocols.gpu.node.count > 0) return Apply(variable);
  variable.pass_over("this machine has no GPUs");
}

void set_awareness(Variable& variable, bool is_aware) {
  set_switch(variable, "gpu_mpi.aware", is_aware);
  if (is_aware) return;
  variable.warn(
      "the library would crash on a GPU buffer, so the program is taken to copy each to the host "
      "and back");
}

void set_gpu_support(Variable& v) { set_awareness(v, mpich::read_switch(v.text())); }
void set_cray_ipc(Variable& v) { set_switch(v, "gpu_mpi.ipc", mpich::read_switch(v.text())); }
void set_ipc_threshold(Variable& v) {
  v.set("gpu_mpi.ipc_threshold", Bytes(mpich::read_number(v.text())));
}

void set_kernel_reductions(Variable& variable) {
  const auto uses_kernel = variable.value_of("MPICH_GPU_ALLREDUCE_USE_KERNEL");
  const auto threshold = variable.value_of("MPICH_GPU_ALLREDUCE_KERNEL_THRESHOLD");
  Bytes least = variable.machine().protocols.gpu_mpi.kernel_threshold;
  if (least == Bytes::max()) least = 128_KiB;
  if (threshold) least = Bytes(mpich::read_number(*threshold));
  if (uses_kernel && !mpich::read_switch(*uses_kernel)) least = Bytes::max();
  variable.set("gpu_mpi.kernel_threshold", least);
}

void set_ucx_rdma(Variable& variable) {
  const bool tries = equal_ignoring_case(variable.text(), "try");
  set_switch(variable, "gpu_mpi.rdma", tries || ucx::read_switch(variable.text()));
}

/// "256k", or by the memory of the buffers, as in "host:512k,cuda:4m".
void set_ucx_fragment_size(Variable& variable) {
  for (std::string_view part : split_words(variable.text(), ",")) {
    if (part.starts_with("host:")) part.remove_prefix(5);
    if (part.find(':') == std::string_view::npos)
      return variable.set("gpu_mpi.fragment_size", ucx::read_size(part));
  }
  variable.pass_over("Tryst stages only through the host's memory");
}

/// A list of transports to use, or after ^ those not to.
void set_ucx_transports(Variable& variable) {
  const std::string text = to_lower(variable.text());
  const bool is_negated = text.starts_with('^');
  const auto names = split_words(text, "^,");
  const auto has = [&](std::string_view suffix) {
    const auto is_it = [&](std::string_view name) {
      return name == "all" || name == "cuda" || name == "rocm" ||
             name == fmt::format("cuda_{}", suffix) || name == fmt::format("rocm_{}", suffix);
    };
    return std::ranges::any_of(names, is_it) != is_negated;
  };
  if (!has("copy")) return set_awareness(variable, false);
  set_awareness(variable, true);
  set_switch(variable, "gpu_mpi.ipc", has("ipc"));
}

/// A list of names to allow, or after ^ those not to. NCCL passes over those that it does not know.
void allow_listed(Variable& variable, std::string_view text,
                  std::span<const std::string_view> known,
                  std::span<const std::string_view> unmodelled) {
  const bool is_negated = text.starts_with('^');
  const auto names = split_words(text, "^, ");
  for (const std::string_view name : names) {
    if (std::ranges::count(unmodelled, name) > 0) {
      if (!is_negated) variable.warn(fmt::format("{} is not modelled", name));
    } else if (std::ranges::count(known, name) == 0) {
      throw InputError(fmt::format("unknown value \"{}\"; {}", name, suggest(name, known)));
    }
  }
  const auto is_allowed = [&](std::string_view name) {
    return (std::ranges::count(names, name) > 0) != is_negated;
  };
  if (std::ranges::none_of(known, is_allowed))
    throw InputError(
        fmt::format("it allows none of those that Tryst models: {}", fmt::join(known, ", ")));
  for (const std::string_view name : known)
    set_switch(variable, fmt::format("nccl.{}", name), is_allowed(name));
}

/// One list for all calls, or one for each, as in "ring;allreduce:tree". Only an allreduce has a
/// choice.
void set_nccl_algorithms(Variable& variable) {
  constexpr auto others = std::to_array<std::string_view>(
      {"collnet", "collnetdirect", "collnetchain", "nvls", "nvlstree", "pat"});
  constexpr std::string_view label = "allreduce:";
  const std::string text = to_lower(variable.text());
  std::string_view list;
  for (const std::string_view part : split_words(text, ";")) {
    if (part.find(':') == std::string_view::npos) list = part;
    if (part.starts_with(label)) list = part.substr(label.size());
  }
  if (list.empty()) return variable.pass_over("it has no list for an allreduce");
  allow_listed(variable, list, nccl::algorithm_names, others);
}

void set_nccl_protocols(Variable& variable) {
  allow_listed(variable, to_lower(variable.text()), nccl::protocol_names, {});
}

/// As C's strtoll, which knows no units.
std::int64_t nccl_number(Variable& variable) {
  return variable.taken(libfabric::read_number(variable.text()));
}

void set_channels(Variable& variable) {
  const std::int64_t asked = nccl_number(variable);
  const std::int64_t taken = std::clamp<std::int64_t>(asked, 1, nccl::most_channels);
  if (taken != asked) variable.warn(fmt::format("{} is taken in its place", taken));
  variable.set(variable.name().starts_with("NCCL_MIN") ? "nccl.min_channels" : "nccl.max_channels",
               std::to_string(taken));
}

void note_nvls(Variable& variable) {
  if (nccl_number(variable) != 0) variable.warn("nvls is not modelled");
}

void set_nccl_buffer(Variable& v) { v.set("nccl.buffer_size", Bytes(nccl_number(v))); }

/// Each GPU uses its nearest NIC, so only the level that allows none makes a difference.
void set_nccl_rdma(Variable& variable) {
  const std::string_view level =
      variable.as_one_of({"LOC", "PIX", "PXB", "PHB", "SYS", "0", "1", "2", "3", "4", "5"});
  set_switch(variable, "nccl.rdma", level != "LOC" && level != "0");
}

constexpr auto all_gpu_variables = std::to_array<KnownVariable>({
    {"MPICH_GPU_SUPPORT_ENABLED", VariableReader::cray_mpich, with_gpus<set_gpu_support>},
    {"MPICH_GPU_IPC_ENABLED", VariableReader::cray_mpich, with_gpus<set_cray_ipc>},
    {"MPICH_GPU_IPC_THRESHOLD", VariableReader::cray_mpich, with_gpus<set_ipc_threshold>},
    {"MPICH_GPU_ALLREDUCE_USE_KERNEL", VariableReader::cray_mpich,
     with_gpus<set_kernel_reductions>},
    {"MPICH_GPU_ALLREDUCE_KERNEL_THRESHOLD", VariableReader::cray_mpich,
     with_gpus<set_kernel_reductions>},
    {"MPIR_CVAR_ENABLE_GPU", VariableReader::mpich, with_gpus<set_gpu_support>},
    {"UCX_IB_GPU_DIRECT_RDMA", VariableReader::ucx, with_gpus<set_ucx_rdma>},
    {"UCX_RNDV_FRAG_SIZE", VariableReader::ucx, with_gpus<set_ucx_fragment_size>},
    {"UCX_TLS", VariableReader::ucx, with_gpus<set_ucx_transports>},
    {"NCCL_ALGO", VariableReader::nccl, with_gpus<set_nccl_algorithms>},
    {"NCCL_PROTO", VariableReader::nccl, with_gpus<set_nccl_protocols>},
    {"NCCL_MIN_NCHANNELS", VariableReader::nccl, with_gpus<set_channels>},
    {"NCCL_MAX_NCHANNELS", VariableReader::nccl, with_gpus<set_channels>},
    {"NCCL_MIN_CTAS", VariableReader::nccl, with_gpus<set_channels>},
    {"NCCL_MAX_CTAS", VariableReader::nccl, with_gpus<set_channels>},
    {"NCCL_NVLS_ENABLE", VariableReader::nccl, with_gpus<note_nvls>},
    {"NCCL_BUFFSIZE", VariableReader::nccl, with_gpus<set_nccl_buffer>},
    {"NCCL_NET_GDR_LEVEL", VariableReader::nccl, with_gpus<set_nccl_rdma>},
});

}  // namespace

std::span<const KnownVariable> gpu_variables() { return all_gpu_variables; }

}  // namespace tryst
