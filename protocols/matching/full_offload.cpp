#include "protocols/matching/full_offload.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "protocols/wire/endpoint.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

const PacketType matched_notice{
    .name = "match", .on_read = [](Endpoint& here) { here.message().protocol().on_match(here); }};

const PacketType recovery_notice{.name = "flow control",
                                 .subject = PacketType::Subject::flow_control};

}  // namespace

FullOffload::Receiver& FullOffload::receiver_of(ProcessIndex process) {
  Receiver& receiver = receivers_[process];
  if (receiver.nic == nullptr) [[unlikely]] {
    const Rank rank = nodes().processes[process].main.rank;
    const Nic blank{NicResources(config()), directory().locality(rank).node};
    receiver.nic = &nics_.try_emplace(nics().nic_of(rank), blank).first->second;
    if (config().nic.match_mode == MatchMode::software) {
      receiver.in_software = Fallback::software_mode;
    }
  }
  return receiver;
}

void FullOffload::post(Processor& processor, Request& receive) {
  Receiver& receiver = receiver_of(processor.process);
  MatchQueue<Request>& posted = nodes().process_of(processor).posted;
  if (is_from_own_node(processor, receive) || receiver.in_software != Fallback::none) {
    if (Arrival* message = take_unexpected(processor, receive)) {
      go_on_from_match(processor, receive, *message);
    } else {
      posted.push(nodes().requests, receive);
    }
    return;
  }
  if (receive.bytes > config().mpi.eager_limit) memory().register_buffer(processor, receive);
  Processor nic = nics().serving(processor);
  if (Arrival* message = take_unexpected(nic, receive)) {
    go_on_from_match(message->is_within_node ? processor : nic, receive, *message);
  } else {
    posted.push(nodes().requests, receive);
    take_entry(processor, receive);
  }
  if (receiver.is_dropping) ask_for_recovery(processor.process);
}

void FullOffload::read(Processor& processor, Arrival& message) {
  if (!message.type().is_envelope()) {
    nodes().arrivals.release(message);
    recover(processor);
  } else if (Request* receive =
                 take_receive(processor, nodes().process_of(processor).posted, message.envelope)) {
    go_on_from_match(processor, *receive, message);
  } else {
    keep_unexpected(processor.process, message);
  }
}

void FullOffload::go_on_from_match(Processor& processor, Request& receive, Arrival& message) {
  const Receiver& receiver = receiver_of(receive.process);
  // The NIC matches a derived type like any other, but cannot scatter the data.
  const bool is_out_of_reach = receive.is_on_gpu && !config().gpu_mpi.lets_nic_in();
  const bool needs_host = processor.is_nic() && (receive.is_strided || is_out_of_reach);
  message.is_offloaded = processor.is_nic() && !needs_host;
  if (!message.is_offloaded) {
    const bool is_in_hardware = receiver.in_software == Fallback::none;
    const Fallback obstacle = is_out_of_reach ? Fallback::gpu_buffer : Fallback::derived_type;
    receive.fallback = is_in_hardware ? obstacle : receiver.in_software;
  }
  bind(processor, receive, message);
  receiver.nic->resources.remove_unexpected(message);
  give_up_entry(receive);
  if (needs_host) {
    transport_.leave_notice(processor, static_cast<const Message&>(message), matched_notice);
    nodes().arrivals.release(message);
  } else {
    next_step(processor, receive, message);
  }
}

bool FullOffload::cancel(Request& receive) {
  if (!Matcher::cancel(receive)) return false;
  give_up_entry(receive);
  return true;
}

void FullOffload::take_entry(const Processor& processor, Request& receive) {
  Receiver& receiver = receiver_of(processor.process);
  NicResources& resources = receiver.nic->resources;
  if (!resources.has_entry()) {
    if (config().nic.match_mode == MatchMode::hybrid) {
      fall_back_to_software(receiver);
      return;
    }
    resources.move_unexpected_to_host();
  }
  if (!resources.has_entry()) {
    throw DeadlockError(fmt::format(
        "{}: rank {} cannot post its receive: earlier ones fill the match list of its NIC on node "
        "{} (nic.list_size = {}). In hardware mode, libfabric ends such a job. Set "
        "nic.match_mode = \"hybrid\" or \"software\" (FI_CXI_RX_MATCH_MODE)",
        to_string(where(receive.line)), processor.rank, receiver.nic->node,
        config().nic.list_size));
  }
  receive.holds_nic_entry = true;
  resources.add_receive();
  ask_those_with_room(*receiver.nic);
}

void FullOffload::give_up_entry(Request& receive) {
  Nic& nic = *receiver_of(receive.process).nic;
  if (receive.holds_nic_entry) nic.resources.remove_receive();
  receive.holds_nic_entry = false;
  ask_those_with_room(nic);
}

