#include "study/machine/environment.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/core.h>

#include "sim/text.hpp"
#include "study/machine/variable.hpp"

namespace tryst {
namespace {

void enable_tag_offload(Variable& variable) {
  if (!variable.as_switch()) {
    variable.set("nic.matching", "software");
    return;
  }
  variable.set("nic.matching", "expected");
  variable.set_if_unset("nic.list_size", "1024");
  variable.set_if_unset("nic.offload_threshold", "1KiB");
  variable.set_if_unset("nic.force_threshold", "8KiB");
}

/// The smallest rendezvous, as "8k", "auto" or "intra:8k,inter:64k".
void set_rendezvous_threshold(Variable& variable) {
  for (std::string_view part : split_words(variable.text(), ",")) {
    const bool is_intra = part.starts_with("intra:");
    const bool is_inter = part.starts_with("inter:");
    if (is_intra || is_inter) part.remove_prefix(part.find(':') + 1);
    if (equal_ignoring_case(part, "auto")) continue;
    const Bytes threshold = parse_library_size(part);
    const Bytes limit = threshold == Bytes::max() ? threshold : std::max(threshold - 1_B, 0_B);
    if (!is_intra) variable.set("mpi.eager_limit", limit);
    if (!is_inter) variable.set("shared_memory.eager_limit", limit);
  }
}

void set_rendezvous_scheme(Variable& variable) {
  const std::string_view scheme = variable.as_one_of({"auto", "get_zcopy", "put_zcopy"});
  if (scheme != "auto") variable.set("mpi.long_protocol", scheme.substr(0, 3));
}

void set_match_mode(Variable& variable) {
  variable.set("nic.match_mode", variable.as_one_of({"hardware", "hybrid", "software"}));
  variable.set("nic.matching", "full");
}

/// Cassini stays eager until the part beyond the threshold is worth a Get.
void set_cassini_threshold(Variable& variable) {
  variable.set("mpi.eager_limit", variable.size_of("FI_CXI_RDZV_THRESHOLD", 16384_B) +
                                      variable.size_of("FI_CXI_RDZV_GET_MIN", 2049_B));
}

void set_async_progress(Variable& variable) {
  variable.set("mpi.progress", variable.as_switch() ? "thread" : "polling");
}

/// Open MPI's limits count its largest header.
Bytes open_mpi_payload(const Variable& variable) {
  constexpr Bytes header = 56_B;
  if (variable.as_size() < header) throw InputError("Open MPI needs at least 56, for its header");
  return variable.as_size() - header;
}

void set_btl_limit(Variable& v) { v.set("mpi.eager_limit", open_mpi_payload(v)); }
void set_sm_limit(Variable& v) { v.set("shared_memory.eager_limit", open_mpi_payload(v)); }

void set_single_copy(Variable& variable) {
  const auto mechanism = variable.as_one_of({"cma", "xpmem", "knem", "emulated", "none"});
  const bool is_double = mechanism == "emulated" || mechanism == "none";
  variable.set("shared_memory.copy", is_double ? "double_copy" : "single_copy");
}

struct KnownVariable {
  std::string_view name;
  void (*apply)(Variable&);
  /// The only NIC that it concerns, if any.
  NicFamily family = NicFamily::unspecified;
};

constexpr auto known_variables = std::to_array<KnownVariable>({
    {"UCX_RC_MLX5_TM_ENABLE", enable_tag_offload, NicFamily::connectx},
    {"UCX_DC_MLX5_TM_ENABLE", enable_tag_offload, NicFamily::connectx},
    {"UCX_RC_MLX5_TM_LIST_SIZE", [](Variable& v) { v.set("nic.list_size", v.text()); },
     NicFamily::connectx},
    {"UCX_TM_THRESH", [](Variable& v) { v.set("nic.offload_threshold", v.as_size()); },
     NicFamily::connectx},
    {"UCX_TM_FORCE_THRESH", [](Variable& v) { v.set("nic.force_threshold", v.as_size()); },
     NicFamily::connectx},
    {"UCX_RNDV_THRESH", set_rendezvous_threshold},
    {"UCX_RNDV_SCHEME", set_rendezvous_scheme},
    {"FI_CXI_RX_MATCH_MODE", set_match_mode, NicFamily::cassini},
    {"FI_CXI_RDZV_THRESHOLD", set_cassini_threshold, NicFamily::cassini},
    {"FI_CXI_RDZV_GET_MIN", set_cassini_threshold, NicFamily::cassini},
    {"FI_CXI_RDZV_EAGER_SIZE", [](Variable& v) { v.set("nic.rendezvous_eager_size", v.as_size()); },
     NicFamily::cassini},
    {"MPICH_ASYNC_PROGRESS", set_async_progress},
    {"MPIR_CVAR_ASYNC_PROGRESS", set_async_progress},
    {"I_MPI_ASYNC_PROGRESS", set_async_progress},
    {"OMPI_MCA_btl_tcp_progress_thread", set_async_progress},
    {"OMPI_MCA_btl_tcp_eager_limit", set_btl_limit},
    {"OMPI_MCA_btl_openib_eager_limit", set_btl_limit},
    {"OMPI_MCA_btl_vader_eager_limit", set_sm_limit},
    {"OMPI_MCA_btl_sm_eager_limit", set_sm_limit},
    {"OMPI_MCA_btl_vader_single_copy_mechanism", set_single_copy},
});

/// As with `mpirun --mca`, Open MPI's parameters may go without their prefix.
const KnownVariable& find_variable(const std::string& name) {
  for (const KnownVariable& known : known_variables) {
    if (known.name == name || known.name == "OMPI_MCA_" + name) return known;
  }
  throw InputError({"--env"}, fmt::format("unknown variable {}; {}", name,
                                          suggest(name, known_variable_names())));
}

}  // namespace

NicFamily family_of(const Machine& machine) {
  if (machine.nic_family != NicFamily::unspecified) return machine.nic_family;
  constexpr std::array by_matching{NicFamily::unspecified, NicFamily::connectx, NicFamily::cassini};
  return by_matching[static_cast<std::size_t>(machine.protocols.nic.matching)];
}

std::vector<std::string_view> known_variable_names() {
  std::vector<std::string_view> names(known_variables.size());
  std::ranges::transform(known_variables, names.begin(), &KnownVariable::name);
  return names;
}

void apply_environment(Machine& machine, const Environment& environment) {
  for (const auto& [name, text] : environment) {
    const KnownVariable& known = find_variable(name);
    const NicFamily family = family_of(machine);
    Variable variable(machine, environment, name);
    if (known.family == NicFamily::unspecified || family == NicFamily::unspecified ||
        known.family == family) {
      located({fmt::format("--env {}={}", name, text)}, [&] { known.apply(variable); });
    } else {
      variable.effect().remark =
          fmt::format("it is for a {} NIC, which this machine does not have",
                      known.family == NicFamily::cassini ? "Cassini" : "ConnectX");
    }
    machine.environment.push_back(variable.effect());
  }
}

}  // namespace tryst
