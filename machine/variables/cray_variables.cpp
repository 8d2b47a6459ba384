#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "machine/variables/environment.hpp"
#include "machine/variables/variable.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::string_view nic_policy_name = "MPICH_OFI_NIC_POLICY";
constexpr std::string_view nic_mapping_name = "MPICH_OFI_NIC_MAPPING";
constexpr std::string_view copy_mode_name = "MPICH_SMP_SINGLE_COPY_MODE";

bool has_value(const Variable& variable, std::string_view name, std::string_view value) {
  return equal_ignoring_case(variable.value_of(name).value_or(""), value);
}

/// Says so if there is no choice of NIC.
bool has_one_nic(Variable& variable) {
  const TopologyConfig& topology = variable.machine().topology;
  if (topology.nics_per_node > 1 || topology.kind == TopologyKind::graph) return false;
  variable.pass_over("a node of this machine has one NIC");
  return true;
}

/// Of a NIC, or of a rank within its node.
std::int32_t read_local_index(std::string_view text) {
  constexpr std::int64_t most = 65'535;
  const auto index = to_integer(trim(text));
  if (!index || *index < 0 || *index > most)
    throw InputError(fmt::format("\"{}\" is not a number from 0 to {}", text, with_commas(most)));
  return static_cast<std::int32_t>(*index);
}

void set_list(Variable& variable, std::string_view key, const std::vector<std::int32_t>& list) {
  variable.set(key, fmt::format("{}", fmt::join(list, ",")));
}

void set_nic_policy(Variable& variable) {
  const std::string_view policy =
      variable.as_one_of({"BLOCK", "ROUND-ROBIN", "NUMA", "GPU", "USER"});
  if (policy == "USER" && !variable.value_of(nic_mapping_name))
    throw InputError(fmt::format("this policy needs {}", nic_mapping_name));
  if (has_one_nic(variable) || policy == "USER") return;
  const bool has_gpus = variable.machine().protocols.gpu.node.count > 0;
  if (policy == "GPU" && !has_gpus)
    variable.warn("no GPU has a place in the node, so each rank takes the NIC nearest to its core");
  variable.set("nic.assignment", "");
  if (policy == "BLOCK" || policy == "ROUND-ROBIN") {
    variable.set("nic.policy", policy == "BLOCK" ? "block" : "round_robin");
  } else {
    variable.set("nic.policy", policy == "GPU" && has_gpus ? "gpu" : "nearest");
  }
}

/// "0:0,2,4-7;1:1,3" lists each NIC's ranks. Returns each rank's NIC.
std::vector<std::int32_t> read_nic_mapping(std::string_view text) {
  constexpr std::int32_t none = -1;
  std::vector<std::int32_t> nics;
  for (const std::string_view entry : split_words(text, ";")) {
    const std::size_t colon = entry.find(':');
    if (colon == std::string_view::npos)
      throw InputError(fmt::format("\"{}\" is not a NIC with its ranks, such as 0:0,2-4", entry));
    const std::int32_t nic = read_local_index(entry.substr(0, colon));
    for (const std::string_view range : split_words(entry.substr(colon + 1), ",")) {
      const std::int32_t first = read_local_index(range.substr(0, range.find('-')));
      const std::int32_t last = read_local_index(range.substr(range.find('-') + 1));
      if (last < first) throw InputError(fmt::format("the range {} runs backwards", range));
      if (last >= std::ssize(nics)) nics.resize(last + 1, none);
      for (std::int32_t rank = first; rank <= last; ++rank) {
        if (nics[rank] != none) throw InputError(fmt::format("rank {} is listed twice", rank));
        nics[rank] = nic;
      }
    }
  }
  const auto missing = std::ranges::find(nics, none);
  if (nics.empty() || missing != nics.end())
    throw InputError(fmt::format("rank {} has no NIC", missing - nics.begin()));
  return nics;
}

void set_nic_mapping(Variable& variable) {
  if (!has_value(variable, nic_policy_name, "USER")) {
    variable.pass_over(fmt::format("Cray MPICH reads it only with {}=USER", nic_policy_name));
    return;
  }
  set_list(variable, "nic.assignment", read_nic_mapping(variable.text()));
}

