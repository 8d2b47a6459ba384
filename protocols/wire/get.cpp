// Rendezvous in which the receiver reads. The sender's NIC answers the read by itself. A large
// message may be read in stripes, through all NICs at once.
//
//     sender ---- RTS ---> receiver
//            <--- read ---
//            ---- data -->
//            <--- FIN ----
#include <bit>

#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

const PacketType read_data{
    .name = "data", .payload = Payload::rest, .on_read = packet::complete_and_finish};

const PacketType read_rest{
    .name = "read", .to = Side::sender, .reader = packet::by_nic, .on_read = [](Endpoint& here) {
      here.send(read_data);
    }};

void take_stripe(Endpoint& here) {
  if (--here.request(Side::receiver).open_parts == 0) packet::complete_and_finish(here);
}

const PacketType stripe_data{.name = "stripe", .payload = Payload::stripe, .on_read = take_stripe};

const PacketType read_stripe{
    .name = "read", .to = Side::sender, .reader = packet::by_nic, .on_read = [](Endpoint& here) {
      here.send(stripe_data);
    }};

void start_read(Endpoint& here) {
  here.register_buffer(Side::receiver);
  const bool is_large = here.message().bytes >= here.config().nic.stripe_threshold;
  const std::uint16_t rails = is_large ? here.rails() : 1;
  if (rails == 1) return here.send(read_rest);
  here.request(Side::receiver).open_parts = rails;
  for (std::uint16_t rail = 0; rail < rails; ++rail) {
    here.message().part = std::bit_cast<std::uint32_t>(Stripe{rail, rails});
    here.send(read_stripe);
  }
}

}  // namespace

const Protocol protocol::get{
    .name = "rendezvous_get",
    .unmatched_state =
        "it has announced the message (RTS), and waits for the receiver to fetch the data",
    .on_send = packet::expose_and_announce,
    .on_match = start_read};

}  // namespace tryst
