#include "sim/formats/host_list.hpp"

#include <cstdint>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

using HostNames = std::vector<std::string>;

/// Without this, a short list could fill the memory with long names.
void check_host_length(std::size_t length) {
  constexpr std::size_t most = 255;
  if (length > most)
    throw InputError(fmt::format("a host's name may have at most {} letters", most));
}

/// "08-10,20" gives 08, 09, 10 and 20.
HostNames expand_ranges(std::string_view ranges) {
  HostNames numbers;
  for (const std::string_view range : split_words(ranges, ", ")) {
    const std::string_view low = range.substr(0, range.find('-'));
    const auto first = to_integer(low);
    const auto last = low == range ? first : to_integer(range.substr(low.size() + 1));
    if (!first || !last || *last < *first) {
      throw InputError(fmt::format("\"{}\" is not a number or a rising range such as 0-7", range));
    }
    check_host_length(low.size());
    check_host_count(numbers.size() + static_cast<std::uint64_t>(*last - *first) + 1);
    for (std::int64_t i = 0; i <= *last - *first; ++i) {
      numbers.push_back(fmt::format("{:0{}}", *first + i, low.size()));
    }
  }
  if (numbers.empty()) throw InputError("a host list has empty brackets");
  return numbers;
}

HostNames append_each(const HostNames& stems, const HostNames& endings) {
  check_host_count(stems.size() * endings.size());
  check_host_length(stems.back().size() + endings.back().size());
  HostNames names;
  for (const std::string& stem : stems) {
    for (const std::string& ending : endings) names.push_back(stem + ending);
  }
  return names;
}

/// Expands the first entry of `list`, and removes it.
HostNames take_host_entry(std::string_view& list) {
  HostNames names{""};
  while (true) {
    const std::string_view fixed = list.substr(0, list.find_first_of("[], \t\r\n"));
    check_host_length(names.back().size() + fixed.size());
    for (std::string& name : names) name += fixed;
    list.remove_prefix(fixed.size());
    if (!list.starts_with('[') && !list.starts_with(']')) return names;
    const std::size_t close = list.find(']');
    if (close == 0 || close == std::string_view::npos) {
      throw InputError(fmt::format("the bracket after \"{}\" has no partner", names.front()));
    }
    names = append_each(names, expand_ranges(list.substr(1, close - 1)));
    list.remove_prefix(close + 1);
  }
}

}  // namespace

void check_host_count(std::uint64_t count) {
  constexpr std::int64_t most = std::int64_t{1} << 22;
  if (count > most) throw InputError("a host list may name at most " + counted(most, "host"));
}

std::vector<std::string> expand_host_list(std::string_view list) {
  HostNames hosts;
  while (!list.empty()) {
    for (std::string& name : take_host_entry(list)) {
      if (!name.empty()) hosts.push_back(std::move(name));
    }
    check_host_count(hosts.size());
    if (!list.empty()) list.remove_prefix(1);
  }
  return hosts;
}

std::string format_host_list(std::span<const std::string> hosts) {
  const auto digits_of = [](std::string_view name) {
    return name.substr(name.find_last_not_of("0123456789") + 1);
  };
  const auto follows = [&](const std::string& before, const std::string& name) {
    const std::string_view digits = digits_of(before);
    const auto number = digits.size() < 18 ? to_integer(digits) : std::nullopt;
    return number &&
           name == fmt::format("{}{:0{}}", before.substr(0, before.size() - digits.size()),
                               *number + 1, digits.size());
  };
  std::string list;
  for (std::size_t first = 0, last = 0; first < hosts.size(); first = ++last) {
    while (last + 1 < hosts.size() && follows(hosts[last], hosts[last + 1])) ++last;
    const std::string& name = hosts[first];
    const std::string_view low = digits_of(name);
    if (first > 0) list += ',';
    list += first == last ? name
                          : fmt::format("{}[{}-{}]", name.substr(0, name.size() - low.size()), low,
                                        digits_of(hosts[last]));
  }
  return list;
}

}  // namespace tryst
