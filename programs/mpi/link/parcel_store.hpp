#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "programs/channel/records.hpp"
#include "programs/mpi/datatypes/data.hpp"

namespace tryst::mpi {

using live::Parcel;

/// Moves data through the run's shared file. It reads and writes that rather than mapping it, since
/// page tables for every peer would grow with the square of the ranks.
class ParcelStore {
 public:
  /// This rank's parcels lie from `start` on.
  ParcelStore(int file, std::int64_t start) : file_(file), end_(start) {}

  Parcel allocate(std::int64_t bytes);
  void release(std::int64_t offset);

  /// Any rank's.
  void write(Parcel parcel, const std::byte* from) const;
  void read(Parcel parcel, std::byte* to) const;
  Scratch read(std::span<const Parcel> parts) const;

  /// A new parcel with the pieces end to end.
  Parcel deposit(std::span<const Data> pieces);
  /// Fills the pieces in turn, as far as the parts reach.
  void collect(std::span<const Parcel> parts, std::span<const Data> pieces) const;

  /// A parcel that can be mapped, which reads as zeros.
  Parcel allocate_pages(std::int64_t bytes);
  std::shared_ptr<std::byte> map(Parcel pages) const;

 private:
  void discard(Parcel parcel) const;

  int file_;
  std::int64_t end_;
  /// Each parcel has room for a power of two, of which only what is written takes memory.
  std::unordered_map<std::int64_t, std::int64_t> rooms_in_use_;
  std::map<std::int64_t, std::vector<std::int64_t>> spare_by_room_;
};

}  // namespace tryst::mpi
