#pragma once

#include "collectives/nccl/channels.hpp"
#include "collectives/nccl/kernel.hpp"
#include "workload/collective_call.hpp"

namespace tryst::nccl {

/// A rank that sends and receives blocks.
struct GroupMember {
  const Channels* channels = nullptr;
  const GpuNode* node = nullptr;
  Rank rank = 0;
};

/// ncclSend or ncclRecv.
Kernel one_transfer(GroupMember member, Step::Kind direction, Rank peer, Bytes size);

/// A gather, a scatter, an alltoall or an allgatherv, as the sends that NCCL's users write for it.
Kernel grouped_sends(GroupMember member, const CollectiveCall& call);

}  // namespace tryst::nccl
