#include "mapping/node_finder.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/formats/host_list.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

bool is_decimal_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The short name without leading zeros.
std::string plain_host_name(std::string_view name) {
  std::string plain;
  bool has_leading_zero = false;
  for (const char letter : short_host_name(name)) {
    if (has_leading_zero && is_decimal_digit(letter)) plain.pop_back();
    has_leading_zero = letter == '0' && (plain.empty() || !is_decimal_digit(plain.back()));
    plain += letter;
  }
  return plain;
}

std::string host_pattern(std::string_view name) {
  std::string pattern = short_host_name(name);
  std::ranges::replace_if(pattern, is_decimal_digit, '#');
  return pattern;
}

}  // namespace

void PlacementNotes::warn(std::string warning) {
  if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
}

bool has_host_names(const Topology& topology) { return topology.node_name(0) != "node 0"; }

bool is_host_name(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
  });
}

std::string short_host_name(std::string_view name) {
  const bool is_address = name.find_first_not_of("0123456789.") == std::string_view::npos;
  return to_lower(is_address ? name : name.substr(0, name.find('.')));
}

NodeId NodeFinder::find(std::string_view name) {
  if (const auto number = to_integer(name)) return numbered(*number, name);
  const auto node = look_up(name);
  // A name of the machine's own form that it does not list is outside it, and so is no guess.
  if (!node &&
      (has_host_names(*topology_) || has_looked_up_ || patterns_.contains(host_pattern(name)))) {
    refuse(name);
  }
  if (!node) return claim(guess(name), name);
  if (!first_guess_.empty()) refuse(first_guess_);
  has_looked_up_ = true;
  notes_->used_host_list = !has_host_names(*topology_);
  return claim(numbered(*node, name), name);
}

NodeId NodeFinder::claim(NodeId node, std::string_view name) {
  const auto domain_of = [](std::string_view host) {
    return to_lower(host.substr(short_host_name(host).size())) + '.';
  };
  std::string& fullest = fullest_names_[node];
  const std::string domain = domain_of(name);
  if (domain.starts_with(domain_of(fullest))) {
    fullest = name;
  } else if (!domain_of(fullest).starts_with(domain)) {
    throw InputError(fmt::format(
        "{} and {} differ only in their domains, and would both be node {}; give node numbers, "
        "or the full names in topology.hosts",
        fullest, name, node));
  }
  return node;
}

bool NodeFinder::knows(std::string_view name) {
  index_hosts();
  return by_name_.contains(std::string(name));
}

void NodeFinder::index_hosts() {
  if (!by_name_.empty()) return;
  const Layout& layout = topology_->fabric().layout();
  const std::vector<std::string> hosts =
      has_host_names(*topology_)
          ? layout.hosts
          : located({"topology.host_list"}, [&] { return expand_host_list(layout.host_list); });
  for (NodeId node = 0; node < std::ssize(hosts); ++node) {
    if (!by_name_.emplace(hosts[node], node).second) {
      throw InputError(fmt::format("the machine has two hosts named {}", hosts[node]));
    }
    const auto [entry, is_new] = by_plain_name_.emplace(plain_host_name(hosts[node]), node);
    if (!is_new) entry->second.reset();
    patterns_.insert(host_pattern(hosts[node]));
  }
}

std::optional<NodeId> NodeFinder::look_up(std::string_view name) {
  if (knows(name)) return by_name_.at(std::string(name));
  const auto found = by_plain_name_.find(plain_host_name(name));
  if (found == by_plain_name_.end()) return std::nullopt;
  if (!found->second) {
    throw InputError(fmt::format(
        "\"{}\" could be several of the machine's hosts; spell it as the machine file does", name));
  }
  return found->second;
}

NodeId NodeFinder::guess(std::string_view name) {
  const std::string host = short_host_name(name);
  const std::string stem = host.substr(0, host.find_last_not_of("0123456789") + 1);
  const auto number = to_integer(host.substr(stem.size()));
  if (!number || stem.empty() || std::isalpha(static_cast<unsigned char>(stem[0])) == 0) {
    throw InputError(fmt::format("\"{}\" is not a node's number or name", name));
  }
  if (!stem_.empty() && stem != stem_) {
    throw InputError(fmt::format(
        "the machine file does not name these hosts, so it cannot tell where both {}N and {}N "
        "are; give node numbers, set topology.host_list, or import the fabric",
        stem_, stem));
  }
  if (*number >= topology_->node_count() && !by_name_.empty()) refuse(name);
  const NodeId node = numbered(*number, name);
  if (!stem_.empty()) return node;
  stem_ = stem;
  first_guess_ = name;
  notes_->warn(fmt::format(
      "The machine has no host {}, so it was taken to be node {}, and the others likewise. That "
      "is a guess: give node numbers, set topology.host_list, or import the fabric.",
      name, node));
  return node;
}

NodeId NodeFinder::numbered(std::int64_t number, std::string_view name) const {
  const NodeId count = topology_->node_count();
  if (number >= 0 && number < count) return static_cast<NodeId>(number);
  throw InputError(
      fmt::format("the machine has no node {}: its nodes are 0 to {}", name, count - 1));
}

void NodeFinder::refuse(std::string_view name) const {
  constexpr std::size_t longest_shown = 100;
  const Layout& layout = topology_->fabric().layout();
  std::string hosts =
      has_host_names(*topology_) ? format_host_list(layout.hosts) : layout.host_list;
  if (hosts.size() > longest_shown) hosts = hosts.substr(0, longest_shown) + "...";
  throw InputError(fmt::format("the machine has no host \"{}\"; its hosts are {}", name, hosts));
}

}  // namespace tryst
