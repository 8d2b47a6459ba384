#pragma once

#include "protocols/state/descriptors.hpp"

namespace tryst::protocol {

extern const Protocol eager;
extern const Protocol eager_synchronous;
extern const Protocol eager_refused;
extern const Protocol eager_long;
extern const Protocol put;
extern const Protocol get;
extern const Protocol pipelined;

extern const Protocol shared_eager;
extern const Protocol single_copy;
extern const Protocol double_copy;

extern const Protocol gpu_peer_copy;
extern const Protocol gpu_rdma;
extern const Protocol gpu_staged;

extern const Protocol rma_put;
extern const Protocol rma_get;
extern const Protocol rma_accumulate;
extern const Protocol rma_lock_shared;
extern const Protocol rma_lock_exclusive;
extern const Protocol rma_unlock;

}  // namespace tryst::protocol
