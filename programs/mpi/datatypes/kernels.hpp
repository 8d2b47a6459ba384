#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <functional>

#include "programs/mpi/datatypes/datatype.hpp"

// The predefined operations, for each class of type that MPI defines them on.
namespace tryst::mpi::kernels {

template <class T>
bool each(const void* in, void* inout, std::int64_t count, auto op) {
  const auto* left = static_cast<const T*>(in);
  auto* right = static_cast<T*>(inout);
  for (std::int64_t i = 0; i < count; ++i) right[i] = static_cast<T>(op(left[i], right[i]));
  return true;
}

template <class T>
bool on_complex(Reduction op, const void* in, void* inout, std::int64_t count) {
  if (op == Reduction::sum) return each<T>(in, inout, count, std::plus());
  return op == Reduction::prod && each<T>(in, inout, count, std::multiplies());
}

template <class T>
bool on_real(Reduction op, const void* in, void* inout, std::int64_t count) {
  if (op == Reduction::max)
    return each<T>(in, inout, count, [](T a, T b) { return a > b ? a : b; });
  if (op == Reduction::min)
    return each<T>(in, inout, count, [](T a, T b) { return a < b ? a : b; });
  return on_complex<T>(op, in, inout, count);
}

template <class T>
bool on_logical(Reduction op, const void* in, void* inout, std::int64_t count) {
  const auto with = [&](auto truth) {
    return each<T>(in, inout, count, [=](T a, T b) { return truth(a != 0, b != 0); });
  };
  if (op == Reduction::land) return with(std::logical_and());
  if (op == Reduction::lor) return with(std::logical_or());
  return op == Reduction::lxor && with(std::not_equal_to());
}

template <class T>
bool on_integer(Reduction op, const void* in, void* inout, std::int64_t count) {
  if (op == Reduction::band) return each<T>(in, inout, count, std::bit_and());
  if (op == Reduction::bor) return each<T>(in, inout, count, std::bit_or());
  if (op == Reduction::bxor) return each<T>(in, inout, count, std::bit_xor());
  return on_real<T>(op, in, inout, count) || on_logical<T>(op, in, inout, count);
}

template <class Value, class Index>
struct Located {
  Value value;
  Index index;
};

template <class Pair>
bool on_pair(Reduction op, const void* in, void* inout, std::int64_t count) {
  if (op != Reduction::maxloc && op != Reduction::minloc) return false;
  return each<Pair>(in, inout, count, [op](const Pair& a, const Pair& b) {
    if (a.value == b.value) return a.index < b.index ? a : b;
    return (a.value > b.value) == (op == Reduction::maxloc) ? a : b;
  });
}

}  // namespace tryst::mpi::kernels
