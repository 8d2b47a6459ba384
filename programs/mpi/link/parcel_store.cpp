#include "programs/mpi/link/parcel_store.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace tryst::mpi {
namespace {

void move_all(auto transfer, int file, Parcel parcel, auto* memory) {
  for (std::int64_t done = 0; done < parcel.bytes;) {
    const ssize_t moved = transfer(file, memory + done, parcel.bytes - done, parcel.offset + done);
    if (moved < 0 && errno == EINTR) continue;
    require(moved > 0 || errno != EFAULT, mpi_err_buffer,
            "the buffer is null, or shorter than its count and datatype say");
    require(moved > 0, mpi_err_no_mem, "there is no memory left for the message");
    done += moved;
  }
}

std::int64_t total_bytes(std::span<const Parcel> parts) {
  std::int64_t bytes = 0;
  for (const Parcel& part : parts) bytes += part.bytes;
  return bytes;
}

}  // namespace

Parcel ParcelStore::allocate(std::int64_t bytes) {
  constexpr std::int64_t least_room = 64;
  if (bytes == 0) return {};
  const auto room =
      static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(std::max(bytes, least_room)));
  std::vector<std::int64_t>& spare = spare_by_room_[room];
  if (spare.empty()) {
    const std::int64_t alignment = std::min<std::int64_t>(room, getpagesize());
    spare.push_back((end_ + alignment - 1) / alignment * alignment);
    end_ = spare.back() + room;
  }
  const Parcel parcel{spare.back(), bytes};
  spare.pop_back();
  rooms_in_use_[parcel.offset] = room;
  return parcel;
}

/// A small one keeps its memory, which is quicker to use again.
void ParcelStore::release(std::int64_t offset) {
  constexpr std::int64_t most_kept = std::int64_t{4} << 20;
  const auto room = rooms_in_use_.extract(offset);
  if (!room) return;
  if (room.mapped() > most_kept) discard({offset, room.mapped()});
  spare_by_room_[room.mapped()].push_back(offset);
}

void ParcelStore::discard(Parcel parcel) const {
  fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, parcel.offset, parcel.bytes);
}

void ParcelStore::write(Parcel parcel, const std::byte* from) const {
  move_all(pwrite, file_, parcel, from);
}

void ParcelStore::read(Parcel parcel, std::byte* to) const { move_all(pread, file_, parcel, to); }

Scratch ParcelStore::read(std::span<const Parcel> parts) const {
  Scratch bytes(total_bytes(parts));
  for (std::byte* next = bytes.data(); const Parcel& part : parts) {
    read(part, next);
    next += part.bytes;
  }
  return bytes;
}

Parcel ParcelStore::deposit(std::span<const Data> pieces) {
  std::int64_t bytes = 0;
  for (const Data& piece : pieces) bytes += piece.bytes();
  const Parcel parcel = allocate(bytes);
  if (pieces.size() == 1 && pieces[0].is_dense()) {
    write(parcel, pieces[0].span().data());
    return parcel;
  }
  const Scratch packed(bytes);
  for (std::byte* next = packed.data(); const Data& piece : pieces) {
    piece.pack(next);
    next += piece.bytes();
  }
  write(parcel, packed.data());
  return parcel;
}

void ParcelStore::collect(std::span<const Parcel> parts, std::span<const Data> pieces) const {
  if (parts.size() == 1 && pieces.size() == 1 && pieces[0].is_dense()) {
    return read(parts[0].part(0, pieces[0].bytes()), pieces[0].span().data());
  }
  const Scratch packed = read(parts);
  for (std::span<const std::byte> rest = packed.span(); const Data& piece : pieces) {
    const std::size_t bytes = std::min<std::size_t>(piece.bytes(), rest.size());
    piece.unpack(rest.first(bytes));
    rest = rest.subspan(bytes);
  }
}

Parcel ParcelStore::allocate_pages(std::int64_t bytes) {
  const Parcel pages = allocate(std::max<std::int64_t>(bytes, getpagesize()));
  discard(pages);
  return pages;
}

std::shared_ptr<std::byte> ParcelStore::map(Parcel pages) const {
  void* memory =
      mmap(nullptr, pages.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_, pages.offset);
  require(memory != MAP_FAILED, mpi_err_no_mem, "the shared memory cannot be mapped");
  return {static_cast<std::byte*>(memory),
          [pages](std::byte* start) { munmap(start, pages.bytes); }};
}

}  // namespace tryst::mpi
