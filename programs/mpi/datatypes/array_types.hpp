#pragma once

#include <cstdint>
#include <span>

#include "programs/mpi/datatypes/datatype.hpp"

namespace tryst::mpi {

/// The indexes that a part of an array has along one axis: `length` of them from `start`, and so
/// again every `period`, to the end.
struct AxisPart {
  std::int64_t extent = 0;
  std::int64_t start = 0;
  std::int64_t length = 0;
  /// Zero for once.
  std::int64_t period = 0;
};

/// The part that a process at `coordinate` of `processes` has, as in MPI_Type_create_darray.
AxisPart distributed_axis(std::int64_t extent, int distribution, std::int64_t block, int processes,
                          int coordinate);

/// It has the extent of the whole array. `order` is MPI_ORDER_C or MPI_ORDER_FORTRAN.
TypeMap array_part(std::span<const AxisPart> axes, int order, SharedType element);

}  // namespace tryst::mpi
