#pragma once

#include <vector>

#include "protocols/gpu_config.hpp"
#include "protocols/state/directory.hpp"
#include "protocols/state/processor.hpp"
#include "sim/resource.hpp"
#include "workload/site.hpp"

namespace tryst {

/// The links of each node's GPUs: to each other, to the host and to the NICs. A link carries one
/// transfer at a time in each direction. An event of a node touches only that node's links.
class GpuLinks {
 public:
  /// When a transfer's first byte moves, and when its last is through.
  struct Booking {
    Time start;
    Time end;
  };

  GpuLinks(const SourceMap& source, const GpuConfig& config, const Directory& directory);

  /// Throws an InputError at the processor's line if the machine has none.
  [[gnu::noinline]] void require_gpus(const Processor& processor) const;
  GpuId gpu_of(Rank rank) const { return config_.node.gpu_of(directory_.locality(rank)); }

  /// These book a transfer that is ready at `ready`. The two ranks share a node, and the
  /// transfer takes no link between their GPUs faster than `most`.
  Booking between(Rank from, Rank to, Bytes bytes, Time ready, Rate most = {});
  Booking to_host(Rank rank, Bytes bytes, Time ready);
  Booking from_host(Rank rank, Bytes bytes, Time ready);
  /// The NIC reads the GPU's memory at `rate`. Returns when it may start to send at its own, and
  /// not run out of data.
  Time to_nic(Rank rank, Bytes bytes, Rate rate, Time ready);

 private:
  struct NodeLinks {
    /// By the two GPUs. A switch has only its ports: those out in the first row, those in next.
    std::vector<SerialResource> between;
    /// By host link.
    std::vector<SerialResource> to_host;
    std::vector<SerialResource> from_host;
    /// By the first GPU beside each NIC.
    std::vector<SerialResource> to_nic;
  };

  NodeLinks& links_of(Rank rank);
  GpuId host_link_of(Rank rank) const { return gpu_of(rank) / config_.per_host_link; }
  /// The GPUs after `from` on a shortest way to `to`; none if there is no way.
  const std::vector<GpuId>& route(GpuId from, GpuId to);

  const SourceMap& source_;
  const GpuConfig& config_;
  const Directory& directory_;
  PagedArray<NodeLinks, 16> nodes_;
  std::vector<std::vector<GpuId>> routes_;
};

}  // namespace tryst
