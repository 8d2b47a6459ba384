#include "network/packet/packet_senders.hpp"

#include <algorithm>

namespace tryst {

PacketSenders::PacketSenders(const IdleNetwork& idle, SwitchScheduler scheduler, PacketLinks& links,
                             SwitchRouters& routers)
    : idle_(idle),
      scheduler_(scheduler),
      links_(links),
      routers_(routers),
      nics_(idle_.topology().nic_ids()) {}

void PacketSenders::append(Line& line, Index index) {
  (line.is_empty() ? line.front : outgoing_[line.back].behind) = index;
  line.back = index;
  outgoing_[index].behind = none;
}

Bytes PacketSenders::payload_of(const Outgoing& transfer) const {
  return std::min(transfer.unsent, idle_.config().packet_size);
}

void PacketSenders::submit(const Consignment& consignment) {
  const Transfer& transfer = consignment.transfer;
  const NicId from = idle_.nic(transfer.source);
  const Index index = outgoing_.acquire();
  outgoing_[index] = {.unsent = transfer.bytes,
                      .from = from,
                      .to = idle_.nic(transfer.destination),
                      .serial = consignment.serial,
                      .is_reported = transfer.is_reported,
                      .earliest = nics_[from].gate.reserve(scheduler_.now(), idle_.config().gap)};
  if (transfer.reports_sent) {
    const Index notice = outgoing_[index].notice = notices_.acquire();
    notices_[notice] = {consignment.parcel, consignment.sender};
  }
  if (transfer.lane == Lane::control || join_stream(index, transfer)) start_when_due(index);
}

/// Tells whether it is the first.
bool PacketSenders::join_stream(Index index, const Transfer& transfer) {
  const std::uint64_t ports = idle_.pair_of(transfer);
  const std::size_t open = stream_of_ports_.size();
  Index& found = stream_of_ports_[ports];
  const bool is_first = stream_of_ports_.size() > open;
  if (is_first) streams_[found = streams_.acquire()] = {ports, index};

  Stream& stream = streams_[found];
  Outgoing& outgoing = outgoing_[index];
  outgoing.stream = found;
  if (!is_first) append(stream.waiting, index);
  outgoing.end = stream.submitted += transfer.bytes;
  if (outgoing.notice != none && transfer.buffer > 0_B) {
    stream.notices.emplace(stream.submitted - transfer.buffer,
                           std::exchange(outgoing.notice, none));
    ++stream_notices_;
    give_due_notices(stream);
  }
  return is_first;
}

void PacketSenders::start_when_due(Index index) {
  if (const Time earliest = outgoing_[index].earliest; earliest > scheduler_.now()) {
    scheduler_.schedule(earliest, switch_event::start, index);
  } else {
    start(index);
  }
}

void PacketSenders::start(Index index) {
  Outgoing& transfer = outgoing_[index];
  transfer.earliest = scheduler_.now();
  if (transfer.stream != none) announce(transfer);
  offer(index);
  serve(transfer.from);
}

/// Tells the routers what is left of it: at its start, at its end, and every few packets between.
void PacketSenders::announce(Outgoing& transfer) {
  constexpr int packets_between = 8;
  const Bytes gone = transfer.announced - transfer.unsent;
  if (gone > 0_B && transfer.unsent > 0_B && gone / packets_between < idle_.config().packet_size) {
    return;
  }
  routers_.add_unsent(transfer.from, transfer.to, 0_B - gone);
  transfer.announced = transfer.unsent;
}

/// The transfer has a packet to send.
void PacketSenders::offer(Index index) {
  Outgoing& transfer = outgoing_[index];
  const std::uint64_t nics = pair_key(transfer.from, transfer.to);
  if (transfer.stream == none) {
    append(nics_[transfer.from].control, index);
  } else if (Throttle* throttle = throttles_.size() == 0 ? nullptr : throttles_.find(nics)) {
    append(throttle->held, index);
    release_held(nics, *throttle);
  } else {
    append(nics_[transfer.from].data, index);
  }
}

void PacketSenders::serve(NicId from) {
  Nic& nic = nics_[from];
  if (nic.sending != none) return;
  const Lane last = nic.last_lane;
  if (!try_to_send(nic, last == Lane::data ? Lane::control : Lane::data)) try_to_send(nic, last);
}

bool PacketSenders::try_to_send(Nic& nic, Lane lane) {
  Line& line = lane == Lane::data ? nic.data : nic.control;
  if (line.is_empty()) return false;
  Outgoing& transfer = outgoing_[line.front];
  const Bytes size = payload_of(transfer) + idle_.config().packet_header;
  if (!links_.can_inject(transfer.from, lane, size)) return false;

  nic.sending = take_first(line);
  nic.last_lane = lane;
  FabricPacket packet{.size = size,
                      .from = transfer.from,
                      .to = transfer.to,
                      .serial = transfer.serial,
                      .lane = lane,
                      .is_counted = std::exchange(transfer.is_counted, false),
                      .is_reported = transfer.is_reported};
  routers_.route(packet);
  scheduler_.schedule(links_.inject(packet), switch_event::injected, transfer.from);
  return true;
}

void PacketSenders::after_injection(NicId from) {
  Nic& nic = nics_[from];
  Outgoing& transfer = outgoing_[nic.sending];
  transfer.unsent -= payload_of(transfer);
  if (transfer.stream != none) {
    if (stream_notices_ > 0) give_due_notices(streams_[transfer.stream]);
    announce(transfer);
  }
  if (transfer.unsent > 0_B) {
    offer(nic.sending);
  } else {
    finish(nic.sending);
  }
  nic.sending = none;
  serve(from);
}

void PacketSenders::give_due_notices(Stream& stream) {
  const Bytes sent = outgoing_[stream.leaving].end - outgoing_[stream.leaving].unsent;
  while (!stream.notices.empty() && stream.notices.begin()->first <= sent) {
    --stream_notices_;
    give_notice(stream.notices.extract(stream.notices.begin()).mapped());
  }
}

void PacketSenders::give_notice(Index notice) {
  scheduler_.send_to_node(notices_[notice].sender, scheduler_.now(), network_event::sent,
                          notices_[notice].parcel);
  notices_.release(notice);
}

void PacketSenders::finish(Index index) {
  const Outgoing transfer = outgoing_[index];
  outgoing_.release(index);
  if (transfer.notice != none) give_notice(transfer.notice);
  if (transfer.stream == none) return;

  Stream& stream = streams_[transfer.stream];
  if (stream.waiting.is_empty()) {
    stream_of_ports_.erase(stream.ports);
    streams_.release(transfer.stream);
    return;
  }
  const Index next = stream.leaving = take_first(stream.waiting);
  Time& earliest = outgoing_[next].earliest;
  earliest = std::max(earliest, transfer.earliest + idle_.config().gap);
  start_when_due(next);
}

void PacketSenders::receive(const Feedback& feedback) {
  const std::uint64_t nics = pair_key(feedback.from, feedback.to);
  CongestionWindow& window = throttles_[nics].window;
  window.adjust(feedback, scheduler_.now());
  if (window.paused_until() > scheduler_.now()) {
    scheduler_.schedule(window.paused_until(), switch_event::resume, nics);
  } else {
    resume(nics);
  }
}

void PacketSenders::resume(std::uint64_t nics) {
  if (Throttle* throttle = throttles_.find(nics)) release_held(nics, *throttle);
  serve(static_cast<NicId>(nics >> 32));
}

/// It may end the throttle.
void PacketSenders::release_held(std::uint64_t nics, Throttle& throttle) {
  CongestionWindow& window = throttle.window;
  if (scheduler_.now() < window.paused_until()) return;
  const bool is_lifted = window.is_lifted(scheduler_.now());
  while (!throttle.held.is_empty() && (is_lifted || window.has_room())) {
    const Index index = take_first(throttle.held);
    outgoing_[index].is_counted = !is_lifted;
    if (!is_lifted) window.count_packet();
    append(nics_[outgoing_[index].from].data, index);
  }
  if (is_lifted && !window.awaits_answers()) throttles_.erase(nics);
}

}  // namespace tryst
