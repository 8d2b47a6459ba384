#include "programs/run/rank_processes.hpp"

#include <cstring>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "sim/cancellation.hpp"
#include "sim/error.hpp"
#include "sim/parallel.hpp"

namespace tryst::live {
namespace {

Rank checked_count(std::span<const Locality> localities) {
  const auto ranks = static_cast<Rank>(localities.size());
  check_room_for(ranks);
  return ranks;
}

}  // namespace

RankProcesses::RankProcesses(const ProgramCommand& command, std::span<const Locality> localities,
                             double compute_scale)
    : name_(command.words.front()),
      ranks_(checked_count(localities)),
      cores_(command.measures_compute ? usable_cores() : 1),
      memory_(ranks_),
      file_(ranks_),
      read_(ranks_),
      is_answered_(ranks_) {
  Roster& roster = file_.roster();
  roster.measures_compute = command.measures_compute;
  roster.compute_scale = compute_scale;
  for (Rank rank = 0; rank < ranks_; ++rank) mailbox(rank).node = localities[rank].node;
  supervisor_.emplace(command, file_);
  while (!roster.has_forked) await_briefly(roster.forked);
  if (roster.ranks_forked < ranks_) {
    refuse_ranks(
        ranks_,
        fmt::format("in the limit on processes (fork: {})", std::strerror(roster.fork_error)),
        roster.ranks_forked);
  }
}

void RankProcesses::start(Rank rank) {
  while (started_ <= rank || (started_ < ranks_ && has_idle_core())) wake(started_++);
}

void RankProcesses::answer(Rank rank, Answer answer) {
  note_stops();
  is_answered_[rank] = true;
  mailbox(rank).logged = read_[rank] = 0;
  file_.write_reply(rank, std::move(answer));
  wake(rank);
}

Parcel RankProcesses::perform(Rank rank, const Reply& task) {
  await_stop(rank);
  file_.write_reply(rank, task);
  wake(rank);
  await_stop(rank);
  return mailbox(rank).result;
}

void RankProcesses::note_stops() {
  std::erase_if(running_, [this](Rank rank) {
    if (is_running(rank)) return false;
    memory_.note(mailbox(rank).process, is_answered_[rank]);
    return true;
  });
}

bool RankProcesses::has_idle_core() {
  note_stops();
  return running_.size() < cores_;
}

void RankProcesses::wake(Rank rank) {
  while (!has_idle_core()) await_briefly(mailbox(running_.front()).for_simulator);
  auto expected = Mailbox::State::waiting;
  if (!mailbox(rank).state.compare_exchange_strong(expected, Mailbox::State::running)) return;
  running_.push_back(rank);
  // It may have rung after its state was seen.
  mailbox(rank).for_simulator.check();
  if (mailbox(rank).process != 0) sharing_.place(mailbox(rank).process);
  mailbox(rank).for_rank.ring();
  memory_.check();
}

Progress RankProcesses::await(Rank rank) {
  while (is_running(rank)) {
    if (!await_briefly(mailbox(rank).for_simulator) && has_idle_core()) break;
  }
  return look_at(rank);
}

void RankProcesses::await_stop(Rank rank) {
  while (is_running(rank)) await_briefly(mailbox(rank).for_simulator);
}

/// The rank may go on meanwhile, so the order of the reads matters.
Progress RankProcesses::look_at(Rank rank) {
  Progress progress{.state = mailbox(rank).state};
  const std::size_t logged = mailbox(rank).logged;
  if (logged != read_[rank])
    progress.records = file_.read_records(rank, std::exchange(read_[rank], logged), logged);
  if (progress.state == Mailbox::State::running) {
    const std::int64_t computed = computed_by(rank);
    if (mailbox(rank).logged == logged) progress.computed_nanoseconds = computed;
  }
  return progress;
}

/// The kernel brings another process's CPU time up to date at each tick, so this lags.
std::int64_t RankProcesses::computed_by(Rank rank) const {
  constexpr std::int64_t margin = 50'000;
  const Mailbox& box = mailbox(rank);
  const pid_t thread = box.thread;
  const std::int64_t since = box.computing_since;
  std::int64_t cpu_time = 0;
  std::ifstream(fmt::format("/proc/{}/task/{}/schedstat", box.process, thread)) >> cpu_time;
  return box.thread == thread && box.computing_since == since ? cpu_time - since - margin : 0;
}

bool RankProcesses::await_briefly(Bell& bell) {
  constexpr long moment = 1'000'000;
  constexpr long second = 1'000'000'000;
  stop_if_cancelled();
  memory_.check();
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const long nanoseconds = now.tv_nsec + moment;
  if (bell.await_until({now.tv_sec + nanoseconds / second, nanoseconds % second})) return true;
  sharing_.stop();
  for (const Rank rank : running_) sharing_.release(mailbox(rank).process);
  const std::optional<int> status = supervisor_->exit_status();
  if (!status) return false;
  throw RealRunError(fmt::format("{}: {} {}", name_,
                                 file_.roster().has_forked ? "the process that started the ranks"
                                                           : "before any rank had started, it",
                                 describe_end(*status)));
}

}  // namespace tryst::live
