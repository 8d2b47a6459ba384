#ifdef TRYST_HAS_OTF2
#include "tests/support/support.hpp"
#include "traces/otf2/library/rank_records.hpp"

namespace tryst::trace::otf2 {
namespace {

TEST(Otf2Regions, GiveSitesAndAreOpenedOnlyIfTheyCallMpi) {
  enum : OTF2_RegionRef { barrier, solve, kernel, wrapper };
  const Definitions definitions{
      .ticks_per_second = 1e6,
      .regions = {{barrier, {"MPI_Barrier"}}},
      .functions = {{solve, {{.function = "solve", .file = "a.c", .line = 7}}},
                    {kernel, {{.function = "kernel"}}},
                    {wrapper, {{.function = "my_barrier"}}}},
      .threads = {{0}}};
  SiteTable sites;
  std::vector<std::string> events;
  RankRecords records(definitions, 0, sites, [&](const Found& found) {
    const Event& event = found.event;
    const std::string what = event.kind != Event::Kind::region
                                 ? std::string(event.function)
                                 : (event.opens ? "+" : "-") + std::string(event.region);
    events.push_back(
        to_string(event.compute) + " " + what +
        (event.kind == Event::Kind::local ? " " + to_string(sites.site(event.site)) : ""));
  });
  records.enter({0, 0}, solve);
  records.enter({0, 1}, solve);
  records.enter({0, 2}, kernel);
  records.leave({0, 10}, kernel);
  records.enter({0, 10}, wrapper);
  records.enter({0, 11}, barrier);
  records.leave({0, 50}, barrier);
  records.leave({0, 52}, wrapper);
  records.leave({0, 53}, solve);
  records.leave({0, 55}, solve);
  records.finish();
  EXPECT_THAT(events, testing::ElementsAre("0 s +solve", "10 us +my_barrier",
                                           "1 us MPI_Barrier solve (a.c:7)", "2 us -my_barrier",
                                           "3 us -solve", "0 s MPI_Finalize"));
}

}  // namespace
}  // namespace tryst::trace::otf2
#endif
