#pragma once

#include <cstdint>
#include <type_traits>

#include <mpi.h>

#include "traces/format/event.hpp"

// From MPI's values to a trace's.
namespace tryst::recorder {

/// A handle is a pointer in Open MPI and an int in MPICH.
template <class Handle>
std::uint64_t key_of(Handle handle) {
  if constexpr (std::is_pointer_v<Handle>) {
    return reinterpret_cast<std::uintptr_t>(handle);
  } else {
    return static_cast<std::uint32_t>(handle);
  }
}

inline Rank peer_of(int rank) {
  return rank == MPI_PROC_NULL ? no_peer : rank == MPI_ANY_SOURCE ? any_source : rank;
}

inline Tag tag_of(int tag) { return tag == MPI_ANY_TAG ? any_tag : tag; }

inline trace::Result result_of(const MPI_Status& status) {
  int is_cancelled = 0;
  PMPI_Test_cancelled(&status, &is_cancelled);
  if (is_cancelled != 0) return {trace::Result::Outcome::cancelled};
  if (status.MPI_SOURCE < 0 || status.MPI_TAG < 0) return {};
  MPI_Count bytes = 0;
  PMPI_Get_elements_x(&status, MPI_BYTE, &bytes);
  return {trace::Result::Outcome::matched, status.MPI_SOURCE, status.MPI_TAG,
          Bytes(bytes > 0 ? bytes : 0)};
}

/// With a count of zero the type need not be valid.
inline Bytes size_of(MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) PMPI_Type_size_x(type, &size);
  return Bytes(count * size);
}

/// Thrown for a call that no event describes.
struct Unmodelled {
  /// It follows the function's name.
  const char* circumstance;
};

}  // namespace tryst::recorder
