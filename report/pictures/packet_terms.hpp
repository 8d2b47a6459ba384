#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "report/pictures/sequence.hpp"

namespace tryst {

/// A name on an arrow that does not explain itself.
struct PacketTerm {
  std::string_view name;
  std::string_view in_full;
  std::string_view meaning;
};

inline constexpr auto packet_terms = std::to_array<PacketTerm>({
    {"RTS", "request to send", "The sender announces a long message, and holds its data back"},
    {"CTS", "clear to send", "The receiver has a buffer ready, so the data may come"},
    {"read", "request for the data", "The receiver fetches the data from the sender's memory"},
    {"FIN", "finished", "The receiver has all the data, so the send is complete"},
    {"ACK", "acknowledgement", "The receiver confirms a message, or a fragment of one"},
});

/// "RTS: request to send", for each term among the chart's packets.
std::vector<std::string> terms_in(const Sequence& chart);

}  // namespace tryst
