#include "protocols/wire/packet_order.hpp"

#include <algorithm>
#include <vector>

#include "protocols/wire/protocol.hpp"

namespace tryst {
namespace {

std::uint64_t pair_of(const Message& message) {
  return pair_key(writer_of(message), reader_of(message));
}

}  // namespace

void PacketOrder::start_chaining() {
  is_chaining_ = true;
  std::vector<Message*> under_way;
  for (MessageId id = 0; id < messages_.extent(); ++id) {
    if (messages_[id].is_in_order) under_way.push_back(&messages_[id]);
  }
  // The serial numbers may have wrapped.
  std::ranges::sort(under_way, {}, [&](const Message* m) { return m->next - serial_; });
  for (Message* message : under_way) chain(*message);
}

void PacketOrder::chain(Message& message) {
  const std::size_t pairs = newest_by_pair_.size();
  MessageId& newest = newest_by_pair_[pair_of(message)];
  message.next = no_id;
  message.overtook_predecessor = false;
  message.has_predecessor = newest_by_pair_.size() == pairs;
  if (message.has_predecessor) messages_[newest].next = message.id;
  newest = message.id;
}

Message* PacketOrder::unchain(const Message& message) {
  if (message.next == no_id) {
    newest_by_pair_.erase(pair_of(message));
    return nullptr;
  }
  Message& next = messages_[message.next];
  next.has_predecessor = false;
  return &next;
}

}  // namespace tryst
