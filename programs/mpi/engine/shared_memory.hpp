#pragma once

#include <cstddef>
#include <memory>

#include "programs/mpi/engine/collectives.hpp"
#include "programs/mpi/link/link.hpp"

namespace tryst::mpi {

/// Zeroed memory that all ranks of a communicator map.
class SharedMemory {
 public:
  SharedMemory() = default;
  /// Collective.
  SharedMemory(std::int64_t bytes, Comm& comm) {
    ParcelStore& parcels = Link::enter().parcels();
    if (comm.rank == 0) own_ = parcels.allocate_pages(bytes);
    mapping_ = parcels.map(intra::bcast_value(own_, 0, comm));
  }

  std::byte* data() const { return mapping_.get(); }

  /// Once no rank uses it any more.
  void release() {
    mapping_.reset();
    Link::enter().parcels().release(own_.offset);
  }

 private:
  Parcel own_;
  std::shared_ptr<std::byte> mapping_;
};

}  // namespace tryst::mpi
