#include "runner/mpi/case_run.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace tryst {
namespace {

/// A few hundred megabytes. A longer program is interpreted in every run.
constexpr std::size_t most_recorded_operations = 2'000'000;

bool has_answers(const Batch& batch, const Answers& answers) {
  const auto fields = [](const Status& status) {
    return std::tuple(status.bytes, status.source, status.tag, status.complete, status.cancelled);
  };
  return batch.created == answers.created &&
         std::ranges::equal(batch.statuses, answers.statuses, {}, fields, fields);
}

}  // namespace

CaseRun::CaseRun(Process& process, const Case& item)
    : process_(process),
      wants_matches_(item.wants_matches),
      workload_(load_case(item)),
      collectives_(process, contexts_),
      executor_(process.cpu, contexts_, requests_) {}

void CaseRun::restart_program() {
  program_ = workload_.start({&contexts_.communicators(), process_.plan.seed});
  current_ = {};
  draw_batch();
}

void CaseRun::draw_batch() {
  program_->next(process_.rank, current_.batch);
  bind_batch(current_, process_, collectives_);
}

/// Executes the current batch, and all that follow.
void CaseRun::interpret(auto&& after_batch) {
  for (;; draw_batch()) {
    executor_.execute(current_, &answers_);
    current_.batch.statuses.swap(answers_.statuses);
    current_.batch.created = answers_.created;
    after_batch();
    if (current_.batch.is_last) return;
  }
}

std::vector<ReceivedMessage> CaseRun::warm_up() {
  MatchLog log;
  std::size_t operations = 0;
  restart_program();
  process_.clock.start_together();
  interpret([&] {
    if (wants_matches_) log.read(current_.batch);
    operations += current_.batch.operations.size();
    if (operations <= most_recorded_operations) recording_.push_back(current_);
  });
  if (operations > most_recorded_operations) recording_ = {};
  program_.reset();
  executor_.tidy_up();
  if (process_.plan.check_data) collectives_.check_data();
  return log.matches();
}

std::optional<Time> CaseRun::run() {
  contexts_.rewind();
  if (recording_.empty()) restart_program();
  if (process_.noise) process_.noise->prepare();

  start_ = process_.clock.start_together();
  if (process_.noise) process_.noise->start();
  bool is_spoilt = false;
  if (recording_.empty()) {
    interpret([] {});
  } else {
    is_spoilt = !replay();
  }
  const Time elapsed = now() - start_;
  if (process_.noise) process_.noise->stop();

  executor_.tidy_up();
  const Time slowest = greatest(is_spoilt ? Time::max() : elapsed);
  if (slowest == Time::max()) return std::nullopt;
  return slowest;
}

std::vector<Return> CaseRun::typical_returns() {
  std::multimap<Time, std::vector<Return>> runs;
  while (runs.size() < 3) {
    std::vector<Return> returns;
    returns.reserve(most_returns(process_.plan.ranks));
    executor_.log_returns(&returns);
    const std::optional<Time> time = run();
    executor_.log_returns(nullptr);
    for (Return& entry : returns) entry.time -= start_;
    if (time) runs.emplace(*time, std::move(returns));
  }
  return std::next(runs.begin())->second;
}

/// Runs the program to its end, and tells whether that was all from the recording.
bool CaseRun::replay() {
  for (std::size_t i = 0; i + 1 < recording_.size(); ++i) {
    executor_.execute(recording_[i], &answers_);
    if (!has_answers(recording_[i].batch, answers_)) {
      catch_up(i);
      interpret([] {});
      return false;
    }
  }
  executor_.execute(recording_.back(), nullptr);
  return true;
}

/// Takes a new program through the first `batches` of the recording, and one more with the answers
/// that were just given.
void CaseRun::catch_up(std::size_t batches) {
  restart_program();
  for (std::size_t i = 0; i <= batches; ++i) {
    current_.batch.statuses = i < batches ? recording_[i].batch.statuses : answers_.statuses;
    current_.batch.created = i < batches ? recording_[i].batch.created : answers_.created;
    draw_batch();
  }
  recording_ = {};
}

}  // namespace tryst
