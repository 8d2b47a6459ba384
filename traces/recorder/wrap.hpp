#pragma once

#include <tuple>

#include <boost/preprocessor/arithmetic/add.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/enum_trailing_params.hpp>
#include <dlfcn.h>
#include <mpi.h>

namespace tryst::recorder {

template <class... Parameters>
std::tuple<Parameters...> parameters_of(int (*)(Parameters...));

template <class Function>
Function in_library(const char* name) {
  return reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

}  // namespace tryst::recorder

#define TRYST_PARAMETER(z, index, name) \
  std::tuple_element_t<index, decltype(tryst::recorder::parameters_of(P##name))> a##index

// Defines MPI_`name` with the parameters that <mpi.h> gives it, and a body that may use `library`.
//
// It is PMPI_`name` too. The Fortran interfaces of both libraries, mpi_f08 included, convert their
// arguments and call one of those two, so they need no wrappers of their own.
#define TRYST_DEFINE(name, arity, ...)                                             \
  extern "C" int MPI_##name(BOOST_PP_ENUM(arity, TRYST_PARAMETER, MPI_##name)) {   \
    using namespace tryst;                                                         \
    using namespace tryst::recorder;                                               \
    static const auto library = in_library<decltype(&PMPI_##name)>("PMPI_" #name); \
    __VA_ARGS__                                                                    \
  }                                                                                \
  extern "C" int PMPI_##name(BOOST_PP_ENUM(arity, TRYST_PARAMETER, MPI_##name))    \
      __attribute__((alias("MPI_" #name)));

#define TRYST_WRAP(name, arity, ...)                                      \
  TRYST_DEFINE(name, arity, Call call("MPI_" #name);                      \
               if (!call) return library(BOOST_PP_ENUM_PARAMS(arity, a)); \
               return (__VA_ARGS__)(call, library BOOST_PP_ENUM_TRAILING_PARAMS(arity, a));)

#if MPI_VERSION >= 4
#define TRYST_SINCE_MPI_4(...) __VA_ARGS__
#else
#define TRYST_SINCE_MPI_4(...)
#endif

/// For a function that also has a form with large counts.
#define TRYST_WRAP_COUNTED(name, arity, ...) \
  TRYST_WRAP(name, arity, __VA_ARGS__) TRYST_SINCE_MPI_4(TRYST_WRAP(name##_c, arity, __VA_ARGS__))

#define TRYST_WRAP_MESSAGE(name, immediate, arity, describe) \
  TRYST_WRAP_COUNTED(name, arity, blocking(describe))        \
  TRYST_WRAP_COUNTED(immediate, 7, nonblocking(describe))    \
  TRYST_WRAP_COUNTED(name##_init, 7, persistent(describe))

#define TRYST_WRAP_COLLECTIVE(name, immediate, arity, describe)                \
  TRYST_WRAP_COUNTED(name, arity, blocking(describe))                          \
  TRYST_WRAP_COUNTED(immediate, BOOST_PP_ADD(arity, 1), nonblocking(describe)) \
  TRYST_SINCE_MPI_4(TRYST_WRAP_COUNTED(name##_init, BOOST_PP_ADD(arity, 2), persistent(describe)))

#define TRYST_WRAP_ACCESS(name, with_request, arity, describe) \
  TRYST_WRAP_COUNTED(name, arity, in_turn(describe))           \
  TRYST_WRAP_COUNTED(with_request, BOOST_PP_ADD(arity, 1), nonblocking(describe))
