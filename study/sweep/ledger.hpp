#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "study/sweep/journal.hpp"
#include "study/sweep/sweep.hpp"

namespace tryst {

/// The runs of a sweep that are finished so far, by any thread or process.
class SweepLedger {
 public:
  /// Begins with what the journal holds. There may be none. One that is not needed is given up
  /// if it cannot be written. With `needs_charts`, an earlier run that has none counts as failed.
  SweepLedger(SweepInputs& inputs, std::shared_ptr<SweepJournal> journal, bool needs_journal,
              bool needs_charts, std::function<void(const SweepProgress&)> on_progress);

  bool has(std::size_t point);
  /// A run that might go better another time is not `lasting`, and stays out of the journal.
  void enter(std::size_t point, const SweepRun& run, bool is_lasting);
  void tell_progress();

  void read_journal();
  /// The same, but seldom enough that it costs little, even with a thousand processes.
  void read_journal_if_due();

  /// The unfinished points, if all of them had failed before this process began. Such a failure is
  /// not taken from the journal, as it may have been for lack of a file that is there now.
  std::vector<std::size_t> points_to_retry();

  SweepProgress progress();
  /// Why the journal was given up, or nothing.
  const std::string& journal_failure() const { return journal_failure_; }
  /// By point, if all are finished, and otherwise none. It leaves the ledger empty.
  std::vector<SweepRun> take_runs();

 private:
  using Clock = std::chrono::steady_clock;

  void note(Fingerprint fingerprint, const SweepRun& run);
  void read_news(bool is_first = false);

  std::mutex mutex_;
  SweepInputs& inputs_;
  std::unordered_multimap<Fingerprint, std::size_t> points_;
  std::vector<std::optional<SweepRun>> runs_;
  std::unordered_set<Fingerprint> failed_earlier_;
  std::shared_ptr<SweepJournal> journal_;
  bool needs_journal_;
  bool needs_charts_;
  std::string journal_failure_;
  Clock::time_point next_reading_;
  SweepProgress progress_;
  std::function<void(const SweepProgress&)> on_progress_;
};

}  // namespace tryst
