#include "tests/workload/fake_executor.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

TEST(Parameters, DefaultsAreConverted) {
  expect_passes(
      R"(assert(param("a", "1MiB") == 1048576 and math.type(param("a", "1MiB")) == "integer")
    assert(param("b", "2ms") == 0.002 and param("c", 3) == 3 and param("d", "ring") == "ring")
    assert(param("e", false) == false and param("f") == nil and param("g", "8x4", "shape")[2] == 4))");
}

TEST(Parameters, GivenValuesAreReadAsTheDefaultIs) {
  expect_passes(R"(assert(param("size", "1MiB") == 4096 and param("bare", "1MiB") == 100)
    assert(param("time", "1s") == 5e-6 and param("size", 8) == 4096 and param("time", 0) == 5e-6)
    assert(param("many", 1, "count") == 1000000 and param("flag", true) == false)
    assert(param("bare", "name") == "100" and param("time") == 5e-6 and #param("dims", { 1 }) == 3))",
                {.parameters = {{"size", "4KiB"},
                                {"bare", "100"},
                                {"time", "5us"},
                                {"many", "1e6"},
                                {"flag", "No"},
                                {"dims", "4,4,2"}}});
}

TEST(Parameters, AreTheSameWhetherTheScriptRunsOnceOrForEachRank) {
  const std::string script = R"(local text, time = param("text", "a"), param("time", "1s")
    local dims, negative = param("dims", "2x2", "shape"), param("negative", 1) ^ 2
    assert(text == 'say "hi"\n\\ there' and time == 1e-7 and negative == 9 and dims[1] == 2)
    dims[1] = 0
    if false then dims = param("unread", 1) end
    barrier())";
  const FakeRun run{.parameters = {{"text", "say \"hi\"\n\\ there"},
                                   {"time", "100ns"},
                                   {"negative", "-3"},
                                   {"unread", "?"}}};
  for (const char* end : {"", " local _ = rank"}) {
    EXPECT_EQ(execute_text(script + end, run).operations[1].at(0).line, 6);
  }
  expect_passes("local function param() return 2 end assert(param('a', 1) == 2)");
}

TEST(Parameters, WrongValuesAreNamed) {
  const auto failure = [](const std::string& arguments, const char* value) {
    return failure_of("param('x', " + arguments + ")", {.parameters = {{"x", value}}});
  };
  EXPECT_THAT(failure("'1ms'", "5"),
              HasSubstr(R"(test.lua:1: rank 0: param: -p x: "5" needs a unit)"));
  EXPECT_THAT(failure("'1MiB'", "1ms"), HasSubstr("unknown unit ms"));
  EXPECT_THAT(failure("1", "many"), HasSubstr("is not a number"));
  EXPECT_THAT(failure("1, 'count'", "2.5"), HasSubstr("not a whole number from 0 up"));
  EXPECT_THAT(failure("1, 'positive'", "0"), HasSubstr("not a whole number from 1 up"));
  EXPECT_THAT(failure("'put', { 'put', 'isend' }", "isned"), HasSubstr(R"(did you mean "isend"?)"));
}

TEST(Parameters, AnUnknownNameIsRefusedBeforeTheRun) {
  const PatternSource source{"a.lua", "-- param('siez')\nif rank == 7 then param('size', 8) end"};
  EXPECT_EQ(error_of([&] { load_pattern(source, {{"siez", "1"}}); }),
            R"(a.lua: -p siez: the pattern has no such parameter; did you mean "size"?)");
  EXPECT_NO_THROW(execute(source, {.parameters = {{"size", "1"}}}));
}

TEST(Parameters, ComputedNamesAreCheckedAfterTheRun) {
  const std::string script = "param('size' .. rank, 8)";
  expect_passes(script, {.parameters = {{"size1", "1"}}});
  EXPECT_THAT(failure_of(script, {.parameters = {{"size2", "1"}}}), HasSubstr("-p size2"));
}

TEST(Parameters, AreListedWithDefaultsAndHelp) {
  const auto found =
      declared_parameters({"a.lua", R"lua(local a = param("size", "1MiB") -- of a face
    local b = param('n', math.max(1, 2), "count") --[[ param("no") ]]
    print("param('no')", [=[ param("no") ]] ]=], param("size"), param("k", nil))
    -- not help)lua"});
  ASSERT_EQ(found.size(), 5);
  EXPECT_EQ(std::tie(found[3].name, found[4].name), std::tuple("buffer", "library"));
  EXPECT_EQ(std::tie(found[0].name, found[0].default_value, found[0].help),
            std::tuple("size", "1MiB", "of a face"));
  EXPECT_EQ(found[1].default_value, "math.max(1, 2)");
  EXPECT_EQ(std::tie(found[2].name, found[2].default_value, found[2].help),
            std::tuple("k", "", ""));
}

TEST(Parameters, AMatrixComesFromAFileThatTheUserNames) {
  const ScratchFolder folder;
  const std::string file = folder.write(
      "a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 3 3\n1 3\n2 3\n1 1\n");
  expect_passes(R"(local a = param("a", nil, "matrix")
    assert(a.rows == 2 and a.columns == 3 and #a.column(1) == 0)
    assert(table.concat(a.row(0), " ") == "0 2" and table.concat(a.column(2), " ") == "0 1"))",
                {.parameters = {{"a", file}}});
  EXPECT_THAT(failure_of("param('a', '" + file + "', 'matrix')"), HasSubstr("cannot name a file"));
}

}  // namespace
}  // namespace tryst
