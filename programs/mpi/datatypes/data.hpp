#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "programs/mpi/datatypes/datatype.hpp"

namespace tryst::mpi {

/// Bytes that are not cleared first.
class Scratch {
 public:
  explicit Scratch(std::int64_t bytes)
      : bytes_(static_cast<std::byte*>(::operator new(bytes))), size_(bytes) {}

  std::byte* data() const { return bytes_.get(); }
  std::span<std::byte> span() const { return {data(), size_}; }

 private:
  struct Free {
    void operator()(std::byte* bytes) const { ::operator delete(bytes); }
  };

  std::unique_ptr<std::byte, Free> bytes_;
  std::size_t size_;
};

/// Elements in the program's memory: a buffer, a count and a datatype.
struct Data {
  /// A number, since with MPI_BOTTOM it is null and the type holds the addresses.
  Word address = 0;
  std::int64_t count = 0;
  SharedType type;

  static Data of_bytes(const void* start, std::size_t bytes);
  template <class T>
  static Data of(const std::vector<T>& items) {
    return of_bytes(items.data(), items.size() * sizeof(T));
  }

  std::int64_t bytes() const { return count * type->size; }
  bool is_dense() const { return type->is_dense_for(count); }
  /// If it is dense.
  std::span<std::byte> span() const {
    return {pointer_in<std::byte>(address + type->true_lb), static_cast<std::size_t>(bytes())};
  }
  Data elements(std::int64_t first, std::int64_t number) const {
    return {address + first * type->extent(), number, type};
  }

  void pack(std::byte* packed) const;
  Scratch packed() const;
  /// There may be fewer bytes than it has room for.
  void unpack(std::span<const std::byte> packed) const;
};

/// Turns packed elements into MPI's external32, or back: big-endian, with the sizes of this
/// machine.
void swap_byte_order(const Datatype& type, std::int64_t count, std::byte* packed);

}  // namespace tryst::mpi
