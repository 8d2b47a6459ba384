// Every call that takes a table uses all of it, or refuses it.
#include <fmt/format.h>

#include "tests/workload/fake_executor.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

TEST(Tables, WaitsTakeAnyKeysAndGiveStatusesUnderThem) {
  for (const std::string wait : {"waitall(requests)", "poll_until(requests, '1us')"}) {
    expect_passes(R"(for _ = 1, 200 do
        local requests = { idle = false }
        for _ = 1, math.random(12) do
          local key = math.random(3) == 1 and 16 * math.random(4) or #requests + 1
          requests[key] = requests[key] or irecv(0, key)
        end
        local statuses = )" +
                  wait + R"(
        for key, request in pairs(requests) do
          assert(statuses[key].bytes == (request and key or 0))
          assert(waitany({ request }) == nil, "a request was not waited for")
        end
      end)");
  }
}

TEST(Tables, StartallTakesAnyKeysInTheOrderOfPairs) {
  const FakeResult run = transcribe(R"(
    local requests = { send = send_init(1 - rank, 8), recv = recv_init(1 - rank, 8) }
    startall(requests)
    waitall(requests))");
  EXPECT_EQ(run.messages, 2);
  EXPECT_TRUE(run.is_balanced);
  EXPECT_THAT(run.transcripts[0], HasSubstr("\n3: 7 2 1 \n"));
}

TEST(Tables, OptionsMayBeInherited) {
  const FakeResult run = execute_text(R"(
    local base = { comm = comm_split(rank // 2), k = 3, algorithm = "ring" }
    base.__index = base
    local defaults = setmetatable({ k = 4 }, base)
    allreduce(8, setmetatable({ segment = 64 }, { __index = defaults }))
    allreduce(8, { comm = base.comm, k = 4, algorithm = "ring", segment = 64 }))",
                                      {.ranks = 4});
  const auto calls = run.all<op::Collective>(3);
  EXPECT_NE(calls.at(0).comm, CommId::world);
  EXPECT_EQ(calls.at(0).comm, calls.at(1).comm);
  EXPECT_EQ(*calls.at(0).call, *calls.at(1).call);
}

TEST(Tables, OptionsThatCannotAllBeReadAreRefused) {
  for (const auto& [options, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"setmetatable({}, { __index = function() end })", "only from a table"},
           {"setmetatable({}, { __index = { coom = 1 } })", R"(did you mean "comm"?)"},
           {"(function(t) t.__index = t return setmetatable(t, t) end)({})", "too long"},
           {"{ COMM_WORLD }", "an option's name must be text, not 1"},
           {"{ ['comm\\0'] = COMM_WORLD }", "unknown option"},
           {"{ zz = 1, yy = 1, aa = 1, xx = 1 }", R"(unknown option "aa")"},
       }) {
    EXPECT_THAT(failure_of("barrier(" + options + ")"), HasSubstr(cause));
  }
}

TEST(Tables, ListsWithMoreThanTheirEntriesAreRefused) {
  const std::string start = R"(local grid = cart_create({ 2 })
    local function stray(list) list.extra = list[1] return list end
    local function far(list) list[40] = list[1] return list end
    local function inherited(list) return setmetatable({}, { __index = list }) end
    local function long(list) return setmetatable(list, { __len = function() return 9 end }) end )";
  for (const std::string call :
       {"allgatherv(spoil{ 8, 8 })", "alltoallv({ 8, 8 }, spoil{ [0] = 8, 8 })",
        "reduce_scatter(spoil{ 8, 8 })", "dims_create(2, spoil{ 0 })", "cart_create(spoil{ 2 })",
        "cart_create({ 2 }, spoil{ true })", "cart_sub(grid, spoil{ true })",
        "cart_rank(grid, spoil{ 0 })", "dist_graph_create(spoil{ { destination = 0, bytes = 8 } })",
        "dist_graph_create({ { destination = 0, bytes = 8, values = spoil{ 1 } } })",
        "param('form', 'a', spoil{ 'a' })", "waitany(spoil{ isend(0, 8) })",
        "waitsome(spoil{ isend(0, 8) })", "testall(spoil{ isend(0, 8) })",
        "testany(spoil{ isend(0, 8) })", "testsome(spoil{ isend(0, 8) })"}) {
    const auto failure = [&](const std::string& spoil) {
      return failure_of(fmt::format("{} local spoil = {} {} param('form')", start, spoil, call),
                        {.parameters = {{"form", "a"}}});
    };
    EXPECT_EQ(failure("function(list) return list end"), "no error was thrown") << call;
    for (const char* spoil : {"stray", "far"}) {
      EXPECT_THAT(failure(spoil), HasSubstr("must be a list with")) << call;
    }
    EXPECT_THAT(failure("inherited"), HasSubstr("__index in its metatable")) << call;
    EXPECT_THAT(failure("long"), HasSubstr("__len in its metatable")) << call;
  }
  for (const char* call :
       {"waitall(inherited{ isend(0, 8) })", "startall(inherited{ send_init(0, 8) })",
        "planned(function() return inherited{ 1 } end)",
        "planned(function() return { inherited{ 1 } } end)"}) {
    EXPECT_THAT(failure_of(start + call), HasSubstr("__index in its metatable")) << call;
  }
}

}  // namespace
}  // namespace tryst
