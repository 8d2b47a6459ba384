#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/error.hpp"

namespace tryst {

/// Where a call's data lies, and which library moves it.
enum class DataPath : std::uint8_t {
  host,  ///< MPI, on the host's memory
  gpu,   ///< MPI, on the memory of the rank's GPU
  nccl,  ///< NCCL or RCCL, whose buffers are always on the GPU
};

/// The values of the options `buffer` and `library`. The first of each is the default.
inline constexpr auto buffer_names = std::to_array<std::string_view>({"host", "gpu"});
inline constexpr auto library_names = std::to_array<std::string_view>({"mpi", "nccl", "rccl"});

/// What those two options say, if they are given.
struct PathOptions {
  std::optional<bool> is_on_gpu;
  std::optional<bool> is_nccl;

  /// Throws an InputError with no location.
  DataPath applied_to(DataPath usual) const {
    if (is_nccl == true && is_on_gpu == false)
      throw InputError("NCCL takes no buffer on the host: give buffer gpu, or library mpi");
    if (is_on_gpu == false) return DataPath::host;
    if (is_nccl.value_or(usual == DataPath::nccl)) return DataPath::nccl;
    return is_on_gpu.value_or(usual != DataPath::host) ? DataPath::gpu : DataPath::host;
  }
};

}  // namespace tryst
