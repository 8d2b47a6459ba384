#include "study/mapping_script/script.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "tests/mapping/machines.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

Placement scripted(const std::string& text, const Topology& topology, PlacementRequest request,
                   const Limits& limits = {}) {
  const ScratchFolder folder;
  request.mapping = folder.write("s.lua", text);
  return place_by_script(request, topology, limits);
}

std::string braces_for_brackets(std::string_view python) {
  std::string text(python);
  std::ranges::replace(text, '[', '{');
  std::ranges::replace(text, ']', '}');
  return text;
}

/// Rubik's "div([2, 1]) then leaves.div([1, 4])" as Lua.
std::string rubik_steps(std::string_view box, std::string_view steps) {
  std::string script;
  while (steps != "-" && !steps.empty()) {
    const std::string_view step = steps.substr(0, steps.find(" then "));
    steps.remove_prefix(std::min(steps.size(), step.size() + 6));
    script += step.starts_with("leaves.")
                  ? fmt::format("for _, leaf in ipairs({}:leaves()) do leaf:{} end\n", box,
                                step.substr(7))
                  : fmt::format("{}:{}\n", box, step);
  }
  return script;
}

TEST(MappingScript, MatchesRubik) {
  const auto folder = shared_data("rubik-golden");
  if (!std::filesystem::exists(folder)) GTEST_SKIP();
  const std::string table = read_text(folder / "cases.tsv");
  const auto rows = split_lines(table);
  ASSERT_EQ(rows.size(), 1 + 18);
  for (const std::string_view row : std::span(rows).subspan(1)) {
    const auto cells = split_words(row, "\t");
    std::vector<std::int64_t> dims;
    for (const auto word : split_words(cells[3], "[], ")) dims.push_back(*to_integer(word));
    const auto torus = torus_of(dims);
    const std::string script = braces_for_brackets(fmt::format(
        "local app, net = box({}), autobox()\n{}{}net:map(app)\n{}place(net)", cells[1],
        rubik_steps("app", cells[2]), rubik_steps("net", cells[4]), rubik_steps("net", cells[5])));
    const PlacementRequest golden{torus->node_count(), 1, folder / fmt::format("{}.map", cells[0])};
    EXPECT_EQ(scripted(script, *torus, golden), place_ranks(golden, *torus)) << script;
  }
}

TEST(MappingScript, SlotsAreTheLastAxisOfTheJobsNodes) {
  // Each column of a 2x2 grid of ranks goes to one of the nodes 4 and 5.
  EXPECT_EQ(scripted("assert(nranks == 4 and ppn == 2)\n"
                     "assert(table.concat(autobox():shape(), 'x') == '1x2x2')\n"
                     "place(autobox():tile({1, 1, 2}):map(box({2, 2}):mod({1, 2})))",
                     *torus_of({4, 4}), {4, 2, "", "4-5"}),
            (Placement{{4, 0}, {5, 0}, {4, 1}, {5, 1}}));
}

TEST(MappingScript, ErrorsNameTheLine) {
  const auto error = [](const std::string& text, const Limits& limits = {}) {
    return error_of([&] { scripted(text, *torus_of({2, 2}), {4}, limits); });
  };
  EXPECT_THAT(error("\nautobox():tilt(0, 2)"),
              HasSubstr("s.lua:2: tilt: an axis must be from 0 to 1"));
  EXPECT_THAT(error("autobox().zorder()"), HasSubstr("s.lua:1: zorder: self must be a box"));
  EXPECT_THAT(error("place(box({3}))"), HasSubstr("s.lua:1: place: the box skips rank 3"));
  EXPECT_THAT(error("place(box({5}))"), HasSubstr("room for 4 ranks"));
  EXPECT_THAT(error("local b = box({4}):div({2}) b:children()[2]:map(box({2})) place(b)"),
              HasSubstr("rank 0 twice"));
  EXPECT_THAT(error("autobox()"), HasSubstr("must call place"));
  EXPECT_THAT(error("while true do pcall(box, {1000}) end", {.script_memory = 1_MiB}),
              HasSubstr("script_memory"));
}

}  // namespace
}  // namespace tryst
