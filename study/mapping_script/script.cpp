#include "study/mapping_script/script.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "study/mapping_script/box_library.hpp"
#include "workload/lua/sandbox.hpp"
#include "workload/lua/state/values.hpp"

namespace tryst {
namespace {

/// Cell i of the box is seat i. Numbers past the last rank leave their seats empty.
Placement placement_in(const Box& box, Rank ranks, Seating seating) {
  if (box.size() > seating.size()) {
    throw InputError(fmt::format("the box has {}, but the job's nodes have room for {}",
                                 counted(box.size(), "cell"), counted(seating.size(), "rank")));
  }
  const std::vector<Rank> cells = box.contents();
  Placement placement(ranks);
  std::vector<bool> placed(ranks);
  for (std::int64_t seat = 0; seat < std::ssize(cells); ++seat) {
    const Rank rank = cells[seat];
    if (rank >= ranks) continue;
    if (placed[rank]) throw InputError(fmt::format("the box holds rank {} twice", rank));
    placed[rank] = true;
    placement[rank] = seating[seat];
  }
  if (const auto missing = std::ranges::find(placed, false); missing != placed.end()) {
    throw InputError(fmt::format("the box skips rank {} of {}", missing - placed.begin(), ranks));
  }
  return placement;
}

}  // namespace

bool is_mapping_script(const std::string& mapping) { return to_lower(mapping).ends_with(".lua"); }

Placement place_by_script(const PlacementRequest& request, const Topology& topology,
                          const Limits& limits) {
  const Allocation allocation = allocation_for(request, topology);
  Box::Numbers shape = shape_of(allocation.nodes, topology);
  if (request.ranks_per_node > 1) shape.push_back(request.ranks_per_node);

  lua::BoxLibrary boxes;
  Placement placement;
  const auto define = [&](lua::ScriptInterpreter& interpreter) {
    lua::set_integer(interpreter.state(), "nranks", request.ranks);
    lua::set_integer(interpreter.state(), "ppn", request.ranks_per_node);
    boxes.define(interpreter);
    interpreter.define("autobox", [&](lua::Call& call) { return boxes.push_new(call, shape); });
    interpreter.define("place", [&](lua::Call& call) {
      placement = placement_in(*boxes.box_in(call, call.take_last("its argument")), request.ranks,
                               {allocation.nodes, request.ranks_per_node});
      return 0;
    });
  };
  lua::run_script({request.mapping, read_text(request.mapping)}, request.seed, limits, define);
  if (placement.empty()) throw InputError({request.mapping}, "the script must call place(box)");
  return placement;
}

}  // namespace tryst
