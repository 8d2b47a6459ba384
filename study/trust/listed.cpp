#include "study/trust/listed.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tryst {

std::string listed(std::span<const std::string> items, std::size_t most) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  if (items.size() > most)
    return fmt::format("{} and {} more", fmt::join(items.first(most), ", "), items.size() - most);
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

}  // namespace tryst