void FullOffload::fall_back_to_software(Receiver& receiver) {
  receiver.in_software = Fallback::list_full;
  tally().count_exhaustion(receiver.nic->resources.has_entry()
                               ? Exhaustion::overflow_switches_to_software
                               : Exhaustion::list_switches_to_software,
                           receiver.nic->node);
}

void FullOffload::arrive(ProcessIndex process, Arrival& message) {
  Receiver& receiver = receiver_of(process);
  if (receiver.in_software != Fallback::none) {
    Matcher::arrive(process, message);
  } else if (receiver.held.empty() && can_accept(process, message)) {
    accept(process, message);
  } else if (config().nic.match_mode == MatchMode::hybrid) {
    fall_back_to_software(receiver);
    Matcher::arrive(process, message);
  } else if (message.is_being_resent) {
    // It has brought back the handle of its place in the order.
    Message& dropped = nodes().arrivals[message.receive];
    dropped = static_cast<const Message&>(message);
    dropped.is_being_resent = message.is_unmatched_envelope = false;
    nodes().arrivals.release(message);
    admit_held(process);
  } else {
    receiver.held.push_back(message.id);
    admit_held(process);
  }
}

bool FullOffload::can_accept(ProcessIndex process, const Arrival& message) {
  return receiver_of(process).nic->resources.has_room_for(message) ||
         nodes().processes[process].posted.find(nodes().requests, message.envelope);
}

void FullOffload::accept(ProcessIndex process, Arrival& message) {
  Processor nic = nics().taking(message, message.destination);
  if (Request* receive = take_receive(nic, nodes().processes[process].posted, message.envelope)) {
    go_on_from_match(nic, *receive, message);
  } else {
    receiver_of(process).nic->resources.add_unexpected(message);
    keep_unexpected(process, message);
    wake_ups().alert(process);
  }
}

void FullOffload::admit_held(ProcessIndex process) {
  Receiver& receiver = receiver_of(process);
  while (!receiver.is_dropping && !receiver.held.empty()) {
    Arrival& oldest = nodes().arrivals[receiver.held.front()];
    if (oldest.is_being_resent) return;
    if (can_accept(process, oldest)) {
      receiver.held.pop_front();
      accept(process, oldest);
    } else {
      receiver.is_dropping = true;
      receiver.shortage =
          receiver.nic->resources.has_entry() ? Exhaustion::overflow_drops : Exhaustion::list_drops;
      receiver.nic->dropping.push_back(process);
      ask_for_recovery(process);
    }
  }
}

void FullOffload::ask_those_with_room(const Nic& nic) {
  for (const ProcessIndex process : nic.dropping) {
    if (can_accept(process, nodes().arrivals[receivers_[process].held.front()])) {
      ask_for_recovery(process);
    }
  }
}

void FullOffload::ask_for_recovery(ProcessIndex process) {
  Receiver& receiver = receiver_of(process);
  if (std::exchange(receiver.is_recovery_due, true)) return;
  const Arrival& oldest = nodes().arrivals[receiver.held.front()];
  Message notice;
  notice.destination = oldest.destination;
  transport_.leave_notice(nics().taking(oldest, oldest.destination), notice, recovery_notice);
}

void FullOffload::recover(Processor& processor) {
  Receiver& receiver = receiver_of(processor.process);
  Nic& nic = *receiver.nic;
  nic.resources.move_unexpected_to_host();
  ask_those_with_room(nic);
  receiver.is_recovery_due = false;
  if (!can_accept(processor.process, nodes().arrivals[receiver.held.front()])) return;

  receiver.is_dropping = false;
  std::erase(nic.dropping, processor.process);
  for (const ArrivalId id : receiver.held) {
    Arrival& dropped = nodes().arrivals[id];
    if (dropped.is_being_resent) continue;
    const IdlePassage passage = nics().idle_passage(dropped);
    const Time asked = processor.clock + passage.latency;
    dropped.is_being_resent = true;
    dropped.receive = id;
    dropped.delays.contention += asked - dropped.arrival + passage.latency + passage.serialisation;
    tally().count_exhaustion(receiver.shortage, nic.node, dropped.line);
    transport_.ask_again(processor, static_cast<const Message&>(dropped),
                         directory().node_of(dropped.writer()), asked);
  }
}

std::string FullOffload::exhausted_resource(ProcessIndex process) {
  const Receiver& receiver = receiver_of(process);
  if (!receiver.is_dropping) return {};
  const NicConfig& nic = config().nic;
  return fmt::format(
      "its NIC is in flow control and has dropped {}, because {}. Raise that, or set "
      "nic.match_mode = \"hybrid\"",
      counted(std::ssize(receiver.held), "message"),
      receiver.nic->resources.has_entry()
          ? fmt::format("the overflow buffer is too small (nic.overflow_buffer = {})",
                        to_string(nic.overflow_buffer))
          : fmt::format("posted receives fill the match list (nic.list_size = {})", nic.list_size));
}

}  // namespace tryst
