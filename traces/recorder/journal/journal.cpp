#include "traces/recorder/journal/journal.hpp"

#include <algorithm>

namespace tryst::recorder {
namespace {

/// A host that fails takes its ranks' tails with it, so a rank that seldom calls MPI flushes early.
constexpr Nanoseconds longest_between_flushes = 1'000'000'000;
/// How stale the count of a run of polls may be, if the rank is killed in it.
constexpr Nanoseconds longest_between_showings = 100'000;
/// A replay takes shorter compute as it is.
constexpr Nanoseconds shortest_watched = 5'000;

}  // namespace

Journal::Journal(const std::filesystem::path& folder, const trace::Header& header,
                 const Clock& clock)
    : clock_(clock), log_(folder, header) {}

void Journal::start(Caller& caller) {
  caller.number = threads_++;
  caller.core.leave(clock_.now().wall);
  caller.left_at = clock_.now();
  flushed_at_ = last_entry_ = last_return_ = caller.left_at.wall;
}

/// All threads' events go into one sequence, so time in which several compute is counted once.
Journal::Gap Journal::gap_before(const Visit& visit) const {
  const Caller& caller = *visit.caller;
  const Nanoseconds now = visit.entered_at.wall;
  const bool is_new = caller.number < 0;
  const Nanoseconds wall = now - (is_new ? last_return_ : caller.left_at.wall);
  const Nanoseconds own = is_new ? wall : clock_.between(caller.left_at, visit.entered_at);
  const Nanoseconds uncounted = std::max<Nanoseconds>(0, now - last_entry_);
  return {std::clamp<Nanoseconds>(own, 0, uncounted), std::clamp<Nanoseconds>(wall, 0, uncounted)};
}

Nanoseconds Journal::take_compute_before(const Visit& visit) {
  const Gap gap = gap_before(visit);
  if (visit.caller->number < 0) visit.caller->number = threads_++;
  last_entry_ = std::max(last_entry_, visit.entered_at.wall);
  outside_ += gap.wall;
  return gap.own;
}

/// CPU time leaves it out by itself.
Nanoseconds Journal::interruption_in(const Visit& visit, Nanoseconds gap) const {
  return clock_.counts_cpu_time() ? 0 : std::min(visit.disturbance.interrupted, gap);
}

void Journal::note_disturbance(const Visit& visit, Event& event) const {
  const Nanoseconds gap = event.compute.count() / 1000;
  const bool is_noticed = gap >= shortest_watched;
  event.interrupted = to_time(is_noticed ? interruption_in(visit, gap) : 0);
  event.pace = is_noticed ? visit.disturbance.pace : 0;
  event.has_slept = is_noticed && visit.disturbance.has_slept && !clock_.counts_cpu_time();
}

/// One event for each function of the run, of which the first has its times.
void Journal::for_each_polls(auto&& take) const {
  Run run = run_;
  for (const auto& [function, site, count] : polls_) {
    take(Event{.kind = Event::Kind::polls,
               .function = function,
               .thread = run.thread,
               .site = site,
               .compute = to_time(run.before + run.interrupted),
               .interrupted = to_time(run.interrupted),
               .duration = to_time(run.inside),
               .polls = {count, to_time(run.spin), to_time(run.work), run.stretches}});
    run = {.thread = run.thread};
  }
}

void Journal::show_calls_under_way() {
  log_.retract();
  for_each_polls([&](const Event& polls) { log_.write_ahead(polls); });
  for (Visit* visit : entered_) {
    bool continues = visit->has_event;
    const auto show = [&](Event& event) {
      event.function = visit->function;
      event.site = visit->site;
      event.continues = std::exchange(continues, true);
      event.is_unfinished = true;
      event.thread = std::max(visit->caller->number, 0);
      event.compute = event.continues ? Time() : to_time(gap_before(*visit).own);
      log_.write_ahead(event);
    };
    for (Event& part : visit->parts) show(part);
    if (visit->has_wait) show(visit->wait);
  }
}

void Journal::enter(Visit& visit) {
  if (std::ranges::find(entered_, &visit) == entered_.end()) entered_.push_back(&visit);
  show_calls_under_way();
}

void Journal::write(Visit& visit, Event& event) {
  event.continues = std::exchange(visit.has_event, true);
  event.is_unfinished = false;
  event.site = visit.site;
  if (event.function.empty()) event.function = visit.function;
  event.compute = event.continues ? Time() : to_time(take_compute_before(visit));
  note_disturbance(visit, event);
  event.thread = visit.caller->number;
  event.duration = {};
  if (visit.has_returned) {
    event.duration = to_time(clock_.between(visit.entered_at, visit.returned_at));
    visit.entered_at = visit.returned_at;
  }
  const bool is_end = event.kind == Event::Kind::end;
  if (is_end) event.outside = to_time(outside_);
  write(event);
  if (is_end) return log_.close();
  if (visit.has_returned) leave(visit);
}

void Journal::write(const Event& event) {
  if (!polls_.empty()) {
    for_each_polls([&](const Event& polls) { log_.write(polls); });
    polls_.clear();
  }
  log_.write(event);
}

void Journal::write_empty_poll(Visit& visit) {
  const Nanoseconds whole = take_compute_before(visit);
  const Nanoseconds gap = whole - interruption_in(visit, whole);
  const bool is_first = polls_.empty();
  if (is_first) {
    run_ = {.thread = visit.caller->number, .before = gap};
  } else if (to_time(gap) <= trace::Polls::longest_spin) {
    run_.spin += gap;
  } else {
    run_.work += gap;
    ++run_.stretches;
  }
  run_.interrupted += whole - gap;
  run_.inside += clock_.between(visit.entered_at, visit.returned_at);
  auto counter = std::ranges::find(polls_, visit.function, &PollCount::function);
  if (counter == polls_.end()) counter = polls_.insert(counter, {visit.function, visit.site});
  ++counter->count;
  leave(visit);
  if (is_first || last_return_ - polls_shown_at_ > longest_between_showings) {
    polls_shown_at_ = last_return_;
    show_calls_under_way();
  }
}

void Journal::leave(Visit& visit) {
  std::erase(entered_, &visit);
  last_return_ = std::max(last_return_, visit.returned_at.wall);
  if (visit.caller->left_at.wall <= visit.returned_at.wall)
    visit.caller->left_at = visit.returned_at;
  const bool flushes = log_.is_full() || last_return_ - flushed_at_ > longest_between_flushes;
  if (flushes) {
    log_.flush();
    flushed_at_ = clock_.now().wall;
  }
  // Neither writing a block nor a look at the core is the program's compute.
  if (visit.caller->core.leave(flushes ? flushed_at_ : visit.returned_at.wall) || flushes) {
    visit.caller->left_at = clock_.now();
  }
  if (flushes || !entered_.empty()) show_calls_under_way();
}

}  // namespace tryst::recorder
