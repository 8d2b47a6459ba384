#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "programs/mpi/abi/abi.hpp"

namespace tryst::mpi {

/// Ends an MPI call, and goes to an error handler.
struct Error {
  int code = 0;
  std::string cause;
};

inline void require(bool holds, int code, const char* cause) {
  if (!holds) throw Error{code, cause};
}

inline int checked_index(std::int64_t index, std::size_t size, int code, const char* what) {
  if (index >= 0 && std::cmp_less(index, size)) return static_cast<int>(index);
  const std::string range =
      size == 0 ? "there is none" : "they are 0 to " + std::to_string(size - 1);
  throw Error{code,
              std::string("there is no ") + what + " " + std::to_string(index) + ": " + range};
}

}  // namespace tryst::mpi
