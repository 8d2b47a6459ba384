#include "programs/mpi/datatypes/array_types.hpp"

#include <algorithm>
#include <utility>

namespace tryst::mpi {
namespace {

TypeMap along_axis(const AxisPart& axis, const SharedType& inner) {
  const std::int64_t step = inner->extent();
  const std::int64_t left = std::max<std::int64_t>(axis.extent - axis.start, 0);
  const std::int64_t periods = axis.period > 0 ? left / axis.period : 0;
  const std::int64_t passed = periods * axis.period;
  const Block whole{inner, axis.start * step, axis.length, periods, axis.period * step};
  const Block last{inner, (axis.start + passed) * step, std::min(axis.length, left - passed)};
  return resized(type_map_of({whole, last}), 0, axis.extent * step);
}

}  // namespace

AxisPart distributed_axis(std::int64_t extent, int distribution, std::int64_t block, int processes,
                          int coordinate) {
  if (distribution == mpi_distribute_none) return {extent, 0, extent};
  const bool is_cyclic = distribution == mpi_distribute_cyclic;
  require(is_cyclic || distribution == mpi_distribute_block, mpi_err_arg,
          "there is no such distribution");
  if (block == mpi_distribute_dflt_darg)
    block = is_cyclic ? 1 : (extent + processes - 1) / processes;
  require(block > 0 && (is_cyclic || block * processes >= extent), mpi_err_arg,
          "the blocks do not cover the array");
  return {extent, coordinate * block, block, block * processes};
}

TypeMap array_part(std::span<const AxisPart> axes, int order, SharedType element) {
  require(order == mpi_order_c || order == mpi_order_fortran, mpi_err_arg,
          "there is no such order");
  require(!axes.empty(), mpi_err_arg, "the array has no dimension");
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const AxisPart& axis = axes[order == mpi_order_c ? axes.size() - 1 - i : i];
    element = std::make_shared<Datatype>(along_axis(axis, element));
  }
  return static_cast<const TypeMap&>(*element);
}

}  // namespace tryst::mpi
