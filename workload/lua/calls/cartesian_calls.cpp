#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/factors.hpp"
#include "workload/lua/calls/library.hpp"
#include "workload/lua/state/values.hpp"

namespace tryst::lua {
namespace {

constexpr int most_dimensions = 32;
constexpr int lowest_offset = std::numeric_limits<int>::min();

/// Reads extents from `lowest` up whose product, zeros aside, is at most `ranks`.
std::vector<Rank> read_extents(const Argument& list, Rank lowest, Rank ranks, Rank& product) {
  if (list.length() > most_dimensions) list.reject("at most 32 in number");
  std::vector<Rank> extents;
  product = 1;
  list.for_each("each extent", [&](const Argument& entry) {
    const Rank extent = extents.emplace_back(entry.integer(lowest));
    if (extent > ranks / product) {
      throw InputError(fmt::format("the grid needs more than {}", counted(ranks, "rank")));
    }
    product *= std::max(extent, 1);
  });
  return extents;
}

/// `dims_create`, which remembers its answers, since every rank asks the same.
class DimsCreate {
 public:
  int operator()(Call& call) {
    const Rank ranks = call.take("the number of ranks").integer(1);
    const Argument shape = call.take_last("the dimensions");
    if (!shape.is_table()) {
      push_integers(call.state(), factors(ranks, shape.integer(1, most_dimensions)));
      return 1;
    }
    Rank fixed = 1;
    std::vector<Rank> extents = read_extents(shape, 0, ranks, fixed);
    const auto open = static_cast<int>(std::ranges::count(extents, 0));
    if (ranks % fixed != 0 || (open == 0 && fixed != ranks)) {
      throw InputError(
          fmt::format("a grid with these extents cannot have {}", counted(ranks, "rank")));
    }
    auto factor = factors(ranks / fixed, open).begin();
    for (Rank& extent : extents) {
      if (extent == 0) extent = *factor++;
    }
    push_integers(call.state(), extents);
    return 1;
  }

 private:
  const std::vector<Rank>& factors(Rank product, int count) {
    const auto [entry, is_new] = known_.try_emplace({product, count});
    if (is_new) entry->second = balanced_factors(product, count);
    return entry->second;
  }

