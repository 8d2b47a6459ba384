#include "mapping/mapping.hpp"

#include <array>
#include <filesystem>

#include <fmt/format.h>

#include "mapping/mapping_file.hpp"
#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

void pass_on(const PlacementNotes& notes, const PlacementRequest& request) {
  if (!request.notes) return;
  for (const std::string& warning : notes.warnings) request.notes->warn(warning);
  request.notes->used_host_list |= notes.used_host_list;
  if (!notes.cores.empty()) request.notes->cores = notes.cores;
}

Placement read_mapping(PlacementRequest request, const Topology& topology) {
  const std::string& file = request.mapping;
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    constexpr auto names = std::to_array<std::string_view>({"block", "cyclic", "folded", "random"});
    throw InputError({"--map"}, fmt::format("\"{}\" is no file and no mapping's name; {}", file,
                                            suggest(file, names)));
  }
  if (request.allocation.empty()) request.allocation = "all";
  const Allocation allocation = allocation_for(request, topology);
  PlacementNotes notes;
  Placement placement = parse_mapping(read_text(file), file, request.ranks, allocation,
                                      request.ranks_per_node, topology, notes, request.cores);
  pass_on(notes, request);
  return placement;
}

}  // namespace

Allocation allocation_for(const PlacementRequest& request, const Topology& topology) {
  Allocation allocation =
      allocate({request.allocation.empty() ? "compact" : request.allocation, request.nodes_needed(),
                request.seed, request.taken, request.ranks_per_node},
               topology);
  pass_on(allocation.notes, request);
  return allocation;
}

Placement place_ranks(const PlacementRequest& request, const Topology& topology) {
  const std::string name = to_lower(request.mapping);
  if (name != "block" && name != "cyclic" && name != "folded" && name != "random")
    return read_mapping(request, topology);
  const Allocation allocation = allocation_for(request, topology);
  const Seating seating{allocation.nodes, request.ranks_per_node};
  if (name == "block") return block_placement(request.ranks, seating);
  if (name == "cyclic") return cyclic_placement(request.ranks, seating);
  if (name == "folded") return folded_placement(request.ranks, seating);
  return random_placement(request.ranks, seating, request.seed);
}

}  // namespace tryst
