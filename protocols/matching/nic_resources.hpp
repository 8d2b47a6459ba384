#pragma once

#include <cstdint>

#include "protocols/config.hpp"
#include "protocols/core/message.hpp"

namespace tryst {

/// The list entries and overflow buffers that the ranks of a node share on a Cassini NIC.
class NicResources {
 public:
  explicit NicResources(const NicConfig& config)
      : list_size_(config.list_size), overflow_size_(config.overflow_buffer) {}

  bool has_entry() const { return posted_ + unexpected_ < list_size_; }
  bool has_room_for(const Message& unexpected) const {
    return has_entry() && unexpected.carried <= overflow_size_ - overflow_;
  }

  void add_receive() { ++posted_; }
  void remove_receive() { --posted_; }

  void add_unexpected(Message& message) {
    message.nic_generation = generation_;
    ++unexpected_;
    overflow_ += message.carried;
  }
  void remove_unexpected(const Message& message) {
    if (message.nic_generation != generation_) return;
    --unexpected_;
    overflow_ -= message.carried;
  }

  /// The host takes over all unexpected messages, which frees what they held.
  void move_unexpected_to_host() {
    ++generation_;
    unexpected_ = 0;
    overflow_ = {};
  }

 private:
  std::int64_t list_size_;
  Bytes overflow_size_;
  std::int64_t posted_ = 0;
  std::int64_t unexpected_ = 0;
  Bytes overflow_;
  std::uint32_t generation_ = 1;
};

}  // namespace tryst
