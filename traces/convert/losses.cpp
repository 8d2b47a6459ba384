#include "traces/convert/losses.hpp"

#include <array>

#include <fmt/format.h>

#include "collectives/planner.hpp"
#include "sim/text.hpp"
#include "traces/model/matched_events.hpp"

namespace tryst::trace {
namespace {

/// "FORMAT has no `what`, so the output lacks `part` 3 `noun`s."
struct Loss {
  std::string_view what;
  std::string_view part;
  std::string_view noun;
  bool (*is_in)(const Event&);
};

bool is_send(const Event& event, SendMode mode) {
  return event.kind == Event::Kind::send && event.mode == mode;
}

bool is_fence(const Event& event) {
  using enum op::Synchronise::Kind;
  return event.kind == Event::Kind::synchronise &&
         (event.synchronisation == fence || event.synchronisation == free);
}

/// In the order of Feature.
constexpr auto known_losses = std::to_array<Loss>({
    {"derived types", "the packing and unpacking in ", "call",
     [](const Event& e) { return e.is_strided; }},
    {"synchronous sends", "the wait for the receiver in ", "send",
     [](const Event& e) { return is_send(e, SendMode::synchronous); }},
    {"buffered sends", "the copy and the early return of ", "send",
     [](const Event& e) { return is_send(e, SendMode::buffered); }},
    {"probes", "the wait for a message in ", "probe",
     [](const Event& e) { return e.kind == Event::Kind::probe; }},
    {"polls within a computation", "the progress that is made in ", "polling loop",
     [](const Event& e) { return e.kind == Event::Kind::polls && e.polls.count > 1; }},
    {"wildcard on a receive whose message is known", "what matching costs in ", "wildcard receive",
     [](const Event& e) {
       return e.has_wildcard() && e.result.outcome == Result::Outcome::matched;
     }},
    {"RMA", "", "one-sided call", [](const Event& e) { return e.kind == Event::Kind::access; }},
    {"locks or flushes", "the waits in ", "such call",
     [](const Event& e) { return e.kind == Event::Kind::synchronise && !is_fence(e); }},
    {"fences", "the waits in ", "such call", is_fence},
    {"nonblocking collectives", "the overlap of ", "such call",
     [](const Event& e) {
       return (e.kind == Event::Kind::collective || e.kind == Event::Kind::create) &&
              e.posts_request();
     }},
    {"algorithms", "the choice that was made for ", "collective call",
     [](const Event& e) {
       return (!e.algorithm.empty() && e.algorithm != library_algorithm) || e.radix != 0 ||
              e.segment != 0_B;
     }},
    {"sizes between pairs", "all but each rank's totals in ", "alltoallv call",
     [](const Event& e) {
       return e.kind == Event::Kind::collective && e.collective == CollectiveKind::alltoallv;
     }},
    {"constructors of communicators, but only a barrier", "the true cost of ", "such call",
     [](const Event& e) { return e.kind == Event::Kind::create; }},
});

}  // namespace

std::vector<std::string> losses(const Trace& trace, std::string_view format,
                                std::span<const Feature> lacking) {
  const auto loss_of = [&](std::size_t i) -> const Loss& {
    return known_losses[static_cast<std::size_t>(lacking[i])];
  };
  std::vector<std::int64_t> counts(lacking.size());
  for (const RankSurvey& rank : trace.ranks) {
    MatchedEvents events(rank);
    while (const Event* event = events.next()) {
      for (std::size_t i = 0; i < lacking.size(); ++i)
        counts[i] += loss_of(i).is_in(*event) ? 1 : 0;
    }
  }
  std::vector<std::string> sentences;
  for (std::size_t i = 0; i < lacking.size(); ++i) {
    if (counts[i] == 0) continue;
    const Loss& loss = loss_of(i);
    sentences.push_back(fmt::format("{}: {} has no {}, so the output lacks {}{}.", trace.name,
                                    format, loss.what, loss.part, counted(counts[i], loss.noun)));
  }
  return sentences;
}

}  // namespace tryst::trace
