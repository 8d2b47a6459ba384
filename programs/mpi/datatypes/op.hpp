#pragma once

#include "programs/mpi/datatypes/data.hpp"

namespace tryst::mpi {

struct Op : Object<Op> {
  static constexpr HandleTraits handles{HandleClass::op, mpi_op_null, mpi_err_op, "operation"};

  Reduction reduction = Reduction::user;
  Callback function;
  bool is_commutative = true;

  /// Throws unless it is defined on the type.
  void check(const Datatype& type) const;

  /// Does `inout = in op inout` on packed elements.
  void apply(const SharedType& type, std::int64_t count, std::byte* in, std::byte* inout) const;

 private:
  void apply_in_layout(const Data& in, const Data& inout) const;
};

}  // namespace tryst::mpi
