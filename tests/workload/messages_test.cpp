#include "tests/workload/fake_executor.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

TEST(Messages, CarryTheirArgumentsAndLines) {
  const FakeResult run = execute_text(R"(send(1, "4KiB", 7)
    issend(0, 8, { stride = 11, buffer = 3 })

    recv(ANY_SOURCE, 16, ANY_TAG, { contiguous = false })
    rsend_init(PROC_NULL, 0))");
  const auto sends = run.all<op::Send>(0);
  ASSERT_EQ(sends.size(), 3);
  EXPECT_EQ(std::tuple(sends[0].peer, sends[0].bytes, sends[0].tag), std::tuple(1, 4096_B, 7));
  EXPECT_EQ(
      std::tuple(sends[1].form, sends[1].mode, sends[1].stride, sends[1].buffer, sends[1].tag),
      std::tuple(Form::nonblocking, SendMode::synchronous, 11, 3, 0));
  EXPECT_EQ(std::tuple(sends[2].form, sends[2].mode, sends[2].peer),
            std::tuple(Form::persistent, SendMode::ready, no_peer));
  const op::Recv recv = run.all<op::Recv>(0).at(0);
  EXPECT_EQ(std::tuple(recv.peer, recv.tag, recv.stride), std::tuple(any_source, any_tag, 2));
  std::vector<std::uint32_t> lines;
  for (const Operation& operation : run.operations[1]) lines.push_back(operation.line);
  EXPECT_THAT(lines, testing::ElementsAre(1, 2, 4, 5));
}

TEST(Messages, ACallThroughALibraryFunctionHasTheUsersLine) {
  const FakeResult run =
      execute_text("pcall(barrier)\npcall(barrier)\nload('barrier()')()\nxpcall(barrier, print)");
  for (std::uint32_t i = 0; i < 4; ++i) EXPECT_EQ(run.operations[0].at(i).line, i + 1);
}

TEST(Messages, SendrecvPostsItsReceiveFirst) {
  const FakeResult run = execute_text("assert(sendrecv(0, 8, 1, 24, 5).bytes == 24)");
  ASSERT_EQ(run.operations[0].size(), 3);
  EXPECT_EQ(std::get<op::Recv>(run.operations[0][0].call).tag, 5);
  EXPECT_EQ(std::get<op::Send>(run.operations[0][1].call).bytes, 8_B);
  EXPECT_EQ(std::get<op::Wait>(run.operations[0][2].call).until, op::Wait::Until::sendrecv);
}

TEST(Statuses, EndABatchOnlyWhenRead) {
  EXPECT_EQ(execute_text("for _ = 1, 9 do local _ = recv(0, 8) end").batches[0], 1);
  EXPECT_EQ(
      execute_text("local a, b = recv(0, 8), recv(0, 9) assert(a.bytes < b.bytes)").batches[0], 2);
}

TEST(Statuses, StayValidOverManyBatches) {
  expect_passes(R"(local kept = {}
    for tag = 100, 5000 do kept[tag] = tag % 2 == 0 and recv(0, 8, tag) or wait(irecv(0, 8, tag)) end
    for tag = 100, 5000 do assert(kept[tag].tag == tag) end)");
}

