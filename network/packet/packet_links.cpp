#include "network/packet/packet_links.hpp"

#include <algorithm>
#include <utility>

#include "network/packet/congestion_control.hpp"

namespace tryst {

PacketLinks::PacketLinks(PacketFabric& fabric, SwitchScheduler scheduler,
                         PacketReceivers& receivers)
    : fabric_(fabric),
      topology_(fabric.idle.topology()),
      scheduler_(scheduler),
      report_times_(fabric.report_times()),
      receivers_(receivers),
      buffer_size_(fabric.idle.config().buffer_size),
      wires_(topology_.link_ids()),
      unreported_(topology_.switch_count()) {}

[[gnu::noinline]] void PacketLinks::set_up(Wire& wire, LinkId link) const {
  const Link ends = topology_.link(link).value();
  wire.from = ends.kind == LinkClass::injection ? ends.to : ends.from;
  wire.to = ends.kind == LinkClass::ejection ? ends.from : ends.to;
  wire.rate = bandwidth_of(ends, fabric_.idle.config());
  wire.seconds_per_byte = 1 / wire.rate.bytes_per_second();
  wire.delay = topology_.latency(link, fabric_.idle.config().hop_latency);
  if (topology_.joins_switches(link)) wire.order = topology_.fabric().channel_order(link);
}

bool PacketLinks::can_inject(NicId from, Lane lane, Bytes size) {
  return has_room(wire_of(topology_.injection_link(from)).channel(channel_of(lane)), size);
}

Time PacketLinks::inject(FabricPacket& packet) {
  const LinkId link = topology_.injection_link(packet.from);
  Wire& wire = wires_[link];
  transmit(wire, packet);
  enter_buffer(wire, link, channel_of(packet.lane), packet);
  if (wire.delay == Time()) {
    arrive(packet);
  } else {
    scheduler_.schedule(scheduler_.now() + wire.delay, switch_event::arrival, packet);
  }
  return wire.queue.free_at;
}

/// A packet only ever waits for a buffer of a higher (number, order) than the one that it holds,
/// and a NIC takes all that comes, so no cycle of waiting can form.
void PacketLinks::arrive(FabricPacket& packet) {
  if (packet.route.is_at_end()) {
    eject(packet);
    return;
  }
  const LinkId link = packet.route.next();
  Wire& wire = wire_of(link);
  std::uint32_t number = 0;
  if (!packet.route.is_at_start()) {
    number = packet.channel + (wire.order > wire_of(packet.link).order ? 0 : 1);
  }
  VirtualChannel& channel = wire.channel(number);
  if (channel.front == none && has_room(channel, packet.size)) {
    forward(wire, link, number, packet);
    note_if_busy(wire, link);
    return;
  }
  const Index index = blocked_.acquire();
  blocked_[index] = {packet};
  (channel.front == none ? channel.front : blocked_[channel.back].behind) = index;
  channel.back = index;
  wire.queue.blocked += packet.size / wire.rate;
  note_change(wire, link);
}

void PacketLinks::receive(const Credit& credit) {
  Wire& wire = wires_[credit.link];
  VirtualChannel& channel = wire.channel(credit.channel);
  channel.taken -= credit.size;
  while (channel.front != none && has_room(channel, blocked_[channel.front].packet.size)) {
    auto& [packet, behind] = blocked_[channel.front];
    wire.queue.blocked -= packet.size / wire.rate;
    forward(wire, credit.link, credit.channel, packet);
    blocked_.release(std::exchange(channel.front, behind));
    note_change(wire, credit.link);
  }
}

/// Gives the packet the link's next turn, and returns when that starts.
Time PacketLinks::transmit(Wire& wire, FabricPacket& packet) {
  const Time start = std::max(scheduler_.now(), wire.queue.free_at);
  wire.queue.free_at = start + packet.size / wire.rate;
  if (packet.is_reported) wire.carried += packet.size;
  packet.tail = std::max(packet.tail, wire.queue.free_at);
  return start;
}

void PacketLinks::enter_buffer(Wire& wire, LinkId link, std::uint32_t number,
                               FabricPacket& packet) const {
  if (buffer_size_ != Bytes::max()) wire.channel(number).taken += packet.size;
  packet.link = link;
  packet.channel = number;
  packet.tail += wire.delay;
}

void PacketLinks::forward(Wire& wire, LinkId link, std::uint32_t number, FabricPacket& packet) {
  const Time start = transmit(wire, packet);
  leave_buffer(packet);
  enter_buffer(wire, link, number, packet);
  packet.route.advance(fabric_.long_routes);
  scheduler_.send_to_switch(wire.to, start + wire.delay, switch_event::arrival, packet);
}

void PacketLinks::eject(FabricPacket& packet) {
  const LinkId link = topology_.ejection_link(packet.to);
  Wire& wire = wire_of(link);
  if (fabric_.idle.config().congestion_control) {
    give_feedback(fabric_.idle, scheduler_, packet, wire.queue.free_at, wire.rate);
  }
  transmit(wire, packet);
  leave_buffer(packet);
  note_if_busy(wire, link);
  receivers_.take(packet, packet.tail + wire.delay);
}

/// The credit goes back up the link once the packet's last byte is out of the buffer.
void PacketLinks::leave_buffer(const FabricPacket& packet) {
  if (buffer_size_ == Bytes::max()) return;
  Wire& wire = wire_of(packet.link);
  const Time due = packet.tail + wire.delay;
  // A NIC that is busy until then cannot tell if it has the credit sooner, which saves an event.
  if (!topology_.joins_switches(packet.link) && scheduler_.now() < due &&
      due <= wire.queue.free_at) {
    wire.channel(packet.channel).taken -= packet.size;
    return;
  }
  scheduler_.send_to_switch(wire.from, due, switch_event::credit,
                            Credit{packet.link, packet.channel, packet.size});
}

void PacketLinks::receive(const Demand& demand) {
  Wire& wire = wire_of(demand.link);
  wire.queue.unsent += demand.bytes;
  note_change(wire, demand.link);
}

void PacketLinks::note_if_busy(Wire& wire, LinkId link) {
  if (!fabric_.reports || wire.is_unreported) return;
  if (wire.queue.free_at > report_times_.next_due(scheduler_.now())) note_change(wire, link);
}

void PacketLinks::note_change(Wire& wire, LinkId link) {
  if (!fabric_.reports || std::exchange(wire.is_unreported, true)) return;
  std::vector<LinkId>& links = unreported_[wire.from];
  if (links.empty()) {
    scheduler_.schedule(report_times_.next_due(scheduler_.now()), switch_event::report, wire.from);
  }
  links.push_back(link);
}

void PacketLinks::report(SwitchId at) {
  for (const LinkId link : unreported_[at]) {
    wires_[link].is_unreported = false;
    fabric_.reports->publish(link, scheduler_.now(), wires_[link].queue);
  }
  unreported_[at].clear();
}

PacketLinks::Load PacketLinks::load(LinkId link, SwitchId known_to, Time heard) {
  const Wire& wire = wire_of(link);
  const bool is_own = wire.from == known_to;
  const LinkQueue queue = is_own ? wire.queue : fabric_.reports->queue(link, heard);
  return {queue.wait(is_own ? scheduler_.now() : heard), queue.unsent, wire.seconds_per_byte};
}

void PacketLinks::count_carried(BusiestLinks& busiest) const {
  wires_.for_each([&](std::size_t link, const Wire& wire) {
    busiest.add(static_cast<LinkId>(link), wire.carried);
  });
}

}  // namespace tryst
