#pragma once

#include <cstdint>

#include "network/transfer.hpp"
#include "protocols/state/ids.hpp"

namespace tryst {

/// A node's events, in the order in which those of one moment run: all that arrives, then the
/// threads that may read it, and last what they send. Each comment names the payload.
namespace node_event {
enum : Phase {  // NOLINT(readability-enum-initial-value): the network's own come in between
  death,        ///< ProcessIndex
  first_byte = network_event::first_byte,
  delivered = network_event::delivered,
  sent = network_event::sent,
  shared_memory = network_event::last + 1,  ///< Message
  notice,                                   ///< Message, from a NIC or a GPU to its own rank
  own_credit,                               ///< Credit, from within the node
  credit,                                   ///< Credit
  gpu_slice,                                ///< Slice, from within the node
  gpu_own_credit,                           ///< SlotCredit, from within the node
  gpu_credit,                               ///< SlotCredit
  gpu_lane,                                 ///< the number of a GpuLane
  failure_news,                             ///< ProcessIndex
  alert,                                    ///< ProcessIndex
  wake_up,                                  ///< WakeUp
  progress_thread,                          ///< ProcessIndex
  departure,                                ///< Message
  resend,                                   ///< Message, sent back by a NIC that had no room
};
}  // namespace node_event

struct WakeUp {
  ProcessIndex process = 0;
  std::uint32_t thread = 0;
};

}  // namespace tryst
