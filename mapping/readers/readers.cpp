#include "mapping/readers/readers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "mapping/launch_line.hpp"
#include "mapping/mapping_file.hpp"
#include "sim/formats/core_list.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

void check_mapping_format(std::string_view line) {
  const std::string_view format = trim(line.substr(mapping_banner.size()));
  if (to_integer(format) == mapping_format) return;
  throw InputError(
      fmt::format("this is a mapping of format {}, and this Tryst reads only format {}", format,
                  mapping_format));
}

}  // namespace

const std::vector<NodeId>& mapping_readers::Source::launched_nodes() {
  if (!launch_order.empty()) return launch_order;
  Allocation job{allocation.nodes, allocation.hosts};
  // A job that is free to take the whole machine starts with its first nodes.
  if (std::ssize(job.nodes) == topology.node_count() && job.hosts.empty())
    job.nodes.resize(
        std::min<std::size_t>(job.nodes.size(), (book.ranks() - 1) / ranks_per_node + 1));
  launch_order = in_launch_order(job, topology).nodes;
  launch_order.insert(launch_order.end(), allocation.nodes.begin() + std::ssize(job.nodes),
                      allocation.nodes.end());
  return launch_order;
}

std::vector<std::string_view> mapping_readers::cells_of(std::string_view line) {
  return split_words(line, " \t,;()\"");
}

Placement parse_mapping(std::string_view text, const std::string& file, std::int32_t ranks,
                        const Allocation& allocation, std::int32_t ranks_per_node,
                        const Topology& topology, PlacementNotes& notes, NodeCores cores) {
  mapping_readers::Source source{.file = file,
                                 .allocation = allocation,
                                 .ranks_per_node = ranks_per_node,
                                 .cores = cores,
                                 .topology = topology,
                                 .notes = notes,
                                 .finder = {topology, notes},
                                 .book = {ranks, {allocation.nodes, ranks_per_node}, topology}};
  bool is_own = false;
  std::int64_t number = 0;
  for (const std::string_view whole : split_lines(text)) {
    ++number;
    if (trim(whole).starts_with(mapping_banner)) {
      located({file, number}, [&] { check_mapping_format(trim(whole)); });
      is_own = true;
    }
    if (trim(whole).starts_with(binding_mark)) {
      notes.cores = parse_core_list(trim(whole).substr(binding_mark.size()), {file, number});
      source.book.allow_slots(static_cast<std::int32_t>(notes.cores.size()));
    }
    const std::string_view line = trim(whole.substr(0, whole.find('#')));
    if (!mapping_readers::cells_of(line).empty()) source.lines.push_back({number, line});
  }
  if (is_own || source.lines.empty()) return read_node_lines(source);
  if (is_rankfile(source)) return read_rankfile(source);
  if (is_rank_order(source)) return read_rank_order(source);
  return is_rank_table(source) ? read_rank_table(source) : read_node_lines(source);
}

}  // namespace tryst
