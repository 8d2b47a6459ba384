#pragma once

#include <cstdint>
#include <vector>

#include "sim/pool.hpp"
#include "sim/prefetch.hpp"

namespace tryst {

/// A Pool in which each owner, such as a rank, gets back the objects that it had before. They stay
/// together in memory, where one free list for all would soon shuffle them into cache misses.
/// `T::id` is set to the object's index, and links the object while it is free.
template <class T>
class LocalPool {
 public:
  using Index = Pool<T>::Index;

  explicit LocalPool(std::size_t owners) : spares_(owners) {}

  /// A default-initialised object, to be filled in where it is.
  T& acquire(std::size_t owner) {
    Spares& spares = spares_[owner];
    const bool is_spare = spares.count > 0;
    const Index index = is_spare ? spares.first : pool_.acquire();
    T* object = &pool_[index];
    if (is_spare) spares = {object->id, spares.count - 1};
    prefetch_spare(owner);
    object = new (object) T;
    object->id = index;
    return *object;
  }

  T& acquire(std::size_t owner, const T& value) {
    T& object = acquire(owner);
    const Index index = object.id;
    object = value;
    object.id = index;
    return object;
  }

  void release(std::size_t owner, T& object) {
    Spares& spares = spares_[owner];
    const Index index = object.id;
    if (spares.count == most_spares) {
      pool_.release(index);
    } else {
      object.id = spares.first;
      spares = {index, spares.count + 1};
    }
  }

  /// The object that the owner will get next.
  void prefetch_spare(std::size_t owner) const {
    if (spares_[owner].count > 0) prefetch(pool_[spares_[owner].first]);
  }

  T& operator[](Index index) { return pool_[index]; }
  const T& operator[](Index index) const { return pool_[index]; }
  /// Every index ever handed out is below this.
  Index extent() const { return pool_.extent(); }

 private:
  static constexpr std::uint32_t most_spares = 64;

  struct Spares {
    Index first = 0;
    std::uint32_t count = 0;
  };

  Pool<T> pool_;
  std::vector<Spares> spares_;
};

}  // namespace tryst
