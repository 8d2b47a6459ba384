#include "study/sweep/ledger.hpp"

#include <algorithm>

namespace tryst {

SweepLedger::SweepLedger(SweepInputs& inputs, std::shared_ptr<SweepJournal> journal,
                         bool needs_journal, bool needs_charts,
                         std::function<void(const SweepProgress&)> on_progress)
    : inputs_(inputs),
      runs_(inputs.fingerprints().size()),
      journal_(std::move(journal)),
      needs_journal_(needs_journal),
      needs_charts_(needs_charts),
      progress_{.runs = runs_.size()},
      on_progress_(std::move(on_progress)) {
  for (std::size_t i = 0; i < runs_.size(); ++i) points_.emplace(inputs.fingerprints()[i], i);
  read_news(true);
  progress_.resumed = progress_.finished;
}

bool SweepLedger::has(std::size_t point) {
  const std::scoped_lock lock(mutex_);
  return runs_[point].has_value();
}

void SweepLedger::enter(std::size_t point, const SweepRun& run, bool is_lasting) {
  const std::scoped_lock lock(mutex_);
  const Fingerprint fingerprint = inputs_.fingerprints()[point];
  note(fingerprint, run);
  try {
    if (journal_ && is_lasting) journal_->append(fingerprint, run);
  } catch (const InputError& error) {
    if (needs_journal_) throw;
    journal_ = nullptr;
    journal_failure_ = error.what();
  }
}

void SweepLedger::tell_progress() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && on_progress_) on_progress_(progress_);
}

void SweepLedger::read_journal() {
  const std::scoped_lock lock(mutex_);
  read_news();
}

void SweepLedger::read_journal_if_due() {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() >= next_reading_) read_news();
}

std::vector<std::size_t> SweepLedger::points_to_retry() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::size_t> points;
  for (std::size_t point = 0; point < runs_.size(); ++point) {
    if (runs_[point]) continue;
    if (!failed_earlier_.contains(inputs_.fingerprints()[point])) return {};
    points.push_back(point);
  }
  return points;
}

SweepProgress SweepLedger::progress() {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

std::vector<SweepRun> SweepLedger::take_runs() {
  const std::scoped_lock lock(mutex_);
  if (progress_.finished < progress_.runs) return {};
  std::vector<SweepRun> runs(runs_.size());
  std::ranges::transform(runs_, runs.begin(), [](auto& run) { return std::move(*run); });
  return runs;
}

void SweepLedger::note(Fingerprint fingerprint, const SweepRun& run) {
  for (auto [entry, end] = points_.equal_range(fingerprint); entry != end; ++entry) {
    std::optional<SweepRun>& slot = runs_[entry->second];
    if (slot && slot->chart.empty() && !run.chart.empty() && slot->status == run.status) slot = run;
    if (slot) continue;
    slot = run;
    ++progress_.finished;
    if (!run.is_done()) ++progress_.failed;
  }
}

void SweepLedger::read_news(bool is_first) {
  if (!journal_) return;
  const Clock::time_point start = Clock::now();
  journal_->read_news([&](Fingerprint key, const SweepRun& run) {
    if (!points_.contains(key) || !inputs_.are_current(run.files)) return;
    if (is_first && (run.status == RunStatus::failed || (needs_charts_ && run.chart.empty()))) {
      failed_earlier_.insert(key);
    } else {
      note(key, run);
    }
  });
  next_reading_ = start + std::chrono::milliseconds(100) + 10 * (Clock::now() - start);
}

}  // namespace tryst
