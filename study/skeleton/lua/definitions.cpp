#include "study/skeleton/lua/definitions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text.hpp"
#include "study/skeleton/lua/body.hpp"
#include "study/skeleton/lua/calls.hpp"

namespace tryst::skeleton {
namespace {

/// Lua that defines some names. It uses only those that are defined before it.
struct Definition {
  std::vector<std::string> names;
  std::string text;
};

using Definitions = std::vector<Definition>;

/// `pattern` once for each axis, with {0} as its name.
std::string for_axes(const Grid& grid, std::string_view pattern,
                     std::string_view separator = ", ") {
  std::vector<std::string> parts;
  for (const char name : Expressions(grid).name(grid.all_axes())) {
    parts.push_back(fmt::format(fmt::runtime(pattern), name));
  }
  return fmt::format("{}", fmt::join(parts, separator));
}

std::vector<std::string> names_for_axes(const Grid& grid, std::string_view pattern) {
  const std::string all = for_axes(grid, pattern, " ");
  const std::vector<std::string_view> names = split_words(all);
  return {names.begin(), names.end()};
}

std::string extents_by(const GridRule& rule, const Grid& grid) {
  std::vector<std::string> extents;
  Rank fixed = 1;
  for (const GridRule::Axis& axis : rule.axes) {
    fixed *= std::max(axis.fixed, 1);
    extents.push_back(axis.fixed > 0 ? std::to_string(axis.fixed)
                                     : fmt::format("factors[{}]", axis.factor + 1));
  }
  return fmt::format(R"lua(
-- The grid of ranks, in which the last axis varies fastest.
local factors = dims_create({}, {})
local grid = param("grid", {{ {} }}, "shape")  -- such as {}
local {} = table.unpack(grid)
assert(#grid == {} and {} == nranks, "-p grid must have {} extents whose product is -n")
)lua",
                     fixed == 1 ? "nranks" : fmt::format("math.max(nranks // {}, 1)", fixed),
                     std::popcount(rule.growing_axes()), fmt::join(extents, ", "),
                     fmt::join(grid.extents, "x"), for_axes(grid, "n{0}"), grid.axes(),
                     for_axes(grid, "n{0}", " * "), grid.axes());
}

std::string neighbour_function(const Grid& grid) {
  if (grid.axes() == 1) {
    return fmt::format("local function neighbour(step) return {} end\n",
                       grid.periodic != 0 ? "(rank + step) % nranks" : "or_null(rank + step)");
  }
  const Expressions lua(grid);
  std::vector<std::string> places;
  std::string edges;
  std::string rank;
  for (int axis = 0; axis < grid.axes(); ++axis) {
    const std::string name = lua.name(1U << axis);
    const bool wraps = has_axis(grid.periodic, axis);
    places.push_back(fmt::format(fmt::runtime(wraps ? "({0} + d{0}) % n{0}" : "{0} + d{0}"), name));
    if (!wraps)
      edges += fmt::format("  if p{0} < 0 or p{0} >= n{0} then return PROC_NULL end\n", name);
    rank = axis == 0 ? fmt::format("p{}", name)
                     : fmt::format("{0} * n{1} + p{1}", bracketed(rank), name);
  }
  return fmt::format("local function neighbour({})\n  local {} = {}\n{}  return {}\nend\n",
                     for_axes(grid, "d{0}"), for_axes(grid, "p{0}"), fmt::join(places, ", "), edges,
                     rank);
}

void add_slices(Definitions& all, const Grid& grid) {
  const Expressions lua(grid);
  for (Axes axes = 1; axes < grid.all_axes(); ++axes) {
    const std::string along = "along_" + lua.name(axes);
    all.push_back({{along},
                   fmt::format("local function {}(i) return i < {} and rank + (i - {}) * {} or "
                               "PROC_NULL end\n",
                               along, lua.size(axes), lua.index(axes), lua.stride(axes))});
    std::string color;
    for (const char other : lua.name(grid.all_axes() & ~axes)) {
      color = color.empty() ? std::string(1, other)
                            : fmt::format("{0} * n{1} + {1}", bracketed(color), other);
    }
    const std::string comm = communicator_of(axes, grid);
    all.push_back({{comm}, fmt::format("local {} = comm_split(COMM_WORLD, {})\n", comm, color)});
  }
}

void add_grid(Definitions& all, const Model& model) {
  const Grid& grid = model.grids.back();
  const Expressions lua(grid);
  all.push_back({{"or_null"},
                 "local function or_null(peer) return peer >= 0 and peer < nranks and peer or "
                 "PROC_NULL end\n"});
  if (grid.axes() > 1) {
    all.push_back({names_for_axes(grid, "n{0}"), extents_by(model.grid_rule, grid)});
    std::vector<std::string> places;
    for (int axis = 0; axis < grid.axes(); ++axis) {
      std::string& place = places.emplace_back("rank");
      if (axis + 1 < grid.axes()) place += " // " + bracketed(lua.stride(1U << axis));
      if (axis > 0) place += " % " + lua.size(1U << axis);
    }
    all.push_back({names_for_axes(grid, "{0}"),
                   fmt::format("local {} = {}\n", for_axes(grid, "{0}"), fmt::join(places, ", "))});
  }
  all.push_back({{"neighbour"}, neighbour_function(grid)});
  for (int axis = 0; axis < grid.axes(); ++axis) {
    std::vector<Rank> up(grid.axes());
    std::vector<Rank> down(grid.axes());
    up[axis] = 1;
    down[axis] = -1;
    const std::vector names{lua.neighbour(axis, false), lua.neighbour(axis, true)};
    all.push_back(
        {names, fmt::format("local {} = neighbour({}), neighbour({})\n", fmt::join(names, ", "),
                            fmt::join(down, ", "), fmt::join(up, ", "))});
  }
  all.push_back({{"transposed"},
                 "assert(nx == ny, \"the program transposes its grid, which must be square\")\n"
                 "local transposed = y * nx + x\n"});
  add_slices(all, grid);
  all.push_back({{"node"},
                 fmt::format("local node = comm_split(COMM_WORLD, rank // "
                             "param(\"ranks_per_node\", {}, \"positive\"))\n",
                             model.ranks_per_node)});
}

/// A size that no message exceeds: for each kind of law, one with the largest coefficients.
std::string room_of(const Model& model) {
  std::map<Term, Law> bounds{{Term(), {.constant = 1}}};
  for (std::size_t i = 0; i < model.outline.size(); ++i) {
    const Law& law = model.laws[i].bytes;
    if (model.shapes[model.outline[i].token.shape].kind == Shape::Kind::collective) continue;
    Law& bound = bounds[law.factor > 0 ? law.term : Term()];
    bound = {std::max(bound.constant, law.constant), std::max(bound.factor, law.factor),
             law.factor > 0 ? law.term : Term(), std::max(bound.margin, law.margin)};
  }
  const Expressions lua(model.grids.back());
  std::vector<std::string> sizes;
  for (const auto& [term, law] : bounds) {
    if (bounds.size() == 1 || !law.is_constant() || law.constant > 1)
      sizes.push_back(lua.whole(law));
  }
  Listing listing;
  listing.add("-- Every receive has room for the largest message.");
  if (sizes.size() == 1) {
    listing.add("local room = " + sizes.front());
  } else {
    listing.add_list("local room = math.max(", sizes, ")");
  }
  return '\n' + listing.text();
}

std::string work_function(const Model& model, bool has_spread) {
  constexpr std::size_t intervals = 7;
  constexpr double least_imbalance = 0.01;
  std::vector<double> loads = model.loads;
  std::ranges::sort(loads);
  std::string text =
      "\nlocal scale = 1e-6 * param(\"compute_scale\", 1)  -- multiplies all compute\n";
  if (loads.back() - loads.front() > least_imbalance) {
    std::vector<double> quantiles;
    for (std::size_t i = 0; i <= intervals; ++i) {
      quantiles.push_back(loads[i * (loads.size() - 1) / intervals]);
    }
    text += fmt::format(
        "-- A rank keeps one of these loads, which run from the lightest traced to the heaviest.\n"
        "local loads = {{ {:.3f} }}\n"
        "scale = scale * loads[math.random(#loads)]\n",
        fmt::join(quantiles, ", "));
  }
  if (!has_spread) {
    return text +
           "local function work(microseconds) compute(math.max(microseconds, 0) * scale) end\n";
  }
  return text +
         R"lua(-- The spread is the standard deviation from call to call, as a share of the mean.
local function work(microseconds, spread)
  local sigma = math.sqrt(math.log(1 + (spread or 0) ^ 2))
  local bell = 2 * (math.random() + math.random() + math.random()) - 3
  compute(math.max(microseconds, 0) * scale * math.exp(sigma * bell - sigma ^ 2 / 2))
end
)lua";
}

std::string request_functions(const Outline& outline) {
  const int longest_lag =
      std::ranges::max(outline, {}, [](const Statement& call) { return call.token.lag; }).token.lag;
  if (longest_lag == 0) {
    return R"lua(local pending = {}
local function post(request) pending[#pending + 1] = request end
local function finish()
  waitall(pending)
  for i = #pending, 1, -1 do pending[i] = nil end
end
)lua";
  }
  return fmt::format(R"lua(-- A request may stay under way through some calls of finish.
local pending = {{}}
for i = 1, {} do pending[i] = {{}} end
local function post(request, through) table.insert(pending[1 + (through or 0)], request) end
local function finish()
  waitall(table.remove(pending, 1))
  table.insert(pending, {{}})
end
)lua",
                     longest_lag + 1);
}

