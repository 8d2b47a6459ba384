#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "machine/variables/variable.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

void enable_tag_offload(Variable& variable) {
  if (!ucx::read_switch(variable.text())) {
    variable.set("nic.matching", "software");
    return;
  }
  variable.set("nic.matching", "expected");
  variable.set_if_unset("nic.list_size", "1024");
  variable.set_if_unset("nic.offload_threshold", "1KiB");
  variable.set_if_unset("nic.force_threshold", "8KiB");
}

void set_tag_list_size(Variable& variable) {
  variable.set("nic.list_size", std::to_string(variable.taken(ucx::read_count(variable.text()))));
}

/// The smallest rendezvous, as "8k", "auto", "intra:8k,inter:64k" or "intra:8k,64k".
void set_rendezvous_threshold(Variable& variable) {
  std::map<std::string_view, std::string_view> values;
  for (const std::string_view part : split_words(variable.text(), ",")) {
    const std::size_t colon = part.find(':');
    const std::string_view key = colon == std::string_view::npos ? "" : part.substr(0, colon);
    if (colon != std::string_view::npos && key != "intra" && key != "inter")
      throw InputError("UCX knows only intra: and inter: here");
    values[key] = part.substr(colon + 1);
  }
  for (const auto& [side, key] :
       {std::pair("inter", "mpi.eager_limit"), std::pair("intra", "shared_memory.eager_limit")}) {
    const auto value = values.find(values.contains(side) ? side : "");
    if (value == values.end())
      throw InputError(fmt::format("UCX needs a value for {0} too, as in {0}:auto", side));
    if (equal_ignoring_case(value->second, "auto")) continue;
    const Bytes threshold = ucx::read_size(value->second);
    const Bytes limit = threshold == Bytes::max() ? threshold : std::max(threshold - 1_B, 0_B);
    variable.set(key, limit);
    if (variable.machine().protocols.gpu.node.count == 0) continue;
    const bool is_between_nodes = std::string_view(side) == "inter";
    variable.set(is_between_nodes ? "gpu_mpi.eager_limit" : "gpu_mpi.ipc_threshold",
                 is_between_nodes ? limit : threshold);
  }
}

void set_rendezvous_scheme(Variable& variable) {
  const std::string_view scheme = variable.as_one_of(
      {"auto", "get_zcopy", "put_zcopy", "get_ppln", "put_ppln", "am", "rkey_ptr"});
  if (scheme == "auto") return;
  if (scheme.ends_with("_ppln") && variable.machine().protocols.gpu.node.count > 0)
    return variable.set("gpu_mpi.rdma", "false");
  if (!scheme.ends_with("_zcopy"))
    throw InputError("of UCX's schemes, Tryst models only get_zcopy and put_zcopy");
  variable.set("mpi.long_protocol", scheme.substr(0, 3));
}

void set_match_mode(Variable& variable) {
  variable.set("nic.match_mode", variable.as_one_of({"hardware", "hybrid", "software"}));
  variable.set("nic.matching", "full");
}

/// Of the variable being applied, or of another beside it.
Bytes libfabric_size(Variable& variable, std::string_view name, Bytes otherwise) {
  const auto text = variable.value_of(name);
  if (!text) return otherwise;
  const LeadingNumber number = libfabric::read_number(*text);
  return Bytes(name == variable.name() ? variable.taken(number) : number.value);
}

/// libfabric fits the three values to each other, and to its overflow buffers.
void set_cassini_rendezvous(Variable& variable) {
  constexpr Bytes usual_threshold = 16_KiB;
  constexpr Bytes largest_injected = 192_B;
  constexpr Bytes overflow_buffer = 12_MiB;
  const auto fitted = [&](std::string_view name, Bytes given, Bytes used) {
    if (name == variable.name() && used != given)
      variable.warn(fmt::format("libfabric takes {} in its place", used.count()));
    return used;
  };
  constexpr std::string_view threshold_name = "FI_CXI_RDZV_THRESHOLD";
  constexpr std::string_view get_name = "FI_CXI_RDZV_GET_MIN";
  constexpr std::string_view eager_name = "FI_CXI_RDZV_EAGER_SIZE";
  const Bytes asked = libfabric_size(variable, threshold_name, usual_threshold);
  const Bytes threshold =
      fitted(threshold_name, asked,
             asked > overflow_buffer ? usual_threshold : std::max(asked, largest_injected));
  const Bytes least_get = libfabric_size(variable, get_name, 2049_B);
  const Bytes eager =
      libfabric_size(variable, eager_name, variable.machine().protocols.nic.rendezvous_eager_size);
  variable.set("nic.rendezvous_eager_size", fitted(eager_name, eager, std::min(eager, threshold)));
  if (variable.name() == eager_name) return;
  // A message stays eager until the part beyond the threshold is worth a Get.
  variable.set("mpi.eager_limit",
               threshold + fitted(get_name, least_get,
                                  least_get > overflow_buffer - threshold ? 0_B : least_get));
}

/// Beyond one buffer and up to the SAR limit, a message goes in eager pieces.
void set_rxm_limit(Variable& variable) {
  const Bytes present = variable.machine().protocols.mpi.eager_limit;
  variable.set("mpi.eager_limit",
               std::max(libfabric_size(variable, "FI_OFI_RXM_SAR_LIMIT", present),
                        libfabric_size(variable, "FI_OFI_RXM_BUFFER_SIZE", 16_KiB)));
}

