#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "protocols/failure_config.hpp"
#include "protocols/gpu_config.hpp"
#include "sim/noise/detours.hpp"
#include "sim/units.hpp"

// The machine parameters that the protocols read, one struct per section of the machine file. Each
// is explained once, in the parameter table of machine/.
namespace tryst {

inline constexpr std::int64_t unlimited_count = std::numeric_limits<std::int64_t>::max();

enum class LongProtocol : std::uint8_t { put, get, eager, pipelined };
enum class ControlChannel : std::uint8_t { separate, shared };
enum class Progress : std::uint8_t { polling, thread };
enum class ThreadPlacement : std::uint8_t { unspecified, spare_core, smt_sibling, same_core };
enum class MatchQueues : std::uint8_t { per_peer, single };
enum class WaitallMethod : std::uint8_t { countdown, rescan, in_order };

struct MpiConfig {
  Time send_overhead;
  Time recv_overhead;
  Time match_cost;
  MatchQueues match_queues = MatchQueues::per_peer;
  Time poll_cost;
  Time wakeup_jitter;
  Rate copy_bandwidth;
  Time copy_setup;
  Rate eager_copy_bandwidth;
  Rate pack_bandwidth;
  Rate reduce_bandwidth;
  Time reduce_setup;
  Time collective_setup;
  Time collective_latency;
  Bytes cache_size = Bytes::max();
  Rate cache_miss_bandwidth;

  Bytes eager_limit = Bytes::max();
  Bytes eager_buffer = Bytes::max();
  Bytes header_size;
  Bytes socket_buffer;
  LongProtocol long_protocol = LongProtocol::get;
  ControlChannel control_channel = ControlChannel::separate;
  Bytes fragment_size = 128_KiB;
  std::int64_t pipeline_depth = 4;

  Time registration_cost;
  Rate registration_bandwidth;
  Bytes registration_cache = Bytes::max();

  Progress progress = Progress::polling;
  ThreadPlacement thread_placement = ThreadPlacement::unspecified;
  std::optional<double> thread_slowdown;
  Time thread_wakeup;
  Time lock_cost;
  Time lock_handover;
  std::int64_t domains = 1;

  WaitallMethod waitall = WaitallMethod::countdown;
  Time request_check_cost;
  Time request_attach_cost;
};

/// The factor by which a progress thread stretches its rank's compute; 1 if there is none.
double compute_slowdown(const MpiConfig& mpi);

enum class NicMatching : std::uint8_t { software, expected, full };
enum class MatchMode : std::uint8_t { hardware, hybrid, software };
enum class RmaProgress : std::uint8_t { nic, software };

enum class NicPolicy : std::uint8_t { round_robin, block, nearest, gpu };

struct NicConfig {
  /// The NUMA domain of each NIC of a node.
  std::vector<std::int32_t> numa;
  NicPolicy policy = NicPolicy::round_robin;
  std::vector<std::int32_t> in_use;
  std::vector<std::int32_t> assignment;
  Bytes stripe_threshold = Bytes::max();

  NicMatching matching = NicMatching::software;
  std::int64_t list_size = unlimited_count;
  Time match_cost;
  RmaProgress rma = RmaProgress::nic;
  Bytes inline_limit = Bytes::max();
  Time fetch_latency;

  Bytes offload_threshold;
  Bytes force_threshold = Bytes::max();
  bool starts_active = true;

  MatchMode match_mode = MatchMode::hardware;
  Bytes rendezvous_eager_size;
  Bytes overflow_buffer = Bytes::max();
};

enum class CopyMethod : std::uint8_t { single_copy, double_copy };

struct SharedMemoryConfig {
  Time latency;
  /// These three are as in [mpi] unless set.
  std::optional<Time> send_overhead;
  std::optional<Time> recv_overhead;
  std::optional<Bytes> eager_limit;
  Time send_tail;
  Bytes inline_limit = Bytes::max();
  Time fetch_cost;
  CopyMethod copy = CopyMethod::single_copy;
  Rate copy_bandwidth;
  Rate single_copy_bandwidth;
  Time single_copy_setup;
  Rate pinning_bandwidth;
  Bytes fragment_size = 32_KiB;
  Rate memory_bandwidth;
};

/// What joins a part of a node, such as a NUMA domain, to the rest.
struct NodeLink {
  Time latency;
  Rate bandwidth;
};

struct NodeCosts {
  NodeLink cache_link;
  NodeLink numa_link;
  NodeLink socket_link;
  Bytes shared_cache_size;
  Rate memory_bandwidth;
  Rate coherence_bandwidth;
  Rate fetch_bandwidth;
  /// To find the socket of a NIC.
  std::int32_t numa_per_socket = 1;

  /// Whether it matters where the bytes of a copy lie.
  bool has_bandwidths() const {
    return !std::min({cache_link.bandwidth, numa_link.bandwidth, socket_link.bandwidth,
                      memory_bandwidth, coherence_bandwidth, fetch_bandwidth})
                .is_unlimited();
  }
};

struct Protocol;

/// One that a user of the library adds. Its steps find what they need in a subclass.
struct OwnProtocol {
  const Protocol* descriptor = nullptr;
};

struct ProtocolConfig {
  MpiConfig mpi;
  NicConfig nic;
  SharedMemoryConfig shared_memory;
  NoiseConfig noise;
  FailureConfig failures;
  NodeCosts node;
  GpuConfig gpu;
  GpuMpiConfig gpu_mpi;
  NcclConfig nccl;
  /// If set, in place of `mpi.long_protocol`.
  std::shared_ptr<const OwnProtocol> own_protocol;
};

}  // namespace tryst
