#include "protocols/matching/expected_offload.hpp"

#include <algorithm>

namespace tryst {

void ExpectedOffload::post(Processor& processor, Request& receive) {
  const bool is_local = is_from_own_node(processor, receive);
  if (!is_local) receive.fallback = obstacle(processor, receive);
  if (receive.fallback == Fallback::list_full) {
    tally().count_exhaustion(Exhaustion::list_leaves_to_software, processor.rank, receive.line);
  }
  // Even for a receive that it offloads, software must find that no unexpected message matches.
  if (match_unexpected(processor, receive)) return;
  if (!is_local && receive.fallback == Fallback::none) {
    offload(processor, receive);
  } else {
    nodes().process_of(processor).posted.push(nodes().requests, receive);
    if (receive.as_posted().has_wildcard()) ++interfaces_[processor.process].wildcards;
  }
}

Fallback ExpectedOffload::obstacle(Processor& processor, const Request& receive) {
  const NicConfig& nic = config().nic;
  Interface& interface = interfaces_[processor.process];
  Process& process = nodes().process_of(processor);
  const Envelope& wanted = receive.envelope;

  if (receive.bytes < nic.offload_threshold) return Fallback::below_threshold;
  if (receive.is_strided) return Fallback::derived_type;
  if (receive.is_on_gpu && !config().gpu_mpi.lets_nic_in()) return Fallback::gpu_buffer;
  if (receive.as_posted().source == any_source) return Fallback::wildcard_source;
  if (!nic.starts_active && !interface.has_seen_message) return Fallback::interface_inactive;
  if (process.unexpected.find(nodes().arrivals, wanted) || interface.unread.find(unread_, wanted)) {
    return Fallback::message_came_first;
  }
  if (interface.listed >= nic.list_size) return Fallback::list_full;

  const bool may_overtake =
      receive.as_posted().tag == any_tag ? !process.posted.is_empty() : interface.wildcards > 0;
  if (may_overtake || (process.posted.find(nodes().requests, wanted) &&
                       !force_earlier_receives(processor, receive))) {
    return Fallback::earlier_software_receive;
  }
  return Fallback::none;
}

/// A receive that is large enough takes the earlier ones for its envelope to the NIC with it.
bool ExpectedOffload::force_earlier_receives(Processor& processor, const Request& receive) {
  const NicConfig& nic = config().nic;
  if (receive.bytes < nic.force_threshold) return false;

  MatchPool<Request>& requests = nodes().requests;
  MatchQueue<Request>& posted = nodes().process_of(processor).posted;
  const std::size_t room = nic.list_size - interfaces_[processor.process].listed;
  const std::vector<RequestId> earlier = posted.equal_to(requests, receive.envelope, room);
  const auto is_strided = [&](RequestId id) { return requests[id].is_strided; };
  if (earlier.size() == room || std::ranges::any_of(earlier, is_strided)) return false;

  for (const RequestId id : earlier) {
    posted.erase(requests, posted.find(requests, receive.envelope));
    offload(processor, requests[id]);
  }
  return true;
}

void ExpectedOffload::offload(Processor& processor, Request& receive) {
  Interface& interface = interfaces_[processor.process];
  memory().register_buffer(processor, receive);
  receive.fallback = Fallback::none;
  interface.list.push(nodes().requests, receive);
  ++interface.listed;
}

void ExpectedOffload::arrive(ProcessIndex process, Arrival& message) {
  Interface& interface = interfaces_[process];
  Processor nic = nics().taking(message, message.destination);
  if (Request* receive = take_receive(nic, interface.list, message.envelope)) {
    --interface.listed;
    message.is_offloaded = true;
    bind(nic, *receive, message);
    next_step(nic, *receive, message);
  } else {
    interface.has_seen_message = true;
    Unread& unread = unread_.acquire();
    unread.envelope = message.envelope;
    interface.unread.push(unread_, unread);
    Matcher::arrive(process, message);
  }
}

void ExpectedOffload::read(Processor& processor, Arrival& message) {
  Interface& interface = interfaces_[processor.process];
  if (!message.is_within_node) {
    const auto found = interface.unread.find(unread_, message.envelope);
    interface.unread.erase(unread_, found);
    unread_.release(*found.item);
  }
  if (Request* receive =
          take_receive(processor, nodes().process_of(processor).posted, message.envelope)) {
    if (receive->as_posted().has_wildcard()) --interface.wildcards;
    bind(processor, *receive, message);
    next_step(processor, *receive, message);
  } else {
    keep_unexpected(processor.process, message);
  }
}

bool ExpectedOffload::cancel(Request& receive) {
  Interface& interface = interfaces_[receive.process];
  if (interface.list.erase(nodes().requests, receive)) {
    --interface.listed;
    return true;
  }
  if (!Matcher::cancel(receive)) return false;
  if (receive.as_posted().has_wildcard()) --interface.wildcards;
  return true;
}

}  // namespace tryst