TEST(Statuses, OfAListKeepTheirPlaces) {
  expect_passes(R"(local done = irecv(0, 1)
    wait(done)
    local statuses = waitall({ irecv(ANY_SOURCE, 2, ANY_TAG), done, false, irecv(0, 3) })
    local bytes = {}
    for i, status in pairs(statuses) do bytes[i] = status.bytes end
    assert(#statuses == 4 and table.concat(bytes, " ") == "2 0 0 3")
    assert(statuses[1].source == 1 and statuses[1].tag == 42 and statuses[2].source == ANY_SOURCE))");
}

TEST(Completion, TestsTellWhatTheRunAnswered) {
  expect_passes(R"(local request, failures = irecv(0, 8, 99), 0
    while not test(request) do failures = failures + 1 end
    assert(failures == 2 and test(request) == true)
    local list = { irecv(0, 8, 99), irecv(0, 9) }
    assert(testall(list) == false)
    local done, index, status = testany(list)
    assert(done and index == 2 and status.bytes == 9)
    local all, statuses = testall(list)
    assert(all and statuses[1].tag == 99)
    done, index = testany(list)
    assert(done and index == nil and #testsome(list) == 0))");
}

TEST(Completion, WaitanyAndWaitsomeGivePositions) {
  expect_passes(R"(local list = { irecv(0, 1, 99), irecv(0, 2), irecv(0, 3), irecv(0, 4) }
    local index, status = waitany(list)
    assert(index == 2 and status.bytes == 2)
    local indices, statuses = waitsome(list)
    assert(table.concat(indices, " ") == "3 4" and statuses[2].bytes == 4)
    assert(waitany(list) == 1 and waitany(list) == nil))");
}

TEST(Completion, ProbesAndCancels) {
  expect_passes(R"(assert(probe(ANY_SOURCE).bytes == 64 and iprobe(0, 99) == false)
    local found, status = iprobe(0, ANY_TAG)
    assert(found and status.tag == 42)
    local request = irecv(0, 8)
    cancel(request)
    assert(wait(request).cancelled and not recv(0, 8).cancelled))");
}

TEST(Completion, SlotsAreReusedAndOldHandlesStayNull) {
  const FakeResult run = execute_text(R"(local first = isend(0, 8)
    wait(first)
    for _ = 1, 1000 do
      local request = isend(0, 8)
      wait(first)
      poll_until(request, "1us")
    end)");
  EXPECT_EQ(run.most_slots, 1);
  EXPECT_EQ(run.all<op::Wait>(0).size(), 1);
  EXPECT_EQ(run.all<op::PollUntil>(0).at(999).interval, 1_us);
  EXPECT_GT(run.batches[0], 4);
}

TEST(Completion, PersistentRequestsSendOncePerStart) {
  const FakeResult run =
      execute_text(R"(local list = { recv_init(1 - rank, 8), send_init(1 - rank, 8) }
    waitall(list)
    for _ = 1, 3 do startall(list) waitall(list) end
    request_free(list[1]))");
  EXPECT_EQ(run.messages, 6);
  EXPECT_TRUE(run.is_balanced);
  EXPECT_EQ(run.all<op::Wait>(0).size(), 3);
  EXPECT_EQ(run.all<op::FreeRequest>(0).size(), 1);
}

TEST(Compute, TakesSecondsOrTextAndOptions) {
  const FakeResult run = execute_text(R"(compute(0.25) compute("3us", { poll_every = 1e-6 })
    compute(1, { helper_among = 8 }) wait(compute("2ms", { gpu = true })))");
  const auto computes = run.all<op::Compute>(0);
  EXPECT_EQ(computes.at(0).duration, 250_ms);
  EXPECT_EQ(std::pair(computes.at(1).duration, computes.at(1).poll_every), std::pair(3_us, 1_us));
  EXPECT_EQ(computes.at(2).helper_among, 8);
  EXPECT_EQ(run.all<op::DeviceCompute>(0).at(0).duration, 2_ms);
}

TEST(Threads, StayInOneBatchWithSlotsOfTheirOwn) {
  const FakeResult run = execute_text(R"(for _ = 1, 5 do
      threads(3, function(t) for _ = 1, 200 do wait(isend(0, 8, t)) end end)
    end
    assert(recv(0, 77).bytes == 77))");
  const auto sends = run.all<op::Send>(0);
  EXPECT_EQ(std::tuple(sends[0].request, sends[200].request, sends[400].request),
            std::tuple(0, 1, 2));
  EXPECT_EQ(sends[400].tag, 2);
  EXPECT_EQ(run.most_slots, 3);
  EXPECT_EQ(run.all<op::EndThread>(0).size(), 15);
}

TEST(Messages, WrongCallsNameTheLineRankAndCause) {
  EXPECT_EQ(
      failure_of("\nsend(rank + 1, 8)"),
      "test.lua:2: rank 1: send: destination 2 is out of range: the job has 2 ranks, from 0 to 1");
  for (const auto& [script, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"recv(rank - 1, 8)", "source -1 is out of range"},
           {"send(ANY_SOURCE, 8)", "destination cannot be ANY_SOURCE"},
           {"send(0.5, 8)", "destination must be a rank, not 0.5"},
           {"send(0, -8)", "the size is negative: -8"},
           {"send(0, 2.5)", "must be a whole number of bytes"},
           {"send(0)", "not nil"},
           {"send(0, '4 bananas')", "unknown unit bananas"},
           {"send(0, 8, ANY_TAG)", "the tag must be a whole number from 0"},
           {"send(0, 8, 0, { strid = 2 })", R"(unknown option "strid"; did you mean "stride"?)"},
           {"send(0, 8, 0, {}, 1)", "too many arguments"},
           {"compute('5')", "needs a unit"},
           {"compute(-1)", "seconds from 0 up"},
           {"compute(1e300)", "106 days"},
           {"wait()", "must be a request, not nil"},
           {"wait({ isend(0, 8) })", "must be a request, not a table"},
           {"waitall(isend(0, 8))", "must be a list, not a request"},
           {"local r = isend(0, 8) waitall({ r, r })", "listed twice"},
           {"local r = send_init(0, 8) start(r) start(r)", "start: the request is already started"},
           {"start(isend(0, 8))", "not persistent"},
           {"cancel(ibarrier())", "only a send or a receive"},
           {"print(recv(0, 8).sorce)", R"(did you mean "source"?)"},
           {"threads(2, function() barrier() end)", "barrier: it cannot be called within threads"},
           {"threads(2, function() return recv(0, 8).tag end)", "a thread cannot branch"},
           {"local r = irecv(0, 8) threads(2, function() cancel(r) end)", "another thread"},
           {"pcall(threads, 2, function() error('stop') end)", "stop"},
       }) {
    EXPECT_THAT(failure_of(script),
                testing::AllOf(testing::StartsWith("test.lua:1: rank 0: "), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace tryst