  std::map<std::pair<Rank, int>, std::vector<Rank>> known_;
};

const Comm& take_grid(Call& call) {
  const Comm& comm = call.comm(call.take("its first argument"));
  if (comm.topology == Comm::Topology::cartesian) return comm;
  throw InputError("it needs a communicator from cart_create or cart_sub");
}

/// Calls `visit` with each axis and the list's entry for it.
void for_each_axis(const Argument& list, auto& axes, auto&& visit) {
  if (list.length() != axes.size()) {
    throw InputError(fmt::format("{} must have one entry for each of {}", list.name(),
                                 counted(std::ssize(axes), "dimension")));
  }
  auto axis = axes.begin();
  list.for_each("each entry", [&](const Argument& entry) { visit(*axis++, entry); });
}

/// The last dimension varies fastest.
std::vector<Rank> coordinates_in(const Comm& grid, Rank rank) {
  std::vector<Rank> coordinates(grid.axes.size());
  for (std::size_t d = coordinates.size(); d-- > 0; rank /= grid.axes[d].extent) {
    coordinates[d] = rank % grid.axes[d].extent;
  }
  return coordinates;
}

/// `no_peer` past the edge of the grid.
Rank rank_in(const Comm& grid, const auto& coordinates) {
  std::int64_t rank = 0;
  for (std::size_t d = 0; d < grid.axes.size(); ++d) {
    const std::int64_t extent = grid.axes[d].extent;
    const std::int64_t wrapped = (coordinates[d] % extent + extent) % extent;
    if (wrapped != coordinates[d] && !grid.axes[d].is_periodic) return no_peer;
    rank = rank * extent + wrapped;
  }
  return static_cast<Rank>(rank);
}

int cart_create_call(Call& call) {
  const Comm& parent = call.take_comm();
  Comm grid{.topology = Comm::Topology::cartesian};
  Rank ranks = 1;
  for (const Rank extent : read_extents(call.take("the extents"), 1, parent.size, ranks)) {
    grid.axes.push_back({extent});
  }
  const auto set_periodic = [](Axis& axis, const Argument& flag) {
    axis.is_periodic = flag.is_given() && flag.boolean();
  };
  if (const Argument periodic = call.take_last("periodic"); periodic.is_table()) {
    for_each_axis(periodic, grid.axes, set_periodic);
  } else {
    for (Axis& axis : grid.axes) set_periodic(axis, periodic);
  }
  return create_communicator(call, parent, {parent.rank < ranks ? 0 : -1}, Keys::known,
                             std::move(grid));
}

int cart_sub_call(Call& call) {
  const Comm& grid = take_grid(call);
  std::vector<Rank> corner = coordinates_in(grid, grid.rank);
  Comm part{.topology = Comm::Topology::cartesian};
  auto coordinate = corner.begin();
  for_each_axis(call.take_last("the dimensions kept"), grid.axes,
                [&](const Axis& axis, const Argument& is_kept) {
                  if (is_kept.boolean()) {
                    part.axes.push_back(axis);
                    *coordinate = 0;
                  }
                  ++coordinate;
                });
  // Open MPI and MPICH both make this call a split.
  return create_communicator(call, grid, {rank_in(grid, corner)}, Keys::gathered, std::move(part));
}

int cart_coords_call(Call& call) {
  const Comm& grid = take_grid(call);
  const Argument rank = call.take_last("rank");
  push_integers(call.state(),
                coordinates_in(grid, rank.is_given() ? Call::member(rank, grid) : grid.rank));
  return 1;
}

int cart_rank_call(Call& call) {
  const Comm& grid = take_grid(call);
  std::vector<Rank> coordinates;
  for_each_axis(call.take_last("the coordinates"), grid.axes,
                [&](const Axis& /*axis*/, const Argument& entry) {
                  coordinates.push_back(entry.integer(lowest_offset));
                });
  call.push_peer(rank_in(grid, coordinates));
  return 1;
}

int cart_shift_call(Call& call) {
  const Comm& grid = take_grid(call);
  const int dimension = call.take("the dimension").integer(1, std::ssize(grid.axes)) - 1;
  const Argument steps = call.take_last("the displacement");
  const std::int64_t displacement = steps.is_given() ? steps.integer(lowest_offset) : 1;
  const std::vector<Rank> here = coordinates_in(grid, grid.rank);
  for (const std::int64_t offset : {-displacement, displacement}) {
    std::vector<std::int64_t> there(here.begin(), here.end());
    there[dimension] += offset;
    call.push_peer(rank_in(grid, there));
  }
  return 2;
}

/// (extents, dimension, displacement [, periodic])
int grid_peer_call(Call& call) {
  Script& script = call.script();
  Rank ranks = 1;
  const std::vector<Rank> extents =
      read_extents(call.take("the extents"), 1, script.world.size, ranks);
  if (ranks != script.world.size) {
    throw InputError(fmt::format("the grid has {}, but the job has {}", counted(ranks, "rank"),
                                 with_commas(script.world.size)));
  }
  const int dimension = call.take("the dimension").integer(1, std::ssize(extents)) - 1;
  GridShift shift{.extent = extents[dimension],
                  .displacement = call.take("the displacement").integer(lowest_offset)};
  for (const Rank extent : extents | std::views::drop(dimension + 1)) shift.stride *= extent;
  const Argument periodic = call.take_last("periodic");
  shift.is_periodic = periodic.is_given() && periodic.boolean();
  if (shift.is_periodic) {
    shift.displacement %= shift.extent;
    if (shift.displacement < 0) shift.displacement += shift.extent;
  }

  const Rank code = call.interpreter().grid_peers.code_of(shift);
  const std::size_t index = std::ranges::find(script.grid_peers, code) - script.grid_peers.begin();
  if (index == script.grid_peers.size()) script.grid_peers.push_back(code);
  call.interpreter().add_steps(static_cast<std::int64_t>(index));
  Handle::make(Handle::Kind::grid_peer, index).push(call.state());
  return 1;
}

}  // namespace

void define_cartesian_calls(ScriptInterpreter& interpreter) {
  interpreter.define("dims_create", DimsCreate());
  interpreter.define("grid_peer", grid_peer_call);
  interpreter.define("cart_create", cart_create_call);
  interpreter.define("cart_sub", cart_sub_call);
  interpreter.define("cart_coords", cart_coords_call);
  interpreter.define("cart_rank", cart_rank_call);
  interpreter.define("cart_shift", cart_shift_call);
}

}  // namespace tryst::lua
