#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "traces/format/event.hpp"

namespace tryst::trace {

/// Turns one rank's events into the bytes of its file.
class RankWriter {
 public:
  /// Takes the header, and then one compressed block at a time.
  using Sink = std::function<void(std::string_view)>;

  RankWriter(const Header& header, Sink sink);

  /// The last event, which is an `end`, flushes.
  void write(const Event& event);
  void flush();

 private:
  class Encoder;

  Sink sink_;
  std::vector<std::uint8_t> block_;
  std::size_t used_ = 0;
  /// Blocks start small, so that a short run that crashes still leaves half of its events.
  std::size_t full_at_ = 64;
  std::vector<std::string> names_;
  /// For each name, the one that last came after it.
  std::vector<std::size_t> successors_;
  std::size_t last_name_ = 0;
  RequestNumber last_request_ = 0;
};

}  // namespace tryst::trace
