#pragma once

#include <optional>

#include "programs/mpi/datatypes/op.hpp"
#include "programs/mpi/engine/blocks.hpp"
#include "programs/mpi/engine/messages.hpp"

// The parts of an intercommunicator's collectives, which are a message for each pair of ranks that
// has data.
namespace tryst::mpi::inter {

using Transfers = std::vector<Transfer>;

Transfers with_root(const Data& data, int root, const Comm& comm);
Transfers with_each(const Blocks& blocks);
Transfers same_with_each(const Data& data, const Comm& comm);

/// Receives an operand from each remote rank, and leaves their reduction in `result`.
Exchange reducing_into(const Data& result, Op& op, const Comm& comm);
/// The same for operands that are like `whole`, of which `result` takes the bytes after `skipped`.
Exchange reducing_into(const Data& whole, Op& op, const Comm& comm, const Data& result,
                       std::int64_t skipped);

}  // namespace tryst::mpi::inter
