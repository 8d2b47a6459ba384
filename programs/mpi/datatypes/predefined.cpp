#include "programs/mpi/datatypes/predefined.hpp"

#include <cfloat>
#include <complex>
#include <cstddef>

#include "programs/mpi/abi/names.hpp"
#include "programs/mpi/datatypes/kernels.hpp"
#include "programs/mpi/datatypes/op.hpp"

namespace tryst::mpi {
namespace {

#if LDBL_MANT_DIG == 113
using Quad = long double;
#else
using Quad = __float128;
#endif

using Ids = std::initializer_list<int>;

void predefine(Ids ids, const TypeMap& map, Kernel kernel, std::int64_t number_size = 0) {
  for (const int id : ids) {
    if (id == 0) continue;
    Datatype& type = Registry<Datatype>::predefine(id, std::make_shared<Datatype>(map));
    type.basic = &type;
    type.is_committed = true;
    type.kernel = kernel;
    type.number_size = number_size;
    type.name = name_of_handle(HandleClass::datatype, id);
  }
}

template <class T>
void primitives(Ids ids, Kernel kernel, std::int64_t numbers = 1) {
  constexpr std::int64_t size = sizeof(T);
  predefine(ids,
            {.size = size, .primitives = 1, .alignment = alignof(T), .ub = size, .true_ub = size},
            kernel, size / numbers);
}

template <class T>
void integers(Ids ids) {
  primitives<T>(ids, kernels::on_integer<T>);
}

template <class T>
void logicals(Ids ids) {
  primitives<T>(ids, kernels::on_logical<T>);
}

template <class T>
void reals(Ids ids, Ids complex_ids) {
  primitives<T>(ids, kernels::on_real<T>);
  primitives<std::complex<T>>(complex_ids, kernels::on_complex<std::complex<T>>, 2);
}

TypeMap pair_of(int first, int second, std::int64_t offset) {
  return padded(
      type_map_of({{Datatype::named(first).share()}, {Datatype::named(second).share(), offset}}));
}

template <class Value, class Index = int>
void located(int id, int value, int index = mpi_int) {
  using Pair = kernels::Located<Value, Index>;
  predefine({id}, pair_of(value, index, offsetof(Pair, index)), kernels::on_pair<Pair>);
}

void predefine_operations() {
  const Ids in_order{mpi_max, mpi_min,  mpi_sum,  mpi_prod,   mpi_land,   mpi_band,    mpi_lor,
                     mpi_bor, mpi_lxor, mpi_bxor, mpi_maxloc, mpi_minloc, mpi_replace, mpi_no_op};
  for (int number = 0; const int id : in_order) {
    Registry<Op>::predefine(id, std::make_shared<Op>()).reduction =
        static_cast<Reduction>(++number);
  }
}

}  // namespace

void predefine_datatypes() {
  // The libraries let programs do arithmetic on characters and bytes, though the standard does not.
  integers<std::int8_t>({mpi_char, mpi_signed_char, mpi_int8_t, mpi_integer1, mpi_character});
  integers<std::uint8_t>({mpi_unsigned_char, mpi_uint8_t, mpi_byte});
  integers<std::int16_t>({mpi_short, mpi_int16_t, mpi_integer2});
  integers<std::uint16_t>({mpi_unsigned_short, mpi_uint16_t});
  integers<std::int32_t>({mpi_int, mpi_int32_t, mpi_integer, mpi_integer4});
  integers<std::uint32_t>({mpi_unsigned, mpi_uint32_t});
  integers<std::int64_t>(
      {mpi_long, mpi_long_long_int, mpi_int64_t, mpi_integer8, mpi_aint, mpi_offset, mpi_count});
  integers<std::uint64_t>({mpi_unsigned_long, mpi_unsigned_long_long, mpi_uint64_t});
  logicals<std::int8_t>({mpi_c_bool, mpi_cxx_bool, mpi_logical1});
  logicals<std::int16_t>({mpi_logical2});
  logicals<std::int32_t>({mpi_logical, mpi_logical4});
  logicals<std::int64_t>({mpi_logical8});
  reals<float>({mpi_float, mpi_real, mpi_real4},
               {mpi_c_float_complex, mpi_cxx_float_complex, mpi_complex, mpi_complex8});
  reals<double>({mpi_double, mpi_double_precision, mpi_real8},
                {mpi_c_double_complex, mpi_cxx_double_complex, mpi_double_complex, mpi_complex16});
  reals<long double>({mpi_long_double}, {mpi_c_long_double_complex, mpi_cxx_long_double_complex});
  reals<Quad>({mpi_real16}, {mpi_complex32});
  primitives<wchar_t>({mpi_wchar}, nullptr);
  primitives<std::byte>({mpi_packed}, nullptr);
  predefine({mpi_lb}, {.has_lb = true}, nullptr);
  predefine({mpi_ub}, {.has_ub = true}, nullptr);

  located<float>(mpi_float_int, mpi_float);
  located<double>(mpi_double_int, mpi_double);
  located<long double>(mpi_long_double_int, mpi_long_double);
  located<long>(mpi_long_int, mpi_long);
  located<short>(mpi_short_int, mpi_short);
  located<int>(mpi_2int, mpi_int);
  located<int>(mpi_2integer, mpi_integer, mpi_integer);
  located<float, float>(mpi_2real, mpi_real, mpi_real);
  located<double, double>(mpi_2double_precision, mpi_double_precision, mpi_double_precision);
  predefine({mpi_2complex}, pair_of(mpi_complex, mpi_complex, 8), nullptr);
  predefine({mpi_2double_complex}, pair_of(mpi_double_complex, mpi_double_complex, 16), nullptr);
  predefine_operations();
}

}  // namespace tryst::mpi
