#include "protocols/matching/expected_offload.hpp"

#include <algorithm>

#include "protocols/core/engine.hpp"

namespace tryst {

ExpectedOffload::ExpectedOffload(Engine& engine) : Matcher(engine), interfaces_(engine.ranks()) {
  for (Interface& interface : interfaces_) interface.is_active = engine.config.nic.starts_active;
}

void ExpectedOffload::post(Agent& agent, Request& receive) {
  if (is_from_own_node(receive)) {
    Matcher::post(agent, receive);
    return;
  }
  receive.miss = obstacle(agent, receive);
  if (receive.miss == Miss::none) {
    offload(agent, receive);
  } else {
    Matcher::post(agent, receive);
  }
}

Miss ExpectedOffload::obstacle(Agent& agent, const Request& receive) {
  const NicConfig& nic = engine().config.nic;
  Interface& interface = interfaces_[receive.rank];
  Endpoint& endpoint = engine().endpoints[receive.rank];
  const Envelope& wanted = receive.envelope;

  if (receive.bytes < nic.offload_threshold) return Miss::below_threshold;
  if (receive.is_strided) return Miss::derived_type;
  if (receive.as_posted().source == any_source) return Miss::wildcard_source;
  if (!interface.is_active) return Miss::interface_inactive;
  if (endpoint.unexpected.find(wanted) || interface.unread.find(wanted)) {
    return Miss::message_came_first;
  }
  if (std::ssize(interface.list) >= nic.list_size) return Miss::list_full;

  const bool may_overtake = receive.as_posted().tag == any_tag ? endpoint.posted.size() > 0
                                                               : endpoint.posted.has_wildcards();
  if (may_overtake || (endpoint.posted.find(wanted) && !force_earlier_receives(agent, receive))) {
    return Miss::earlier_software_receive;
  }
  return Miss::none;
}

/// A receive that is large enough takes the earlier ones for its envelope to the NIC with it.
bool ExpectedOffload::force_earlier_receives(Agent& agent, const Request& receive) {
  const NicConfig& nic = engine().config.nic;
  if (receive.bytes < nic.force_threshold) return false;

  MatchQueue& posted = engine().endpoints[receive.rank].posted;
  const std::size_t room = nic.list_size - interfaces_[receive.rank].list.size();
  const std::vector<RequestId> earlier = posted.equal_to(receive.envelope, room);
  const auto is_strided = [&](RequestId id) { return engine().requests[id].is_strided; };
  if (earlier.size() == room || std::ranges::any_of(earlier, is_strided)) return false;

  for (const RequestId id : earlier) {
    posted.erase(posted.find(receive.envelope));
    offload(agent, engine().requests[id]);
  }
  return true;
}

void ExpectedOffload::offload(Agent& agent, Request& receive) {
  // Software has had to search its unexpected messages to know that none matches.
  const std::uint32_t passed = engine().endpoints[receive.rank].unexpected.size();
  engine().spend(agent, engine().config.mpi.match_cost * passed, Reason::matching);
  engine().memory.register_buffer(agent, receive);
  receive.miss = Miss::none;
  interfaces_[receive.rank].list.push(receive.envelope, receive.id, receive.hidden);
}

void ExpectedOffload::arrive(Message& message) {
  Interface& interface = interfaces_[message.destination];
  Agent nic = engine().progress.nic_taking(message, message.destination);
  if (const auto found = search(nic, interface.list, message.envelope)) {
    interface.list.erase(found);
    message.is_offloaded = true;
    bind(engine().requests[found.id], message);
    next_step(nic, message);
  } else {
    interface.is_active = true;
    interface.unread.push(message.envelope, message.id);
    Matcher::arrive(message);
  }
}

void ExpectedOffload::read(Agent& agent, Message& message) {
  MatchQueue& unread = interfaces_[message.destination].unread;
  if (!message.is_within_node) unread.erase(unread.find(message.envelope));
  Matcher::read(agent, message);
}

bool ExpectedOffload::cancel(Request& receive) {
  return interfaces_[receive.rank].list.erase_id(receive.id) || Matcher::cancel(receive);
}

}  // namespace tryst
