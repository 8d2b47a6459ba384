#pragma once

#include <array>
#include <optional>
#include <tuple>

#include "programs/mpi/binding/parameters.hpp"
#include "programs/mpi/objects/errhandler.hpp"

// Makes a C++ function an MPI function of C and of Fortran. Its parameters' types say how to read
// the arguments, so one definition serves every language and ABI.
namespace tryst::mpi {

/// Runs the call, and hands any error to its handler. Gives the error code.
int dispatch(const char* name, const Arguments& arguments, void (*body)(),
             void (*invoke)(void (*body)(), Arguments),
             std::optional<ErrorRoute> (*find_route)(Arguments));

/// Ends the run, with the function's name.
[[noreturn]] void refuse_call(const char* name);

/// Errors go to the handler of a call's first parameter that has one.
template <class Parameter>
std::optional<ErrorRoute> route_of([[maybe_unused]] Arguments arguments) {
  using Bare = std::remove_cvref_t<Parameter>;
  if constexpr (requires(Bare object) { object.errhandler; }) {
    if (const Bare* object = Registry<Bare>::find(arguments.handle_id()))
      return error_route_of(*object);
  }
  return std::nullopt;
}

/// A parameter that is a constant reference to no object of MPI's needs a value to refer to.
template <class T>
using Stored = std::conditional_t<std::is_const_v<std::remove_reference_t<T>> &&
                                      !HasHandles<std::remove_cvref_t<T>>,
                                  std::remove_cvref_t<T>, T>;

template <class... Parameters>
[[gnu::noinline]] int call_mpi(const char* name, const Word* words, Language language,
                               void (*body)(Parameters...)) {
  constexpr int count = (0 + ... + words_of<std::remove_cvref_t<Parameters>>);
  const auto invoke = [](void (*erased)(), [[maybe_unused]] Arguments arguments) {
    // Braces keep the order.
    std::tuple<Stored<Parameters>...> taken{arguments.take<Stored<Parameters>>()...};
    std::apply(reinterpret_cast<decltype(body)>(erased), std::move(taken));
  };
  const auto find_route = []([[maybe_unused]] Arguments arguments) {
    std::optional<ErrorRoute> route;
    ((route = route ? route : route_of<Parameters>(arguments),
      arguments.skip(words_of<std::remove_cvref_t<Parameters>>)),
     ...);
    return route;
  };
  const int code = dispatch(name, {words, count, language}, reinterpret_cast<void (*)()>(body),
                            invoke, find_route);
  if (language == Language::fortran && words[count] != 0) *pointer_in<int>(words[count]) = code;
  return code;
}

}  // namespace tryst::mpi

// Every entry takes as many words as the longest function has. Linux's calling conventions pass
// them in order and leave the caller to clear up, so those that it did not pass are harmless.
#define TRYST_WORDS(type)                                                                         \
  type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k, type l, \
      type m, type n

#define TRYST_ENTRY(symbol, name, language, body)                          \
  extern "C" TRYST_PUBLIC int symbol(TRYST_WORDS(::tryst::mpi::Word)) {    \
    return ::tryst::mpi::call_mpi(name, std::array{TRYST_WORDS()}.data(),  \
                                  ::tryst::mpi::Language::language, body); \
  }

/// A profiling tool may take the place of the alias.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define TRYST_ALIAS(symbol, target) \
  extern "C" [[gnu::visibility("default"), gnu::weak, gnu::alias(#target)]] decltype(target) symbol;
// NOLINTEND(bugprone-macro-parentheses)

#define TRYST_C(Name, ...)                            \
  constexpr auto c_##Name = +(__VA_ARGS__);           \
  TRYST_ENTRY(PMPI_##Name, "MPI_" #Name, c, c_##Name) \
  TRYST_ALIAS(MPI_##Name, PMPI_##Name)

#define TRYST_LARGE(Name, ...)                                      \
  constexpr auto large_##Name = +(__VA_ARGS__);                     \
  TRYST_ENTRY(PMPI_##Name##_c, "MPI_" #Name, c_large, large_##Name) \
  TRYST_ALIAS(MPI_##Name##_c, PMPI_##Name##_c)

/// Open MPI's mpi_f08 module calls the last of these names.
#define TRYST_FORTRAN(Name, name, ...)                               \
  constexpr auto fortran_##name = +(__VA_ARGS__);                    \
  TRYST_ENTRY(pmpi_##name##_, "MPI_" #Name, fortran, fortran_##name) \
  TRYST_ALIAS(mpi_##name##_, pmpi_##name##_)                         \
  TRYST_ALIAS(ompi_##name##_f, pmpi_##name##_)

#define TRYST_MPI(Name, name, ...) TRYST_C(Name, __VA_ARGS__) TRYST_FORTRAN(Name, name, c_##Name)

/// For a function that MPI 4 also has with large counts.
#define TRYST_COUNTED(Name, name, ...) \
  TRYST_MPI(Name, name, __VA_ARGS__) TRYST_LARGE(Name, c_##Name)
