#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "protocols/core/message.hpp"
#include "protocols/core/request.hpp"
#include "protocols/job_result.hpp"

namespace tryst {

/// The job's counters.
class Tally {
 public:
  void count_payload(const Message& message);
  void count_hops(const Message& message, int hops) { hop_bytes_ += message.bytes * hops; }
  void count_control() { ++control_; }
  void count_unexpected() { ++unexpected_; }
  void count_resend() { ++resent_; }
  /// For a receive that has matched a message from another node.
  void count_offload(Miss miss, std::uint32_t line);

  void write_to(JobResult& result) const;
  OffloadResult offload() const;

 private:
  std::vector<std::pair<const Protocol*, ProtocolUse>> uses_;
  Bytes hop_bytes_;
  std::int64_t control_ = 0;
  std::int64_t unexpected_ = 0;
  std::int64_t resent_ = 0;
  std::int64_t offloaded_ = 0;
  std::map<std::pair<Miss, std::uint32_t>, std::int64_t> misses_by_line_;
};

}  // namespace tryst
