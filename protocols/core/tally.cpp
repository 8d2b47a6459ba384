#include "protocols/core/tally.hpp"

#include <algorithm>
#include <functional>

#include "protocols/wire/protocol.hpp"

namespace tryst {
namespace {

std::string_view cause_of(Miss miss) {
  switch (miss) {
    case Miss::none:
      break;
    case Miss::below_threshold:
      return "smaller than nic.offload_threshold";
    case Miss::derived_type:
      return "a derived type";
    case Miss::wildcard_source:
      return "ANY_SOURCE";
    case Miss::interface_inactive:
      return "the interface had seen no message yet";
    case Miss::message_came_first:
      return "the message came first";
    case Miss::list_full:
      return "the NIC's list was full (nic.list_size)";
    case Miss::earlier_software_receive:
      return "behind an earlier software receive";
    case Miss::software_mode:
      return "the NIC is in software mode (nic.match_mode)";
  }
  return "";
}

}  // namespace

void Tally::count_payload(const Message& message) {
  auto use = std::ranges::find(uses_, message.protocol, [](const auto& u) { return u.first; });
  if (use == uses_.end()) use = uses_.insert(use, {message.protocol, {message.protocol->name}});
  ++use->second.messages;
  use->second.bytes += message.bytes;
}

void Tally::count_offload(Miss miss, std::uint32_t line) {
  ++(miss == Miss::none ? offloaded_ : misses_by_line_[{miss, line}]);
}

void Tally::write_to(JobResult& result) const {
  for (const auto& [protocol, use] : uses_) {
    result.protocols.push_back(use);
    result.messages += use.messages;
    result.bytes += use.bytes;
  }
  std::ranges::sort(result.protocols, {}, &ProtocolUse::name);
  result.hop_bytes = hop_bytes_;
  result.control_messages = control_;
  result.unexpected_messages = unexpected_;
  result.resent_messages = resent_;
}

OffloadResult Tally::offload() const {
  OffloadResult result{.receives = offloaded_, .offloaded = offloaded_};
  for (const auto& [key, receives] : misses_by_line_) {
    result.misses.push_back({cause_of(key.first), key.second, receives});
    result.receives += receives;
  }
  std::ranges::stable_sort(result.misses, std::greater(), &OffloadMiss::receives);
  return result;
}

}  // namespace tryst
