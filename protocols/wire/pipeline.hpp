#pragma once

#include <algorithm>
#include <limits>

#include "protocols/wire/endpoint.hpp"

namespace tryst {

/// A message in fragments. Buffer i carries the fragments i, i + depth, i + 2 depth, ...
struct Pipeline {
  static constexpr std::int64_t deepest = std::numeric_limits<std::uint16_t>::max();

  explicit Pipeline(const Endpoint& here)
      : fragments(((here.message().bytes - 1_B) / here.message().fragment_size(here.config())) + 1),
        depth(static_cast<std::uint16_t>(
            std::min({fragments, here.config().mpi.pipeline_depth, deepest}))) {}

  bool ends_with(const Packet& packet) const {
    return std::int64_t{packet.part} + depth >= fragments;
  }

  /// The sender's steps: at the CTS, and at each ACK.
  template <ProtocolStep SendFragment>
  static void fill_buffers(Endpoint& here) {
    const std::uint16_t buffers = here.request(Side::sender).open_parts = Pipeline(here).depth;
    for (std::uint32_t part = 0; part < buffers; ++part) {
      here.message().part = part;
      SendFragment(here);
    }
  }
  template <ProtocolStep SendFragment>
  static void refill_buffer(Endpoint& here) {
    const Pipeline pipeline(here);
    if (!pipeline.ends_with(here.message())) {
      here.message().part += pipeline.depth;
      SendFragment(here);
    } else if (--here.request(Side::sender).open_parts == 0) {
      here.complete_send();
    }
  }

  /// The receiver's: at the match, and when a fragment is in its place.
  static void open(Endpoint& here, const PacketType& cts) {
    here.request(Side::receiver).open_parts = Pipeline(here).depth;
    here.send(cts);
  }
  static void acknowledge(Endpoint& here, const PacketType& ack) {
    if (Pipeline(here).ends_with(here.message()) && --here.request(Side::receiver).open_parts == 0)
      here.complete_receive();
    here.send(ack);
  }

  static constexpr std::string_view awaits_cts =
      "it has announced the message (RTS), and waits for permission to send the data (CTS)";

  std::int64_t fragments;
  std::uint16_t depth;
};

}  // namespace tryst
