#include "protocols/state/tally.hpp"

#include <algorithm>
#include <functional>

namespace tryst {
namespace {

std::string_view cause_of(Fallback fallback) {
  switch (fallback) {
    case Fallback::none:
      break;
    case Fallback::below_threshold:
      return "smaller than nic.offload_threshold";
    case Fallback::derived_type:
      return "a derived type";
    case Fallback::wildcard_source:
      return "ANY_SOURCE";
    case Fallback::interface_inactive:
      return "the interface had seen no message yet";
    case Fallback::message_came_first:
      return "the message came first";
    case Fallback::list_full:
      return "the NIC's list was full (nic.list_size)";
    case Fallback::earlier_software_receive:
      return "behind an earlier software receive";
    case Fallback::software_mode:
      return "the NIC is in software mode (nic.match_mode)";
    case Fallback::gpu_buffer:
      return "a buffer on a GPU, which the NIC cannot reach (gpu_mpi.rdma)";
  }
  return "";
}

/// By Exhaustion, with no figures yet.
constexpr auto blank_shortages = std::to_array<Shortage>({
    {"mpi.eager_buffer", "rank", "send", "took the long protocol"},
    {"mpi.registration_cache", "rank", "buffer", "had to be deregistered"},
    {"nic.list_size", "rank", "receive", "stayed in software"},
    {"nic.list_size", "node", "message", "had to be sent again"},
    {"nic.overflow_buffer", "node", "message", "had to be sent again"},
    {"nic.list_size", "node", "rank", "fell back to software matching"},
    {"nic.overflow_buffer", "node", "rank", "fell back to software matching"},
});

}  // namespace

void Tally::count_offload(Fallback fallback, std::uint32_t line) {
  ++(fallback == Fallback::none ? offloaded_ : fallbacks_by_line_[{fallback, line}]);
}

void Tally::count_exhaustion(Exhaustion what, std::int32_t place, std::uint32_t line) {
  if (is_measured(line)) ++exhaustions_[what][place];
}

Tally& Tally::operator+=(const Tally& other) {
  for (std::size_t id = 0; id < uses_.size(); ++id) {
    uses_[id].messages += other.uses_[id].messages;
    uses_[id].bytes += other.uses_[id].bytes;
  }
  hop_bytes_ += other.hop_bytes_;
  control_ += other.control_;
  unexpected_ += other.unexpected_;
  resent_ += other.resent_;
  offloaded_ += other.offloaded_;
  for (const auto& [key, count] : other.fallbacks_by_line_) fallbacks_by_line_[key] += count;
  for (const auto& [what, places] : other.exhaustions_) {
    for (const auto& [place, count] : places) exhaustions_[what][place] += count;
  }
  return *this;
}

void Tally::write_to(JobResult& result) const {
  for (std::size_t id = 0; id < uses_.size(); ++id) {
    const auto [messages, bytes] = uses_[id];
    if (messages == 0) continue;
    const Protocol& protocol = Catalogue<Protocol>::at(static_cast<std::uint8_t>(id));
    result.protocols.push_back({protocol.name, messages, bytes});
    result.messages += messages;
    result.bytes += bytes;
  }
  std::ranges::sort(result.protocols, {}, &ProtocolUse::name);
  result.hop_bytes = hop_bytes_;
  result.control_messages = control_;
  result.unexpected_messages = unexpected_;
  result.resent_messages = resent_;
  result.shortages = shortages();
}

std::vector<Shortage> Tally::shortages() const {
  std::vector<Shortage> all;
  for (const auto& [what, places] : exhaustions_) {
    Shortage& shortage = all.emplace_back(blank_shortages[static_cast<std::size_t>(what)]);
    shortage.places = std::ssize(places);
    shortage.worst_place =
        std::ranges::max_element(places, {}, [](const auto& entry) { return entry.second; })->first;
    for (const auto& [place, count] : places) shortage.count += count;
  }
  return all;
}

OffloadResult Tally::offload() const {
  OffloadResult result{.receives = offloaded_, .offloaded = offloaded_};
  for (const auto& [key, receives] : fallbacks_by_line_) {
    result.misses.push_back({cause_of(key.first), key.second, receives});
    result.receives += receives;
  }
  std::ranges::stable_sort(result.misses, std::greater(), &OffloadMiss::receives);
  return result;
}

}  // namespace tryst
