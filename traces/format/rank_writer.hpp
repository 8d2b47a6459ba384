#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "traces/format/encoder.hpp"

namespace tryst::trace {

/// Turns one rank's events into the bytes of its file.
class RankWriter {
 public:
  /// Takes the header, and then one compressed block at a time.
  using Sink = std::function<void(std::string_view)>;

  RankWriter(const Header& header, Sink sink, DescribeSite describe = {});

  /// The last event, which is an `end`, flushes.
  void write(const Event& event);
  void flush();

 private:
  Sink sink_;
  Encoder encoder_;
  std::vector<std::uint8_t> block_;
  std::size_t used_ = 0;
};

}  // namespace tryst::trace
