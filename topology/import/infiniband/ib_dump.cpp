#include "topology/import/infiniband/ib_dump.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst::importers {
namespace {

/// Takes what stands between the next `open` and `close` off the front of `text`.
std::string_view take_enclosed(std::string_view& text, char open, char close) {
  const std::size_t first = text.find(open);
  const std::size_t last = first == std::string_view::npos ? first : text.find(close, first + 1);
  if (last == std::string_view::npos)
    throw InputError("this line is cut short, or is not ibnetdiscover's");
  const std::string_view inside = text.substr(first + 1, last - first - 1);
  text.remove_prefix(last + 1);
  return inside;
}

std::int64_t take_port(std::string_view& text) {
  const std::string_view port = take_enclosed(text, '[', ']');
  if (const auto number = to_integer(port)) return *number;
  throw InputError(fmt::format("\"{}\" is not a port number", port));
}

/// Such as 4xEDR, after the last quote.
std::optional<Rate> rate_in_comment(std::string_view comment) {
  for (const std::string_view word : split_words(comment.substr(comment.rfind('"') + 1))) {
    const std::size_t speed = word.find('x') + 1;
    if (const auto rate = ib_rate(word.substr(0, speed), word.substr(speed))) return rate;
  }
  return std::nullopt;
}

IbPort parse_ib_port(std::string_view text, std::int64_t line) {
  IbPort port{.line = line, .number = take_port(text)};
  port.peer = to_lower(take_enclosed(text, '"', '"'));
  port.peer_port = take_port(text);
  port.rate = rate_in_comment(text);
  return port;
}

IbDevice parse_ib_device(std::string_view text, bool is_switch) {
  IbDevice device{.guid = to_lower(take_enclosed(text, '"', '"')), .is_switch = is_switch};
  if (std::ranges::count(text, '"') >= 2) device.description = trim(take_enclosed(text, '"', '"'));
  return device;
}

}  // namespace

std::optional<Rate> ib_rate(std::string_view width, std::string_view speed) {
  struct Generation {
    std::string_view name;
    double gigabits_per_lane;
  };
  static constexpr auto generations = std::to_array<Generation>({{"SDR", 2},
                                                                 {"DDR", 4},
                                                                 {"QDR", 8},
                                                                 {"FDR10", 10},
                                                                 {"FDR", 14.0625 * 64 / 66},
                                                                 {"EDR", 25},
                                                                 {"HDR", 50},
                                                                 {"NDR", 100},
                                                                 {"XDR", 200}});
  const auto lanes = to_integer(width.substr(0, width.find_first_of("xX")));
  for (const auto& [name, gigabits] : generations) {
    if (lanes > 0 && equal_ignoring_case(speed, name))
      return Rate(static_cast<double>(*lanes) * gigabits * 1e9 / 8);
  }
  return std::nullopt;
}

std::string own_name(const IbDevice& device) {
  const std::string& text = device.description;
  if (device.is_switch) {
    const std::size_t start = text.find(';') + 1;
    return start == 0 ? text : text.substr(start, text.find(':', start) - start);
  }
  const auto words = split_words(text);
  return words.empty() || words.size() > 2 || words[0].starts_with("localhost")
             ? ""
             : std::string(words[0]);
}

IbDevices parse_ib_records(const Source& source) {
  IbDevices devices;
  IbDevice* current = nullptr;
  std::int64_t line = 0;
  for (const std::string_view whole : split_lines(source.text)) {
    const std::string_view text = trim(whole);
    const std::string kind = to_lower(text.substr(0, text.find_first_of(" \t")));
    located(source.at(++line), [&] {
      if (kind == "switch" || kind == "ca" || kind == "hca" || kind == "rt") {
        const IbDevice device = parse_ib_device(text, kind == "switch");
        const auto [entry, is_new] = devices.emplace(device.guid, device);
        if (!is_new) throw InputError(fmt::format("{} is described twice", device.guid));
        current = &entry->second;
      } else if (text.starts_with('[')) {
        if (!current) throw InputError("this port belongs to no Switch or Ca");
        current->ports.push_back(parse_ib_port(text, line));
      }
    });
  }
  return devices;
}

}  // namespace tryst::importers