void set_progress(Variable& variable, bool has_thread) {
  variable.set("mpi.progress", has_thread ? "thread" : "polling");
}

/// It is a number, and so "true" is 0.
void set_tcp_progress(Variable& variable) {
  set_progress(variable, variable.taken(open_mpi::read_number(variable.text())) != 0);
}

/// Open MPI's limits count its largest header. This is that of version 4.
Bytes open_mpi_payload(Variable& variable) {
  constexpr Bytes header = 56_B;
  const Bytes limit(variable.taken(open_mpi::read_number(variable.text())));
  if (limit >= header) return limit - header;
  throw InputError(fmt::format("Open MPI reads this as {}, and needs at least 56 for its header",
                               limit.count()));
}

void set_btl_limit(Variable& v) { v.set("mpi.eager_limit", open_mpi_payload(v)); }
void set_sm_limit(Variable& v) { v.set("shared_memory.eager_limit", open_mpi_payload(v)); }

void set_single_copy(Variable& variable) {
  constexpr auto mechanisms =
      std::to_array<std::string_view>({"xpmem", "cma", "knem", "none", "emulated"});
  const std::string_view mechanism = mechanisms[open_mpi::read_choice(variable.text(), mechanisms)];
  const bool is_double = mechanism == "emulated" || mechanism == "none";
  variable.set("shared_memory.copy", is_double ? "double_copy" : "single_copy");
}

void set_offload_threshold(Variable& v) {
  v.set("nic.offload_threshold", ucx::read_size(v.text()));
}
void set_force_threshold(Variable& v) { v.set("nic.force_threshold", ucx::read_size(v.text())); }
void set_mpich_progress(Variable& v) { set_progress(v, mpich::read_switch(v.text())); }
void set_intel_progress(Variable& v) { set_progress(v, intel_mpi::read_switch(v.text())); }

/// From 1 on, hcoll uses the switches where they can reduce.
void set_sharp(Variable& variable) {
  if (variable.as_one_of({"0", "1", "2", "3", "4"}) == "0") {
    variable.set("switch_reduction.limit", 0_B);
  } else if (!variable.machine().collectives.switches.is_on()) {
    variable.pass_over("switch_reduction.limit is 0, so this machine's switches do not reduce");
  }
}

constexpr auto all_protocol_variables = std::to_array<KnownVariable>({
    {"UCX_RC_MLX5_TM_ENABLE", VariableReader::ucx_mlx5, enable_tag_offload},
    {"UCX_DC_MLX5_TM_ENABLE", VariableReader::ucx_mlx5, enable_tag_offload},
    {"UCX_RC_MLX5_TM_LIST_SIZE", VariableReader::ucx_mlx5, set_tag_list_size},
    {"UCX_TM_THRESH", VariableReader::ucx_mlx5, set_offload_threshold},
    {"UCX_TM_FORCE_THRESH", VariableReader::ucx_mlx5, set_force_threshold},
    {"UCX_RNDV_THRESH", VariableReader::ucx, set_rendezvous_threshold},
    {"UCX_RNDV_SCHEME", VariableReader::ucx, set_rendezvous_scheme},
    {"FI_CXI_RX_MATCH_MODE", VariableReader::libfabric_cxi, set_match_mode},
    {"FI_CXI_RDZV_THRESHOLD", VariableReader::libfabric_cxi, set_cassini_rendezvous},
    {"FI_CXI_RDZV_GET_MIN", VariableReader::libfabric_cxi, set_cassini_rendezvous},
    {"FI_CXI_RDZV_EAGER_SIZE", VariableReader::libfabric_cxi, set_cassini_rendezvous},
    {"FI_OFI_RXM_SAR_LIMIT", VariableReader::libfabric_rxm, set_rxm_limit},
    {"FI_OFI_RXM_BUFFER_SIZE", VariableReader::libfabric_rxm, set_rxm_limit},
    {"MPICH_ASYNC_PROGRESS", VariableReader::mpich, set_mpich_progress},
    {"MPIR_CVAR_ASYNC_PROGRESS", VariableReader::mpich, set_mpich_progress},
    {"HCOLL_ENABLE_SHARP", VariableReader::open_mpi, set_sharp},
    {"I_MPI_ASYNC_PROGRESS", VariableReader::intel_mpi, set_intel_progress},
    {"OMPI_MCA_btl_tcp_progress_thread", VariableReader::open_mpi_btl, set_tcp_progress},
    {"OMPI_MCA_btl_tcp_eager_limit", VariableReader::open_mpi_btl, set_btl_limit},
    {"OMPI_MCA_btl_openib_eager_limit", VariableReader::open_mpi_openib, set_btl_limit},
    {"OMPI_MCA_btl_vader_eager_limit", VariableReader::open_mpi_btl, set_sm_limit},
    {"OMPI_MCA_btl_sm_eager_limit", VariableReader::open_mpi_btl, set_sm_limit},
    {"OMPI_MCA_btl_vader_single_copy_mechanism", VariableReader::open_mpi_btl, set_single_copy},
});

}  // namespace

std::span<const KnownVariable> protocol_variables() { return all_protocol_variables; }

}  // namespace tryst