/// "2" for the first two, or "2:1,3".
void set_nic_count(Variable& variable) {
  const std::string_view text = variable.text();
  const std::size_t colon = text.find(':');
  const std::int32_t count = read_local_index(text.substr(0, colon));
  if (count == 0) throw InputError("a job needs at least one NIC");
  std::vector<std::int32_t> nics;
  if (colon == std::string_view::npos) {
    nics.resize(count);
    std::iota(nics.begin(), nics.end(), 0);
  } else {
    for (const std::string_view word : split_words(text.substr(colon + 1), ","))
      nics.push_back(read_local_index(word));
    std::ranges::sort(nics);
    if (std::ssize(nics) != count || std::ranges::adjacent_find(nics) != nics.end())
      throw InputError(
          fmt::format("it must list {} after the colon", counted(count, "distinct NIC")));
  }
  set_list(variable, "nic.in_use", nics);
}

void set_single_copy_mode(Variable& variable) {
  const bool is_off = variable.as_one_of({"XPMEM", "CMA", "NONE"}) == "NONE";
  variable.set("shared_memory.copy", is_off ? "double_copy" : "single_copy");
}

void set_single_copy_size(Variable& variable) {
  const Bytes size(mpich::read_number(variable.text()));
  if (has_value(variable, copy_mode_name, "NONE")) {
    variable.pass_over(fmt::format("{} is NONE", copy_mode_name));
    return;
  }
  variable.set("shared_memory.eager_limit", size);
}

/// As a mapping file, which is never taken for a mapping's name.
std::string rank_order_file(const Variable& variable) {
  const std::filesystem::path file =
      std::filesystem::path(".") /
      variable.value_of(rank_order_file_variable).value_or("MPICH_RANK_ORDER");
  const bool has_lists = read_text(file).find_first_of(",-") != std::string::npos;
  // It would be read as the node of each rank.
  if (!has_lists && !to_lower(file.filename().string()).starts_with("mpich_rank_order")) {
    throw InputError(fmt::format(
        "{} has no commas or ranges, so its name must start with MPICH_RANK_ORDER", file.string()));
  }
  return file.string();
}

void set_rank_order(Variable& variable) {
  constexpr auto mappings = std::to_array<std::string_view>({"cyclic", "", "folded"});
  const auto method = static_cast<std::size_t>(mpich::read_number(variable.text()));
  if (method > mappings.size()) {
    throw InputError(
        "the method must be 0 (round robin), 1 (as launched), 2 (folded) or 3 (by a file)");
  }
  std::string& order = variable.machine().rank_order;
  order = method < mappings.size() ? std::string(mappings[method]) : rank_order_file(variable);
  if (!order.empty()) variable.note({"the order of ranks", "as launched", order});
}

void note_rank_order_file(Variable& variable) {
  const auto method = variable.value_of(rank_order_variable);
  if (to_integer(method.value_or("")) != 3) {
    variable.pass_over(fmt::format("Cray MPICH reads it only with {}=3", rank_order_variable));
    return;
  }
  variable.note({"the file of ranks", "MPICH_RANK_ORDER", std::string(variable.text())});
}

constexpr auto all_cray_variables = std::to_array<KnownVariable>({
    {nic_policy_name, VariableReader::cray_mpich, set_nic_policy},
    {nic_mapping_name, VariableReader::cray_mpich, set_nic_mapping},
    {"MPICH_OFI_NUM_NICS", VariableReader::cray_mpich, set_nic_count},
    {copy_mode_name, VariableReader::cray_mpich, set_single_copy_mode},
    {"MPICH_SMP_SINGLE_COPY_SIZE", VariableReader::cray_mpich, set_single_copy_size},
    {rank_order_variable, VariableReader::cray_mpich, set_rank_order},
    {rank_order_file_variable, VariableReader::cray_mpich, note_rank_order_file},
});

}  // namespace

std::span<const KnownVariable> cray_variables() { return all_cray_variables; }

}  // namespace tryst
