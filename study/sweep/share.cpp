#include "study/sweep/share.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/random.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

struct LauncherVariables {
  const char* rank;
  const char* size;
  const char* local_size;
};

// Slurm comes last, since mpirun starts its daemons with srun. A batch script has SLURM_PROCID and
// SLURM_NTASKS too, but it is no step.
constexpr auto launcher_variables = std::to_array<LauncherVariables>({
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", ""},
});

std::optional<std::size_t> count_in_variable(const char* name) {
  const char* text = std::getenv(name);
  if (!text) return std::nullopt;
  const auto count = to_integer(text);
  if (count >= 0) return *count;
  throw InputError({name}, fmt::format("\"{}\" is not a whole number", text));
}

SweepShare share_of_launch() {
  for (const LauncherVariables& names : launcher_variables) {
    const auto rank = count_in_variable(names.rank);
    const auto size = count_in_variable(names.size);
    if (!rank || !size) continue;
    if (*rank >= *size) throw InputError({names.rank}, fmt::format("it is not below {}", *size));
    const std::size_t local = count_in_variable(names.local_size).value_or(1);
    return {*rank, *size, *rank == 0 ? SweepShare::Role::leader : SweepShare::Role::helper,
            std::max<std::size_t>(local, 1)};
  }
  return {};
}

/// Nothing tells a task whether the others run the same sweep, and so each must lead.
SweepShare share_of_array() {
  const auto id = count_in_variable("SLURM_ARRAY_TASK_ID");
  const std::size_t count = count_in_variable("SLURM_ARRAY_TASK_COUNT").value_or(1);
  if (!id || count <= 1) return {};
  const std::size_t first = count_in_variable("SLURM_ARRAY_TASK_MIN").value_or(0);
  const std::size_t last = count_in_variable("SLURM_ARRAY_TASK_MAX").value_or(first + count - 1);
  // Indices that are not evenly spaced may fall on one part, and the others then take what is left.
  const std::size_t step = std::max<std::size_t>((last - first) / (count - 1), 1);
  return {(*id - first) / step % count, count};
}

}  // namespace

bool SweepShare::owns(std::size_t place) const {
  // Each round of the deal starts at another process, or one might get every largest size.
  return (place + mix_bits(place / count) % count) % count == index;
}

SweepShare share_from_environment() {
  const SweepShare launch = share_of_launch();
  const SweepShare array = share_of_array();
  if (!array.is_shared()) return launch;
  return {array.index * launch.count + launch.index, array.count * launch.count, launch.role,
          launch.on_this_node};
}

SweepShare parse_share(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto part = to_integer(text.substr(0, slash));
  const auto parts = to_integer(text.substr(slash + 1));
  if (slash == std::string_view::npos || part < 1 || part > parts) {
    throw InputError(fmt::format("\"{}\" is not a part such as 1/8 or 8/8", text));
  }
  return {static_cast<std::size_t>(*part - 1), static_cast<std::size_t>(*parts),
          SweepShare::Role::part};
}

}  // namespace tryst
