#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "programs/mpi/datatypes/data.hpp"
#include "programs/mpi/engine/request.hpp"

// Peers and tags are in MPI's terms, and are checked here.
namespace tryst::mpi {

Start sending(Data data, int destination, int tag, Comm& comm, SendMode mode = SendMode::standard);
Start receiving(Data data, int source, int tag, Comm& comm);

/// Nothing if a probe that does not block finds nothing.
std::optional<MessageStatus> probe(int source, int tag, Comm& comm, bool is_blocking);

/// A message of the library's own.
struct Transfer {
  int peer = 0;
  Data data;
  /// Tells apart those between one pair that are not received in the order of sending.
  int lane = 0;
};

/// Transfers that are all started at once.
struct Exchange {
  std::vector<Transfer> sends;
  std::vector<Transfer> receives;
  std::function<void()> finish;
};

Start exchanging(Exchange exchange, Comm& comm);

}  // namespace tryst::mpi
