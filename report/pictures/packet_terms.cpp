#include "report/pictures/packet_terms.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace tryst {

std::vector<std::string> terms_in(const Sequence& chart) {
  std::vector<std::string> terms;
  for (const PacketTerm& term : packet_terms) {
    const auto uses_term = [&](const Sequence::Event& event) {
      return event.flight != nullptr && event.flight->packet == term.name;
    };
    if (std::ranges::any_of(chart.events, uses_term)) {
      terms.push_back(fmt::format("{}: {}", term.name, term.in_full));
    }
  }
  return terms;
}

}  // namespace tryst
