#include "mapping/node_list.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/formats/host_list.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

std::int64_t process_count(std::string_view text) {
  const auto count = to_integer(text);
  if (count > 0) return *count;
  throw InputError(fmt::format("\"{}\" is not a number of processes", text));
}

/// Takes options such as "slots=4 max_slots=8" off the end of `line`, and returns the slots.
std::optional<std::int64_t> take_host_options(std::string_view& line) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return std::nullopt;
  const std::size_t gap = trim(line.substr(0, equals)).find_last_of(" \t:");
  if (gap == std::string_view::npos) return std::nullopt;
  const auto words = split_words(line.substr(gap + 1), " \t=");
  line = line.substr(0, gap);
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const std::string key = to_lower(words[i]);
    if (key == "slots" || key == "cpu" || key == "count") return process_count(words[i + 1]);
  }
  return std::nullopt;
}

/// Splits at commas and blanks, but not within brackets.
std::vector<std::string_view> host_entries(std::string_view line) {
  std::vector<std::string_view> entries;
  bool in_brackets = false;
  for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
    const char letter = end < line.size() ? line[end] : ' ';
    in_brackets = end < line.size() && (letter == '[' || (in_brackets && letter != ']'));
    if (in_brackets || std::string_view(", \t;\"").find(letter) == std::string_view::npos) continue;
    if (end > start) entries.push_back(line.substr(start, end - start));
    start = end + 1;
  }
  return entries;
}

/// An entry is [USER@]HOSTS, and then perhaps a count after a colon or a star.
void add_host_entry(std::string_view entry, std::optional<std::int64_t> processes,
                    std::vector<ListedHost>& hosts) {
  entry.remove_prefix(entry.find('@') + 1);
  if (const std::size_t mark = entry.find_first_of(":*"); mark != std::string_view::npos) {
    processes = process_count(entry.substr(mark + 1));
    entry = entry.substr(0, mark);
  }
  if (entry.empty()) throw InputError("a host's name is missing");
  for (std::string& name : expand_host_list(entry)) hosts.push_back({std::move(name), processes});
  check_host_count(hosts.size());
}

class NodeListReader {
 public:
  explicit NodeListReader(const Topology& topology) : finder_(topology, allocation_.notes) {}

  void read_line(std::string_view line) {
    for (const auto& [name, processes] : hosts_on_line(line, finder_)) {
      const NodeId node = finder_.find(name);
      const auto [entry, is_new] = listed_.emplace(node, ListedHost{name});
      ListedHost& host = entry->second;
      if (short_host_name(host.name) != short_host_name(name)) {
        throw InputError(fmt::format("{} and {} are both node {}", host.name, name, node));
      }
      if (processes)
        host.processes = host.processes.value_or(0) + std::min(*processes, most_processes);
      if (is_new) allocation_.nodes.push_back(node);
    }
  }

  Allocation finish(const std::string& file, std::int32_t ranks_per_node) {
    const auto is_number = [&](NodeId node) {
      return to_integer(listed_.at(node).name).has_value();
    };
    if (std::ranges::none_of(allocation_.nodes, is_number)) {
      for (const NodeId node : allocation_.nodes)
        allocation_.hosts.push_back(listed_.at(node).name);
    }
    for (const auto& [node, host] : listed_) {
      if (host.processes.value_or(ranks_per_node) == ranks_per_node) continue;
      allocation_.notes.warn(
          fmt::format("{}: {} has {}, but --ppn decides, and gives each node {}. As --map, the "
                      "file would decide.",
                      file, host.name, counted(host.processes.value_or(0), "slot"),
                      counted(ranks_per_node, "rank")));
      break;
    }
    return std::move(allocation_);
  }

 private:
  static constexpr std::int64_t most_processes = std::int64_t{1} << 31;

  Allocation allocation_;
  NodeFinder finder_;
  std::map<NodeId, ListedHost> listed_;
};

}  // namespace

std::vector<ListedHost> hosts_on_line(std::string_view line, NodeFinder& finder) {
  line = trim(line.substr(0, line.find('#')));
  const auto slots = take_host_options(line);
  std::vector<std::string_view> entries = host_entries(line);
  std::vector<ListedHost> hosts;
  if (line.find_first_not_of("0123456789-, \t") == std::string_view::npos) {
    for (const std::string_view range : entries)
      add_host_entry(fmt::format("[{}]", range), slots, hosts);
    return hosts;
  }
  const bool counts_follow_names = line.find(',') == std::string_view::npos;
  // Grid Engine adds a queue and a binding.
  if (entries.size() > 2 && to_integer(entries[1]) &&
      entries[2].find('@') != std::string_view::npos) {
    entries.resize(2);
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::string_view entry = entries[i];
    const bool is_counted = counts_follow_names && !to_integer(entry) && i + 1 < entries.size() &&
                            to_integer(entries[i + 1]);
    const auto processes = is_counted ? process_count(entries[++i]) : slots;
    if (finder.knows(entry)) {
      hosts.push_back({std::string(entry), processes});
    } else {
      add_host_entry(entry, processes, hosts);
    }
  }
  return hosts;
}

Allocation parse_node_list(std::string_view text, const std::string& file,
                           std::int32_t ranks_per_node, const Topology& topology) {
  NodeListReader reader(topology);
  const std::vector<std::string_view> lines = split_lines(text);
  for (std::int64_t line = 0; line < std::ssize(lines); ++line) {
    located({file, lines.size() > 1 ? line + 1 : 0}, [&] { reader.read_line(lines[line]); });
  }
  return reader.finish(file, ranks_per_node);
}

std::string format_node_list(std::span<const NodeId> nodes) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < nodes.size(); first = ++last) {
    while (last + 1 < nodes.size() && nodes[last + 1] == nodes[last] + 1) ++last;
    text += fmt::format("{}{}", first > 0 ? "," : "", nodes[first]);
    if (last > first) text += fmt::format("-{}", nodes[last]);
  }
  return text;
}

}  // namespace tryst
