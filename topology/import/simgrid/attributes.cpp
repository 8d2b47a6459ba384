#include "topology/import/simgrid/attributes.hpp"

#include <fmt/format.h>

#include "sim/text.hpp"
#include "topology/simgrid_conventions.hpp"

namespace tryst::importers::simgrid {
namespace {

/// SimGrid reads a bare number as bytes per second, or as seconds.
std::string with_unit(std::string_view text, const char* unit) {
  return std::string(text) + (to_real(text) ? unit : "");
}

}  // namespace

std::string_view text_of(pugi::xml_node element, const char* attribute) {
  return trim(element.attribute(attribute).value());
}

Rate rate_of(pugi::xml_node element, const char* attribute) {
  const std::string_view text = text_of(element, attribute);
  if (text.empty()) throw InputError(fmt::format("the {} has no {}", element.name(), attribute));
  const Rate rate = parse_rate(with_unit(text, "Bps"));
  return rate.bytes_per_second() < simgrid_unlimited_rate ? rate : Rate();
}

Time time_of(pugi::xml_node element, const char* attribute) {
  const std::string_view text = text_of(element, attribute);
  return text.empty() ? Time() : parse_time(with_unit(text, "s"));
}

std::int64_t count_in(std::string_view text, std::int64_t least) {
  constexpr std::int64_t most = 1'000'000'000;
  const auto count = to_integer(trim(text));
  if (count >= least && count <= most) return *count;
  throw InputError(
      fmt::format("\"{}\" is not a number from {} to {}", text, least, with_commas(most)));
}

std::string_view property_of(pugi::xml_node element, std::string_view id) {
  for (const pugi::xml_node property : element.children("prop")) {
    if (text_of(property, "id") == id) return text_of(property, "value");
  }
  return {};
}

/// A radical is such as "0-15,32".
std::int64_t host_count(pugi::xml_node cluster) {
  std::int64_t hosts = 0;
  for (const std::string_view range : split_words(text_of(cluster, "radical"), ",")) {
    const std::int64_t first = count_in(range.substr(0, range.find('-')), 0);
    hosts += count_in(range.substr(range.find('-') + 1), first) - first + 1;
  }
  return hosts;
}

std::string host_list_of(pugi::xml_node cluster) {
  return fmt::format("{}[{}]{}", text_of(cluster, "prefix"), text_of(cluster, "radical"),
                     text_of(cluster, "suffix"));
}

}  // namespace tryst::importers::simgrid
