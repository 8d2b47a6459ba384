#pragma once

#include <concepts>
#include <limits>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>

#include "programs/mpi/objects/error.hpp"

namespace tryst::mpi {

/// What a handle stands for. It lives on while a call or another object still uses it.
template <class Self>
struct Object : std::enable_shared_from_this<Self> {
  /// Its handle in Fortran. It gets one when the program is first given it.
  int id = 0;
  bool is_predefined = false;

  std::shared_ptr<Self> share() { return this->shared_from_this(); }

 private:
  friend Self;
  Object() = default;
};

/// Each class of object declares one of these as `handles`.
struct HandleTraits {
  HandleClass kind;
  const int& null;
  const int& error;
  const char* noun;
};

template <class T>
concept HasHandles = requires { T::handles.kind; };

/// The objects of one class that the program has handles of.
template <HasHandles T>
class Registry {
 public:
  static T* find(int id) {
    const auto entry = entries().find(id);
    return entry == entries().end() ? nullptr : entry->second.object.get();
  }

  static T& at(int id) {
    if (T* object = find(id)) return *object;
    throw Error{T::handles.error,
                std::string("the ") + T::handles.noun + " is " +
                    (id == T::handles.null ? "null" : "invalid, or has been freed")};
  }

  static T& predefine(int id, std::shared_ptr<T> object) {
    object->id = id;
    object->is_predefined = true;
    return *(entries()[id].object = std::move(object));
  }

  /// Counts one more handle of it. Null gives the null handle.
  static int publish(const std::shared_ptr<T>& object) {
    if (!object) return T::handles.null;
    if (object->is_predefined) return object->id;
    if (object->id == 0) object->id = unused_id();
    Entry& entry = entries()[object->id];
    entry.object = object;
    ++entry.handles;
    return object->id;
  }

  static bool is_last_handle(const T& object) {
    return !object.is_predefined && entries().at(object.id).handles == 1;
  }

  static void release(const T& object) {
    const int id = object.id;
    if (!object.is_predefined && --entries().at(id).handles == 0) entries().erase(id);
  }

 private:
  struct Entry {
    std::shared_ptr<T> object;
    int handles = 0;
  };

  /// It is never destroyed, since a program may call MPI from its own destructors.
  static std::unordered_map<int, Entry>& entries() {
    static auto& all = *new std::unordered_map<int, Entry>;
    return all;
  }

  /// Ids lie between the predefined ones of the two ABIs. Taking them in turn shows up stale ones.
  static int unused_id() {
    constexpr int first = 1000;
    constexpr int count = 1 << 25;
    static int last = 0;
    do {
      last = (last + 1) % count;
    } while (entries().contains(first + last));
    return first + last;
  }
};

/// A function of the program's.
struct Callback {
  Word function = 0;
  Language language = Language::c;

  explicit operator bool() const { return function != 0; }
  bool is_fortran() const { return language == Language::fortran; }

  /// A Fortran subroutine returns nothing, and so must be called for `void`.
  template <class Result = void, class... Arguments>
  Result call(Arguments... arguments) const {
    return std::bit_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

  /// As its language has it. On a little-endian machine, its address does for an int's too.
  Word handle(HandleClass kind, int id) const {
    static_assert(std::endian::native == std::endian::little);
    return is_fortran() ? static_cast<Word>(id) : abi::c_handle_of(kind, id);
  }
};

}  // namespace tryst::mpi
