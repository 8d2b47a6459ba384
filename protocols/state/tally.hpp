#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>

#include "protocols/job_result.hpp"
#include "protocols/state/descriptors.hpp"
#include "protocols/state/request.hpp"
#include "workload/site.hpp"

namespace tryst {

/// A way to run out of one of the machine's finite resources.
enum class Exhaustion : std::uint8_t {
  eager_buffer,
  registration_cache,
  list_leaves_to_software,
  list_drops,
  overflow_drops,
  list_switches_to_software,
  overflow_switches_to_software,
};

/// A shard's counters, or their sum. Those that take a line pass over one outside the region.
class Tally {
 public:
  void count_payload(std::uint8_t protocol_id, Bytes bytes, int messages = 1) {
    uses_[protocol_id].messages += messages;
    uses_[protocol_id].bytes += bytes * messages;
  }
  void count_hops(Bytes bytes, int hops) { hop_bytes_ += bytes * hops; }
  void count_control(std::uint32_t line) { control_ += is_measured(line) ? 1 : 0; }
  void count_unexpected(std::uint32_t line) { unexpected_ += is_measured(line) ? 1 : 0; }
  void count_resend(std::uint32_t line) { resent_ += is_measured(line) ? 1 : 0; }
  /// For a receive that has matched a message from another node.
  [[gnu::noinline]] void count_offload(Fallback fallback, std::uint32_t line);
  /// `place` is a rank, or for a resource of a NIC that ranks share, its node.
  [[gnu::noinline]] void count_exhaustion(Exhaustion what, std::int32_t place,
                                          std::uint32_t line = 0);

  Tally& operator+=(const Tally& other);
  void write_to(JobResult& result) const;
  OffloadResult offload() const;

 private:
  struct Use {
    std::int64_t messages = 0;
    Bytes bytes;
  };

  std::vector<Shortage> shortages() const;

  std::array<Use, Catalogue<Protocol>::capacity> uses_{};
  Bytes hop_bytes_;
  std::int64_t control_ = 0;
  std::int64_t unexpected_ = 0;
  std::int64_t resent_ = 0;
  std::int64_t offloaded_ = 0;
  std::map<std::pair<Fallback, std::uint32_t>, std::int64_t> fallbacks_by_line_;
  std::map<Exhaustion, std::map<std::int32_t, std::int64_t>> exhaustions_;
};

}  // namespace tryst
