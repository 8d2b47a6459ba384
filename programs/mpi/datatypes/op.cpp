#include "programs/mpi/datatypes/op.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "programs/mpi/abi/names.hpp"

namespace tryst::mpi {
namespace {

/// Packed elements, spread out as their type has them.
class Unpacked {
 public:
  Unpacked(const SharedType& type, std::int64_t count, const std::byte* packed)
      : space_(type->true_ub - type->true_lb + std::abs(reach(*type, count)) + 2 * padding),
        data_{origin(*type, count), count, type} {
    data_.unpack({packed, static_cast<std::size_t>(data_.bytes())});
  }

  const Data& data() const { return data_; }

 private:
  /// A function may copy whole structs, beyond their data.
  static constexpr std::int64_t padding = 64;

  static std::int64_t reach(const Datatype& type, std::int64_t count) {
    return (count - 1) * type.extent();
  }

  Word origin(const Datatype& type, std::int64_t count) const {
    const std::int64_t lowest = type.true_lb + std::min<std::int64_t>(reach(type, count), 0);
    return (word_of(space_.data()) + padding - lowest) & ~(alignof(std::max_align_t) - 1);
  }

  Scratch space_;
  Data data_;
};

}  // namespace

void Op::check(const Datatype& type) const {
  const bool only_copies = reduction == Reduction::replace || reduction == Reduction::no_op;
  if (function || only_copies || type.size == 0) return;
  const Kernel kernel = type.basic ? type.basic->kernel : nullptr;
  if (kernel != nullptr && kernel(reduction, nullptr, nullptr, 0)) return;
  throw Error{mpi_err_op, name_of_handle(HandleClass::op, id) + " is not defined on " +
                              (type.basic ? type.basic->name : "a mixture of types")};
}

void Op::apply(const SharedType& type, std::int64_t count, std::byte* in, std::byte* inout) const {
  const std::int64_t bytes = count * type->size;
  if (bytes == 0 || reduction == Reduction::no_op) return;
  if (reduction == Reduction::replace) {
    std::memcpy(inout, in, bytes);
    return;
  }
  const SharedType unit = function ? type : type->basic->share();
  count = bytes / unit->size;
  if (unit->is_dense && unit->true_lb == 0 && unit->extent() == unit->size) {
    return apply_in_layout({word_of(in), count, unit}, {word_of(inout), count, unit});
  }
  const Unpacked right(unit, count, inout);
  apply_in_layout(Unpacked(unit, count, in).data(), right.data());
  right.data().pack(inout);
}

void Op::apply_in_layout(const Data& in, const Data& inout) const {
  if (!function) {
    in.type->kernel(reduction, pointer_in<void>(in.address), pointer_in<void>(inout.address),
                    in.count);
    return;
  }
  // The program may have freed the type since it started the call.
  Word type = function.handle(HandleClass::datatype, Registry<Datatype>::publish(in.type));
  constexpr std::int64_t most = std::numeric_limits<int>::max();
  for (std::int64_t first = 0; first < in.count; first += most) {
    std::int64_t count = std::min(most, in.count - first);
    function.call(in.elements(first, count).address, inout.elements(first, count).address, &count,
                  &type);
  }
  Registry<Datatype>::release(*in.type);
}

}  // namespace tryst::mpi
