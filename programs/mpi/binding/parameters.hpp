#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "programs/mpi/binding/arguments.hpp"
#include "programs/mpi/datatypes/data.hpp"

// The parameters that differ between the languages, or between the ABIs.
namespace tryst::mpi {

using Aint = std::int64_t;
using Offset = std::int64_t;

/// Where an integer has 64 bits: in the functions that end in _c, or in all but Fortran's oldest.
enum class Wide : std::uint8_t { if_large, unless_fortran };

constexpr bool is_wide(Wide wide, Language language) {
  return wide == Wide::if_large ? language == Language::c_large : language != Language::fortran;
}

template <Wide Where>
class Integer {
 public:
  explicit Integer(Arguments& arguments)
      : value_(is_wide(Where, arguments.language()) ? arguments.take<std::int64_t>()
                                                    : arguments.take<int>()) {}

  operator std::int64_t() const { return value_; }

 private:
  std::int64_t value_;
};

/// An array of them, or the place for one.
template <Wide Where>
class Integers {
 public:
  explicit Integers(Arguments& arguments)
      : first_(arguments.word()), is_wide_(is_wide(Where, arguments.language())) {}

  std::int64_t operator[](std::int64_t i) const {
    require(first_ != 0, mpi_err_arg, "an array is null");
    return is_wide_ ? pointer_in<std::int64_t>(first_)[i] : pointer_in<int>(first_)[i];
  }

  /// A value that does not fit is MPI_UNDEFINED.
  void set(std::int64_t value) const {
    const bool fits = is_wide_ || value <= std::numeric_limits<int>::max();
    set_wrapped(fits ? value : mpi_undefined);
  }
  void set_wrapped(std::int64_t value) const {
    require(first_ != 0, mpi_err_arg, "an argument that it is to fill in is null");
    std::memcpy(pointer_in<void>(first_), &value, is_wide_ ? sizeof value : sizeof(int));
  }

 private:
  Word first_;
  bool is_wide_;
};

using Count = Integer<Wide::if_large>;
using Counts = Integers<Wide::if_large>;
using OldAint = Integer<Wide::unless_fortran>;
using OldAints = Integers<Wide::unless_fortran>;

/// The place for a truth value.
class Flag {
 public:
  explicit Flag(Arguments& arguments) : place_(&arguments.take<int&>()) {}

  /// Gives it back.
  bool set(bool value) const {
    *place_ = value ? 1 : 0;
    return value;
  }

 private:
  int* place_;
};

struct Buffer {
  explicit Buffer(Arguments& arguments);

  Word address;
  bool is_in_place;

  /// Checks them.
  Data holding(std::int64_t count, Datatype& type) const;
};

/// A buffer, a count and a datatype.
struct Elements : Data {
  static constexpr int words = 3;

  explicit Elements(Arguments& arguments);
};

/// The place of a handle, or an array of them.
template <HasHandles T>
class Handles {
 public:
  explicit Handles(Arguments& arguments)
      : first_(arguments.word()), is_fortran_(arguments.is_fortran()) {}

  T& at(std::int64_t i = 0) const { return Registry<T>::at(id(i)); }
  /// Null for the null handle.
  T* find(std::int64_t i = 0) const { return id(i) == T::handles.null ? nullptr : &at(i); }

  void set(const std::shared_ptr<T>& object, std::int64_t i = 0) const {
    const int id = Registry<T>::publish(object);
    const Word handle = is_fortran_ ? id : abi::c_handle_of(T::handles.kind, id);
    std::memcpy(place(i), &handle, size());
  }

  /// Takes the handle back, and leaves the null one.
  void release(std::int64_t i = 0) const {
    Registry<T>::release(at(i));
    set(nullptr, i);
  }

 private:
  std::size_t size() const {
    return is_fortran_ ? sizeof(int) : abi::c_handle_size(T::handles.kind);
  }

  void* place(std::int64_t i) const {
    require(first_ != 0, mpi_err_arg, "the address of a handle is null");
    return pointer_in<void>(first_ + i * size());
  }

  int id(std::int64_t i) const {
    Word handle = 0;
    std::memcpy(&handle, place(i), size());
    return is_fortran_ ? static_cast<int>(handle) : abi::id_of(handle);
  }

  Word first_;
  bool is_fortran_;
};

/// A status or an array of them, which the program may ignore.
class Statuses {
 public:
  explicit Statuses(Arguments& arguments);

  MessageStatus get() const;
  void set(const MessageStatus& status, int i = 0) const;
  void set_error(int code, int i = 0) const;

 private:
  /// Zero if they are ignored.
  Word first_;
};

/// Fortran's is without the blanks around it.
struct Text : std::string {
  explicit Text(Arguments& arguments);
};

class TextPlace {
 public:
  explicit TextPlace(Arguments& arguments);

  /// C has room for `most` letters and a zero. Gives the length.
  int set(const std::string& text, int most) const;

 private:
  char* place_;
  bool is_fortran_;
  std::size_t fortran_length_;
};

/// The weights of a graph's edges, or null for MPI_UNWEIGHTED.
struct Weights {
  explicit Weights(Arguments& arguments);

  int* values;
  bool are_given;
};

std::vector<std::int64_t> list_of(const auto& array, std::int64_t count) {
  require(count >= 0, mpi_err_count, "a count is negative");
  std::vector<std::int64_t> list(count);
  for (std::int64_t i = 0; i < count; ++i) list[i] = array[i];
  return list;
}

inline std::vector<int> ints_of(const int* array, int count) {
  require(count == 0 || (count > 0 && array != nullptr), mpi_err_arg,
          "an array is null, or its length negative");
  return {array, array + count};
}

}  // namespace tryst::mpi
