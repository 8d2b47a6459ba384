#include <map>

#include "tests/protocols/rig.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;
using testing::Pair;
using testing::UnorderedElementsAre;

/// A script's program, in which a receive into 2,001 B was posted with ANY_SOURCE, and one into
/// 2,002 B with ANY_TAG.
class WithHiddenWildcards final : public Program {
 public:
  explicit WithHiddenWildcards(std::unique_ptr<Program> script) : script_(std::move(script)) {}

  void next(Rank rank, Batch& batch) override {
    script_->next(rank, batch);
    for (Operation& operation : batch.operations) {
      if (auto* receive = std::get_if<op::Recv>(&operation.call)) {
        receive->posted_any_source = receive->bytes == 2001_B;
        receive->posted_any_tag = receive->bytes == 2002_B;
      }
    }
  }

 private:
  std::unique_ptr<Program> script_;
};

JobResult run_as_recorded(const Rig& rig, const std::vector<std::string>& ranks) {
  const Workload script = load_pattern({"test.lua", by_rank(ranks)});
  return rig.run(Workload{.start = [&](const RunContext& context) {
    return std::make_unique<WithHiddenWildcards>(script.start(context));
  }});
}

std::map<std::string, std::int64_t> offload_of(const std::string& receives) {
  Rig rig;
  rig.nic = {.matching = NicMatching::expected, .offload_threshold = 1024_B};
  const OffloadResult result =
      *run_as_recorded(rig, {"compute('1us') for tag = 1, 3 do send(1, 8, tag) end",
                             "waitall{" + receives + "}"})
           .offload;
  std::map<std::string, std::int64_t> counts{{"offloaded", result.offloaded}};
  for (const OffloadMiss& miss : result.misses) counts[std::string(miss.cause)] += miss.receives;
  return counts;
}

TEST(HiddenWildcards, AnySourceStaysInSoftwareWithAllThatFollows) {
  EXPECT_THAT(offload_of("irecv(0, 2000, 1), irecv(0, 2001, 2), irecv(0, 2000, 3)"),
              UnorderedElementsAre(Pair("offloaded", 1), Pair("ANY_SOURCE", 1),
                                   Pair(HasSubstr("earlier software"), 1)));
}

TEST(HiddenWildcards, AnyTagIsOffloadedOnlyWhileSoftwareHoldsNoReceive) {
  EXPECT_THAT(offload_of("irecv(0, 2002, 1), irecv(0, 8, 2), irecv(0, 2002, 3)"),
              UnorderedElementsAre(Pair("offloaded", 1), Pair(HasSubstr("threshold"), 1),
                                   Pair(HasSubstr("earlier software"), 1)));
}

/// The time that rank 1 spends in matching, at 1 us an entry.
Time matching_time(const std::string& sender, const std::string& receiver) {
  Rig rig;
  const auto finish = [&] { return run_as_recorded(rig, {sender, receiver}).ranks[1].finish; };
  const Time free = finish();
  rig.mpi.match_cost = 1_us;
  return finish() - free;
}

TEST(HiddenWildcards, AMessagePassesNoReceiveThatWouldHaveMatchedIt) {
  // 50 empty messages come at once, in reverse order: 49 + 48 + ... + 0 exact receives are passed.
  const std::string sender = "for tag = 50, 1, -1 do send(1, 0, tag) end";
  const auto receiver = [](const std::string& size) {
    return "local r = {} for tag = 1, 50 do r[tag] = irecv(0, " + size + ", tag) end waitall(r)";
  };
  EXPECT_EQ(matching_time(sender, receiver("2000")), 1225_us);
  EXPECT_EQ(matching_time(sender, receiver("2001")), 1225_us);
  EXPECT_EQ(matching_time(sender, receiver("2002")), 0_us);
}

TEST(HiddenWildcards, AReceiveTakesItsOwnMessageAtThePriceOfTheFirst) {
  const std::string sender = "for tag = 1, 4 do send(1, 0, tag) end";
  const auto receiver = [](const std::string& size) {
    return "recv(0, 2002, 4) for tag = 3, 1, -1 do assert(recv(0, " + size +
           ", tag).tag == tag) end";
  };
  EXPECT_EQ(matching_time(sender, receiver("2000")), 3_us);
  EXPECT_EQ(matching_time(sender, receiver("2002")), 0_us);
}

static_assert(sizeof(op::Recv) == 32);

}  // namespace
}  // namespace tryst