void add_steps(Definitions& all, const Model& model) {
  const auto loop =
      std::ranges::find(model.outline, Statement::Type::begin_steps, &Statement::type);
  if (loop == model.outline.end()) return;
  const Law& steps = model.laws[loop - model.outline.begin()].passes;
  all.insert(steps.is_constant() ? all.begin() : all.end(),
             {{"steps"},
              fmt::format("local steps = param(\"steps\", {}, \"count\")  -- of the main loop\n",
                          Expressions(model.grids.back()).whole(steps))});
  all.push_back({{"among"}, R"lua(
-- Steps that follow no rule. They come again after each period.
local function among(period, list)
  local set = {}
  for _, step in ipairs(list) do set[step % period] = true end
  return function(step) return set[step % period] end
end
)lua"});
  Listing listing;
  listing.open("local listed = {");
  for (const When& when : listed_steps(model.outline)) {
    std::vector<std::string> items;
    items.reserve(when.steps.size());
    for (const std::int64_t step : when.steps) items.push_back(std::to_string(step));
    listing.add_list(fmt::format("among({}, {{ ", when.period), items, " }),");
  }
  listing.close("}");
  all.push_back({{"listed"}, listing.text()});
}

Definitions all_definitions(const Model& model) {
  Definitions all{
      {{"round"}, "local function round(value) return math.max(math.floor(value + 0.5), 0) end\n"}};
  add_grid(all, model);
  add_steps(all, model);
  const bool has_spread = std::ranges::any_of(
      model.laws, [](const Laws& laws) { return laws.spread >= CallWriter::least_spread; });
  all.insert(all.end(),
             {{{"work"}, work_function(model, has_spread)},
              {{"room"}, room_of(model)},
              {{"post", "finish"}, request_functions(model.outline)},
              {{"swap"}, R"lua(local function swap(destination, size, source)
  post(irecv(source, room))
  send(destination, size)
  finish()
end
)lua"},
              {{"lasting"}, "local lasting = {}  -- requests that stay under way until the end\n"},
              {{"block", "exchange_blocks"}, R"lua(-- An alltoallv in which most blocks are empty.
local sent, received = {}, {}
local function block(destination, size, source)
  if destination ~= PROC_NULL then sent[destination] = (sent[destination] or 0) + size end
  if source ~= PROC_NULL then received[source] = (received[source] or 0) + size end
end
local function exchange_blocks()
  for peer = 0, nranks - 1 do sent[peer], received[peer] = sent[peer] or 0, received[peer] or 0 end
  alltoallv(sent, received)
  sent, received = {}, {}
end
)lua"},
              {{"windows"}, "local windows = {}\n"},
              {{"from_each"}, R"lua(local function from_each(size, comm)
  local sizes = {}
  for i = 1, comm_size(comm) do sizes[i] = size end
  return sizes
end
)lua"},
              {{"doubling"}, R"lua(local function doubling(ranks)
  local powers = {}
  while 1 << #powers < ranks do table.insert(powers, 1 << #powers) end
  return powers
end
)lua"},
              {{"halving"}, R"lua(local function halving(ranks)
  local powers = {}
  while 1 << #powers < ranks do table.insert(powers, 1, 1 << #powers) end
  return powers
end
)lua"}});
  return all;
}

void add_names_in(std::string_view code, std::set<std::string, std::less<>>& names) {
  for (const std::string_view line : split_lines(code)) {
    for (const std::string_view name :
         split_words(line.substr(0, line.find("--")), " ()[]{},.#+-*/%^~=<>")) {
      names.emplace(name);
    }
  }
}

}  // namespace

std::string definitions_for(const Model& model, const std::string& code) {
  std::set<std::string, std::less<>> used;
  add_names_in(code, used);
  const auto is_used = [&](const std::string& name) { return used.contains(name); };
  std::string text;
  const Definitions all = all_definitions(model);
  for (const Definition& definition : all | std::views::reverse) {
    if (std::ranges::none_of(definition.names, is_used)) continue;
    add_names_in(definition.text, used);
    text.insert(0, definition.text);
  }
  return text;
}

}  // namespace tryst::skeleton
