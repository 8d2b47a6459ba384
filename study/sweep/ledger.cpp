#include "study/sweep/ledger.hpp"

#include <algorithm>

namespace tryst {

SweepLedger::SweepLedger(std::vector<Fingerprint> fingerprints,
                         std::shared_ptr<SweepJournal> journal, bool needs_journal,
                         std::function<void(const SweepProgress&)> on_progress)
    : fingerprints_(std::move(fingerprints)),
      runs_(fingerprints_.size()),
      journal_(std::move(journal)),
      needs_journal_(needs_journal),
      progress_{.runs = runs_.size()},
      on_progress_(std::move(on_progress)) {
  for (std::size_t i = 0; i < runs_.size(); ++i) points_.emplace(fingerprints_[i], i);
  read_news();
  progress_.resumed = progress_.finished;
}

bool SweepLedger::has(std::size_t point) {
  const std::scoped_lock lock(mutex_);
  return runs_[point].has_value();
}

void SweepLedger::enter(std::size_t point, const SweepRun& run, bool is_lasting) {
  const std::scoped_lock lock(mutex_);
  note(fingerprints_[point], run);
  try {
    if (journal_ && is_lasting) journal_->append(fingerprints_[point], run);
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
    if (slot) continue;
    slot = run;
    ++progress_.finished;
    if (!run.is_done()) ++progress_.failed;
  }
}

void SweepLedger::read_news() {
  if (!journal_) return;
  const Clock::time_point start = Clock::now();
  journal_->read_news([this](Fingerprint key, const SweepRun& run) { note(key, run); });
  next_reading_ = start + std::chrono::milliseconds(100) + 10 * (Clock::now() - start);
}

}  // namespace tryst
