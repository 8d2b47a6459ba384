#include "programs/mpi/datatypes/data.hpp"

#include <algorithm>
#include <cstring>

namespace tryst::mpi {
namespace {

/// A strided type is mostly single numbers, for which a call of memcpy costs more than the copy.
void copy_run(std::byte* to, const std::byte* from, std::int64_t bytes) {
  if (bytes == sizeof(double)) {
    std::memcpy(to, from, sizeof(double));
  } else {
    std::memmove(to, from, bytes);
  }
}

}  // namespace

Data Data::of_bytes(const void* start, std::size_t bytes) {
  return {word_of(start), static_cast<std::int64_t>(bytes), Datatype::named(mpi_byte).share()};
}

void Data::pack(std::byte* packed) const {
  auto copy = [&](std::int64_t offset, std::int64_t length) {
    copy_run(packed, pointer_in<std::byte>(address + offset), length);
    packed += length;
    return true;
  };
  for_each_run(*type, count, 0, copy);
}

Scratch Data::packed() const {
  Scratch scratch(bytes());
  pack(scratch.data());
  return scratch;
}

void Data::unpack(std::span<const std::byte> packed) const {
  auto copy = [&](std::int64_t offset, std::int64_t length) {
    length = std::min(length, std::ssize(packed));
    copy_run(pointer_in<std::byte>(address + offset), packed.data(), length);
    packed = packed.subspan(length);
    return !packed.empty();
  };
  if (!packed.empty()) for_each_run(*type, count, 0, copy);
}

void swap_byte_order(const Datatype& type, std::int64_t count, std::byte* packed) {
  if (type.blocks.empty()) {
    for (std::int64_t done = 0; done < count * type.size; done += type.number_size) {
      std::reverse(packed + done, packed + done + type.number_size);
    }
    return;
  }
  for (std::int64_t i = 0; i < count; ++i) {
    for (const Block& block : type.blocks) {
      swap_byte_order(*block.type, block.length * block.repeats, packed);
      packed += block.length * block.repeats * block.type->size;
    }
  }
}

}  // namespace tryst::mpi
