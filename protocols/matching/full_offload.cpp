#include "protocols/matching/full_offload.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocols/core/engine.hpp"
#include "protocols/wire/turn.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr Packet matched_notice{.name = "match", .to = Side::receiver, .on_read = [](Turn& turn) {
                                  turn.message().protocol->on_match(turn);
                                }};

constexpr Packet recovery_notice{
    .name = "flow control", .to = Side::receiver, .on_read = [](Turn& turn) {
      static_cast<FullOffload&>(*turn.engine().matcher).recover(turn.agent());
    }};

}  // namespace

FullOffload::FullOffload(Engine& engine) : Matcher(engine), receivers_(engine.ranks()) {
  nics_.assign(engine.node_extent(), {NicResources(engine.config.nic)});
  if (engine.config.nic.match_mode == MatchMode::software) {
    for (Receiver& receiver : receivers_) receiver.in_software = Miss::software_mode;
  }
}

FullOffload::Nic& FullOffload::nic_of(Rank rank) { return nics_[engine().localities[rank].node]; }

void FullOffload::post(Agent& agent, Request& receive) {
  if (is_from_own_node(receive) || receivers_[receive.rank].in_software != Miss::none) {
    Matcher::post(agent, receive);
    return;
  }
  if (receive.bytes > engine().config.mpi.eager_limit) {
    engine().memory.register_buffer(agent, receive);
  }
  Agent nic = engine().progress.nic_serving(agent);
  if (Message* message = take_unexpected(nic, receive)) {
    go_on_from_match(message->is_within_node ? agent : nic, receive, *message);
  } else {
    engine().endpoints[receive.rank].posted.push(receive.envelope, receive.id, receive.hidden);
    take_entry(receive);
  }
  if (receivers_[receive.rank].is_dropping) ask_for_recovery(receive.rank);
}

void FullOffload::go_on_from_match(Agent& agent, Request& receive, Message& message) {
  // The NIC matches a derived type like any other, but cannot scatter the data.
  const bool needs_host = agent.is_nic() && receive.is_strided;
  message.is_offloaded = agent.is_nic() && !needs_host;
  bind(receive, message);
  if (needs_host) {
    engine().transport.leave_notice(agent, message, matched_notice);
  } else {
    next_step(agent, message);
  }
}

void FullOffload::bind(Request& receive, Message& message) {
  const Miss in_software = receivers_[receive.rank].in_software;
  if (!message.is_offloaded) {
    receive.miss = in_software == Miss::none ? Miss::derived_type : in_software;
  }
  Matcher::bind(receive, message);
  nic_of(receive.rank).resources.remove_unexpected(message);
  give_up_entry(receive);
}

bool FullOffload::cancel(Request& receive) {
  if (!Matcher::cancel(receive)) return false;
  give_up_entry(receive);
  return true;
}

void FullOffload::take_entry(Request& receive) {
  Nic& nic = nic_of(receive.rank);
  if (!nic.resources.has_entry()) {
    if (engine().config.nic.match_mode == MatchMode::hybrid) {
      receivers_[receive.rank].in_software = Miss::list_full;
      return;
    }
    nic.resources.move_unexpected_to_host();
  }
  receive.awaits_nic_entry = true;
  nic.backlog.push_back(receive.id);
  share_out(nic);
}

void FullOffload::give_up_entry(Request& receive) {
  Nic& nic = nic_of(receive.rank);
  if (receive.holds_nic_entry) nic.resources.remove_receive();
  if (receive.awaits_nic_entry) nic.backlog.remove(receive.id);
  receive.holds_nic_entry = receive.awaits_nic_entry = false;
  share_out(nic);
}

