#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "sim/units.hpp"
#include "workload/rank.hpp"

namespace tryst {

/// Says which calls use the same memory.
struct BufferName {
  enum class Use : std::uint8_t { named, send, receive, access, collective };

  Use use = Use::named;
  /// A script's line, or its own number for the buffer.
  std::uint32_t number = 0;
  Rank peer = 0;

  friend auto operator<=>(const BufferName&, const BufferName&) = default;
};

/// The memory that messages leave from and arrive in. A buffer never moves.
class Buffers {
 public:
  /// Starts on a page, and has been written to, so that no page fault is timed.
  std::byte* get(BufferName name, Bytes bytes);

 private:
  struct alignas(4096) Page {
    std::byte first;
  };

  /// By name and number of pages, which is a power of two.
  std::map<std::pair<BufferName, std::size_t>, std::vector<Page>> buffers_;
};

}  // namespace tryst
