#pragma once

#include <cstdint>
#include <list>
#include <memory>

#include "programs/mpi/objects/object.hpp"

namespace tryst::mpi {

struct Keyval {
  HandleClass kind = HandleClass::comm;
  Callback copy;
  Callback erase;
  std::int64_t extra_state = 0;
  int id = 0;

  /// Gives it an id.
  static int create(Keyval keyval);
  static std::shared_ptr<const Keyval> at(int id, HandleClass kind);
  static void free(int id, HandleClass kind);
};

/// The values cached on a communicator, a datatype or a window, whose id is `owner`.
class Attributes {
 public:
  struct Value {
    std::int64_t word = 0;
    /// Then C is given its address.
    bool is_from_fortran = false;
  };

  void set(int owner, std::shared_ptr<const Keyval> key, Value value);
  const Value* find(const Keyval& key) const;
  void erase(int owner, const Keyval& key);
  /// The latest first.
  void erase_all(int owner);
  /// Those that their callbacks want in a duplicate.
  Attributes copies(int owner) const;

 private:
  struct Entry {
    std::shared_ptr<const Keyval> key;
    Value value;
  };

  std::list<Entry> entries_;
};

}  // namespace tryst::mpi
