#include "machine/binding.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/files/files.hpp"
#include "sim/formats/core_list.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::int64_t most_caches = 16'384;

/// The first core of part `part`, where `parts` share the cores as evenly as they can.
std::int64_t first_core(std::int64_t part, std::int64_t parts, std::int64_t cores) {
  return (part * cores + parts - 1) / parts;
}

std::vector<std::int32_t> dealt_round(std::int64_t parts, std::int64_t cores, std::int32_t slots) {
  std::vector<std::int32_t> numbers;
  for (std::int64_t turn = 0; std::ssize(numbers) < slots; ++turn) {
    const std::int64_t core = first_core(turn % parts, parts, cores) + turn / parts;
    if (core < first_core(turn % parts + 1, parts, cores))
      numbers.push_back(static_cast<std::int32_t>(core));
  }
  return numbers;
}

bool is_named(const std::string& binding) { return std::ranges::count(binding_names, binding) > 0; }

/// A value with a line's end is the list itself.
Location place_of_list(const Machine& machine) {
  const std::string& binding = machine.node.bind;
  return binding.find('\n') == std::string::npos ? Location{binding}
                                                 : machine.provenance_of("node.bind").where;
}

std::vector<std::int32_t> listed_cores(const Machine& machine) {
  const std::string& binding = machine.node.bind;
  const Location where = place_of_list(machine);
  std::vector<std::int32_t> numbers;
  if (binding.find('\n') == std::string::npos) {
    located(machine.provenance_of("node.bind").where, [&] { checked_binding(binding); });
    numbers = parse_core_list(read_text(binding), {binding, 1});
  } else {
    numbers = parse_core_list(binding, where);
  }
  if (numbers.empty()) throw InputError(where, "it lists no core");
  if (const std::int32_t last = std::ranges::max(numbers); last >= machine.node.cores) {
    throw InputError(where, fmt::format("it lists core {}, but a node has cores 0 to {}", last,
                                        machine.node.cores - 1));
  }
  return numbers;
}

Core core_of(const NodeConfig& node, std::int64_t cores, std::int32_t number) {
  const std::int64_t domains = std::int64_t{node.sockets} * node.numa_per_socket;
  const std::int64_t numa = number * domains / cores;
  const std::int64_t widest = first_core(1, domains, cores);
  const std::int64_t per_cache = std::min(node.cores_per_cache, widest);
  const std::int64_t cache = numa * ((widest + per_cache - 1) / per_cache) +
                             (number - first_core(numa, domains, cores)) / per_cache;
  if (cache >= most_caches)
    throw InputError(fmt::format("a node can have at most {} caches", with_commas(most_caches)));
  return {number, static_cast<std::int16_t>(cache), static_cast<std::int16_t>(numa),
          static_cast<std::int16_t>(numa / node.numa_per_socket)};
}

}  // namespace

std::vector<std::int32_t> binding_table(const Machine& machine, std::int32_t slots) {
  const NodeConfig& node = machine.node;
  if (!is_named(node.bind)) {
    std::vector<std::int32_t> numbers = listed_cores(machine);
    numbers.resize(std::min<std::size_t>(numbers.size(), slots));
    return numbers;
  }
  const std::int64_t cores = node.cores == unlimited_count ? slots : node.cores;
  const std::int64_t sockets = node.bind == "cores" ? 1 : node.sockets;
  return dealt_round(sockets * (node.bind == "numa" ? node.numa_per_socket : 1), cores,
                     static_cast<std::int32_t>(std::min<std::int64_t>(slots, cores)));
}

std::vector<Core> bound_cores(const Machine& machine, std::int32_t slots) {
  const NodeConfig& node = machine.node;
  const std::vector<std::int32_t> numbers = binding_table(machine, slots);
  if (std::ssize(numbers) < slots) {
    throw InputError(place_of_list(machine),
                     fmt::format("it lists {}, but a node has {}",
                                 counted(std::ssize(numbers), "core"), counted(slots, "rank")));
  }
  const std::int64_t cores =
      node.cores == unlimited_count ? std::ranges::max(numbers) + 1 : node.cores;
  std::vector<Core> bound(slots);
  located(machine.provenance_of("node.cores_per_cache").where, [&] {
    for (std::int32_t slot = 0; slot < slots; ++slot)
      bound[slot] = core_of(node, cores, numbers[slot]);
  });
  return bound;
}

bool has_chosen_binding(const Machine& machine) {
  return machine.node.bind != "cores" || machine.provenance.contains("node.bind");
}

bool has_levels(const NodeConfig& node) {
  return node.sockets * node.numa_per_socket > 1 || node.cores_per_cache < node.cores;
}

std::vector<std::int32_t> cores_to_launch_on(const Machine& machine, std::int32_t slots) {
  const bool matters = has_levels(machine.node) && slots == machine.node.cores;
  if (!matters && !has_chosen_binding(machine)) return {};
  std::vector<std::int32_t> numbers;
  for (const Core& core : bound_cores(machine, slots)) numbers.push_back(core.number);
  return numbers;
}

std::string binding_with(std::span<const std::int32_t> cores) {
  return are_first_cores(cores) ? "cores" : format_core_list(cores) + "\n";
}

std::string checked_binding(const std::string& text) {
  if (is_named(to_lower(text))) return to_lower(text);
  if (std::error_code ignored; std::filesystem::exists(text, ignored)) return text;
  throw InputError(
      fmt::format("\"{}\" is neither a binding nor a file; {}", text,
                  suggest(std::filesystem::path(text).filename().string(), binding_names)));
}

void forget_node(Machine& machine) {
  machine.node = {};
  machine.protocols.nic.numa.clear();
}

}  // namespace tryst