/// Free entries go to the oldest receives that lack one.
void FullOffload::share_out(Nic& nic) {
  for (; !nic.backlog.empty() && nic.resources.has_entry(); nic.backlog.pop_front()) {
    Request& receive = engine().requests[nic.backlog.front()];
    receive.awaits_nic_entry = false;
    receive.holds_nic_entry = true;
    nic.resources.add_receive();
  }
  for (const Rank rank : nic.dropping_ranks) {
    if (can_accept(engine().messages[receivers_[rank].held.front()])) ask_for_recovery(rank);
  }
}

void FullOffload::arrive(Message& message) {
  Receiver& receiver = receivers_[message.destination];
  if (receiver.in_software != Miss::none) {
    Matcher::arrive(message);
  } else if (receiver.held.empty() && can_accept(message)) {
    accept(message);
  } else if (engine().config.nic.match_mode == MatchMode::hybrid) {
    receiver.in_software = Miss::list_full;
    Matcher::arrive(message);
  } else {
    if (!message.is_being_resent) receiver.held.push_back(message.id);
    message.is_being_resent = false;
    admit_held(message.destination);
  }
}

bool FullOffload::can_accept(const Message& message) {
  const auto found = engine().endpoints[message.destination].posted.find(message.envelope);
  return found ? engine().requests[found.id].holds_nic_entry
               : nic_of(message.destination).resources.has_room_for(message);
}

void FullOffload::accept(Message& message) {
  const Rank rank = message.destination;
  MatchQueue& posted = engine().endpoints[rank].posted;
  Agent nic = engine().progress.nic_taking(message, rank);
  if (const auto found = search(nic, posted, message.envelope)) {
    posted.erase(found);
    go_on_from_match(nic, engine().requests[found.id], message);
  } else {
    nic_of(rank).resources.add_unexpected(message);
    keep_unexpected(message);
    engine().progress.alert(rank);
  }
}

void FullOffload::admit_held(Rank rank) {
  Receiver& receiver = receivers_[rank];
  while (!receiver.is_dropping && !receiver.held.empty()) {
    Message& oldest = engine().messages[receiver.held.front()];
    if (oldest.is_being_resent) return;
    if (can_accept(oldest)) {
      receiver.held.pop_front();
      accept(oldest);
    } else {
      receiver.is_dropping = true;
      nic_of(rank).dropping_ranks.push_back(rank);
      ask_for_recovery(rank);
    }
  }
}

void FullOffload::ask_for_recovery(Rank rank) {
  if (std::exchange(receivers_[rank].is_recovery_due, true)) return;
  Message& notice = engine().new_message({.destination = rank});
  Agent nic = engine().progress.nic_taking(engine().messages[receivers_[rank].held.front()], rank);
  engine().transport.leave_notice(nic, notice, recovery_notice);
}

void FullOffload::recover(Agent& agent) {
  Receiver& receiver = receivers_[agent.rank];
  Nic& nic = nic_of(agent.rank);
  nic.resources.move_unexpected_to_host();
  share_out(nic);
  receiver.is_recovery_due = false;
  if (!can_accept(engine().messages[receiver.held.front()])) return;

  receiver.is_dropping = false;
  std::erase(nic.dropping_ranks, agent.rank);
  for (const MessageId id : receiver.held) {
    Message& dropped = engine().messages[id];
    if (!dropped.is_being_resent) engine().transport.resend(agent, dropped);
  }
}

std::string FullOffload::exhausted_resource(Rank rank) const {
  const Receiver& receiver = receivers_[rank];
  if (!receiver.is_dropping) return {};
  const NicConfig& config = engine().config.nic;
  const bool has_entry = nics_[engine().localities[rank].node].resources.has_entry();
  return fmt::format(
      "its NIC is in flow control and has dropped {}, because {}. Raise that, or set "
      "nic.match_mode = \"hybrid\"",
      counted(std::ssize(receiver.held), "message"),
      has_entry ? fmt::format("the overflow buffer is too small (nic.overflow_buffer = {})",
                              to_string(config.overflow_buffer))
                : fmt::format("posted receives fill the match list (nic.list_size = {})",
                              config.list_size));
}

}  // namespace tryst
