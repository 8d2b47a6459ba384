#include "protocols/matching/match_queue.hpp"

#include <algorithm>

#include "sim/random.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

Envelope random_envelope(Random& random, bool with_wildcards) {
  const auto field = [&] { return with_wildcards && random.below(8) == 0 ? -1 : random.below(12); };
  return {static_cast<Context>(random.below(2)), field(), field()};
}

TEST(MatchQueue, FindsWhatAWalkWouldAtTheSameDepth) {
  for (const bool entries_have_wildcards : {false, true}) {
    Random random(1);
    MatchQueue queue;
    std::vector<MatchQueue::Entry> list;
    for (std::uint32_t step = 0; step < 20000; ++step) {
      const bool is_growing = step / 1000 % 4 == 0;
      if (random.below(10) < (is_growing ? 8 : 1)) {
        list.push_back({random_envelope(random, entries_have_wildcards), step});
        queue.push(list.back().envelope, step);
        continue;
      }
      const Envelope query = random_envelope(random, !entries_have_wildcards);
      const auto walked =
          std::ranges::find_if(list, [&](auto& e) { return e.envelope.matches(query); });
      const MatchQueue::Found found = queue.find(query);
      ASSERT_EQ(found.passed, walked - list.begin());
      ASSERT_EQ(found.id, walked == list.end() ? no_id : walked->id);
      if (!found) continue;
      queue.erase(found);
      list.erase(walked);
    }
  }
}

}  // namespace
}  // namespace tryst
