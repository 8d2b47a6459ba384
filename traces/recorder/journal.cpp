#include "traces/recorder/journal.hpp"

#include <algorithm>

namespace tryst::recorder {
namespace {

/// So that a crash loses little of a rank that seldom calls MPI.
constexpr Nanoseconds longest_between_flushes = 1'000'000'000;

}  // namespace

Journal::Journal(const std::filesystem::path& folder, const trace::Header& header,
                 const Clock& clock)
    : clock_(clock),
      file_(folder / trace::file_name_of(header.rank)),
      writer_(header, [this](std::string_view bytes) {
        file_.append(bytes);
        has_appended_ = true;
      }) {}

void Journal::start(Caller& caller) {
  caller = {threads_++, clock_.now()};
  appended_at_ = last_entry_ = last_return_ = caller.left_at.wall;
}

/// All threads' events go into one sequence, so time in which several compute is counted once.
Nanoseconds Journal::compute_before(const Visit& visit) {
  Caller& caller = *visit.caller;
  const Nanoseconds now = visit.entered_at.wall;
  const Nanoseconds own =
      caller.number < 0 ? now - last_return_ : clock_.between(caller.left_at, visit.entered_at);
  if (caller.number < 0) caller.number = threads_++;
  const Nanoseconds uncounted = now - last_entry_;
  last_entry_ = std::max(last_entry_, now);
  return std::max<Nanoseconds>(0, std::min(own, uncounted));
}

void Journal::write(Visit& visit, Event& event) {
  event.continues = std::exchange(visit.has_event, true);
  if (event.function.empty()) event.function = visit.function;
  event.compute = event.continues ? Time() : to_time(compute_before(visit));
  event.thread = visit.caller->number;
  event.duration = {};
  if (visit.has_returned) {
    event.duration = to_time(clock_.between(visit.entered_at, visit.returned_at));
    visit.entered_at = visit.returned_at;
  }
  write(event);
  if (visit.has_returned) leave(visit);
}

void Journal::write(const Event& event) {
  if (!polls_.empty()) end_polls();
  writer_.write(event);
}

void Journal::write_empty_poll(Visit& visit) {
  const Nanoseconds gap = compute_before(visit);
  if (polls_.empty()) {
    run_ = {.thread = visit.caller->number, .before = gap};
  } else if (to_time(gap) <= trace::Polls::longest_spin) {
    run_.spin += gap;
  } else {
    run_.work += gap;
    ++run_.stretches;
  }
  run_.inside += clock_.between(visit.entered_at, visit.returned_at);
  auto counter = std::ranges::find(polls_, visit.function, [](const auto& p) { return p.first; });
  if (counter == polls_.end()) counter = polls_.emplace(counter, visit.function, 0);
  ++counter->second;
  leave(visit);
}

void Journal::leave(const Visit& visit) {
  last_return_ = std::max(last_return_, visit.returned_at.wall);
  visit.caller->left_at = visit.returned_at;
  if (last_return_ - appended_at_ > longest_between_flushes) {
    writer_.flush();
    appended_at_ = last_return_;
  }
  // Writing a block is not the program's compute.
  if (std::exchange(has_appended_, false)) {
    visit.caller->left_at = clock_.now();
    appended_at_ = visit.caller->left_at.wall;
  }
}

void Journal::end_polls() {
  for (const auto& [function, count] : polls_) {
    const Run run = std::exchange(run_, {.thread = run_.thread});
    writer_.write({.kind = Event::Kind::polls,
                   .function = function,
                   .thread = run.thread,
                   .compute = to_time(run.before),
                   .duration = to_time(run.inside),
                   .polls = {count, to_time(run.spin), to_time(run.work), run.stretches}});
  }
  polls_.clear();
}

void Journal::flush() {
  end_polls();
  writer_.flush();
}

}  // namespace tryst::recorder
