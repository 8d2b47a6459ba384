// Rendezvous in fragments, through a few buffers that are already registered. Each buffer is
// refilled when its fragment is acknowledged, so both sides must make progress throughout. Within a
// node, this is the double copy.
//
//     sender ---- RTS ------> receiver
//            <--- CTS -------
//            --- fragment -->    up to mpi.pipeline_depth at a time
//            <--- ACK -------
#include <algorithm>

#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

/// Buffer i carries the fragments i, i + depth, i + 2 depth, ...
struct Pipeline {
  explicit Pipeline(const Turn& turn)
      : size(turn.message().is_within_node ? turn.config().shared_memory.fragment_size
                                           : turn.config().mpi.fragment_size),
        fragments(((turn.message().bytes - 1_B) / size) + 1),
        depth(static_cast<std::uint32_t>(std::min(fragments, turn.config().mpi.pipeline_depth))) {}

  bool ends_with(const Message& message) const {
    return std::int64_t{message.fragment} + depth >= fragments;
  }

  Bytes size;
  std::int64_t fragments;
  std::uint32_t depth;
};

void send_fragment(Turn& turn);

constexpr Packet fragment_ack{.name = "ACK", .to = Side::sender, .on_read = [](Turn& turn) {
                                const Pipeline pipeline(turn);
                                if (!pipeline.ends_with(turn.message())) {
                                  turn.message().fragment += pipeline.depth;
                                  send_fragment(turn);
                                } else if (--turn.request(Side::sender).open_parts == 0) {
                                  turn.complete_send();
                                }
                              }};

constexpr Packet fragment_data{.name = "fragment", .is_data = true, .on_read = [](Turn& turn) {
                                 turn.copy_through_shared_buffer(turn.message().carried);
                                 if (Pipeline(turn).ends_with(turn.message()) &&
                                     --turn.request(Side::receiver).open_parts == 0) {
                                   turn.complete_receive();
                                 }
                                 turn.send(fragment_ack);
                               }};

void send_fragment(Turn& turn) {
  const Bytes size = Pipeline(turn).size;
  const Bytes carried = std::min(size, turn.message().bytes - size * turn.message().fragment);
  turn.copy_through_shared_buffer(carried);
  turn.send(fragment_data, carried);
}

constexpr Packet pipeline_cts{.name = "CTS", .to = Side::sender, .on_read = [](Turn& turn) {
                                const std::uint32_t depth = Pipeline(turn).depth;
                                turn.request(Side::sender).open_parts = depth;
                                for (std::uint32_t i = 0; i < depth; ++i) {
                                  Turn buffer = turn.branch();
                                  buffer.message().fragment = i;
                                  send_fragment(buffer);
                                }
                              }};

void announce(Turn& turn) { turn.send(packet::rts); }

void open_pipeline(Turn& turn) {
  turn.request(Side::receiver).open_parts = Pipeline(turn).depth;
  turn.send(pipeline_cts);
}

constexpr std::string_view awaits_cts = "it has sent the RTS and waits for the CTS";

}  // namespace

const Protocol protocol::pipelined{.name = "rendezvous_pipelined",
                                   .unmatched_state = awaits_cts,
                                   .on_send = announce,
                                   .on_match = open_pipeline};

const Protocol protocol::double_copy{.name = "shared_memory_double_copy",
                                     .unmatched_state = awaits_cts,
                                     .on_send = announce,
                                     .on_match = open_pipeline};

}  // namespace tryst
