#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "programs/mpi/objects/object.hpp"

namespace tryst::mpi {

/// How many of a call's arguments a parameter of this type stands for.
template <class T>
inline constexpr int words_of = 1;
template <class T>
  requires requires { T::words; }
inline constexpr int words_of<T> = T::words;
template <>
inline constexpr int words_of<Language> = 0;

/// Reads a call's arguments in turn, as its language passes them. A parameter's type says how:
///
///   int, std::int64_t    a number of that size, or any value that is as wide as an address
///   int&, std::int64_t&  where to put one
///   T*                   an array, which is not converted
///   Comm&, Info*, ...    a handle, which may be null only for a pointer
///   a class              whatever its constructor reads
class Arguments {
 public:
  /// Fortran adds the error code after the `count` words, and then the lengths of the strings.
  Arguments(const Word* words, int count, Language language)
      : next_(words), lengths_(words + count + 1), language_(language) {}

  Language language() const { return language_; }
  bool is_fortran() const { return language_ == Language::fortran; }

  Word word() { return *next_++; }
  void skip(int words) { next_ += words; }
  std::size_t string_length() { return static_cast<std::uint32_t>(*lengths_++); }
  int handle_id() { return is_fortran() ? take<int>() : abi::id_of(word()); }

  template <class T>
  T take() {
    using Bare = std::remove_cvref_t<std::remove_pointer_t<T>>;
    if constexpr (std::same_as<T, Language>) {
      return language_;
    } else if constexpr (std::same_as<T, Callback>) {
      return {word(), language_};
    } else if constexpr (std::integral<T>) {
      return is_fortran() ? *pointer_in<T>(word()) : static_cast<T>(word());
    } else if constexpr (HasHandles<Bare> && std::is_pointer_v<T>) {
      const int id = handle_id();
      return id == Bare::handles.null ? nullptr : &Registry<Bare>::at(id);
    } else if constexpr (HasHandles<Bare>) {
      return Registry<Bare>::at(handle_id());
    } else if constexpr (std::is_pointer_v<T>) {
      return pointer_in<Bare>(word());
    } else if constexpr (std::is_lvalue_reference_v<T> && std::integral<Bare>) {
      auto* place = pointer_in<Bare>(word());
      require(place != nullptr, mpi_err_arg, "an argument that it is to fill in is null");
      return *place;
    } else {
      return T(*this);
    }
  }

 private:
  const Word* next_;
  const Word* lengths_;
  Language language_;
};

/// An argument that is read, and so checked, only if it turns out to be significant.
template <class T>
class Later {
 public:
  static constexpr int words = words_of<T>;

  explicit Later(Arguments& arguments) : at_(arguments) { arguments.skip(words); }

  T operator*() const { return Arguments(at_).take<T>(); }
  /// If it starts with a buffer.
  bool is_in_place() const {
    return pointer_in<void>(Arguments(at_).word()) == abi::sentinels(at_.language()).in_place;
  }

 private:
  Arguments at_;
};

}  // namespace tryst::mpi
