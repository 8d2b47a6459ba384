#include "study/tune/trial_runner.hpp"

#include <algorithm>
#include <exception>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "sim/files/file_guard.hpp"
#include "sim/parallel.hpp"
#include "study/trust/assumed_values.hpp"
#include "study/tune/lower_bound.hpp"

// In the journal, a run that has passed its limit has no text. That of another has what ran,
// whether that was a fall-back, and the warnings. A forecast has its messages there.
namespace tryst {
namespace {

constexpr char field_end = '\x1f';

// A run smaller than this takes some milliseconds, and its time is worth more than they are.
constexpr std::int64_t messages_worth_saving = 20'000;
constexpr std::uint64_t events_worth_saving = 20'000;

struct PastLimit : std::exception {};

std::string record_of(const RunResult& result, CollectiveKind kind) {
  std::string ran = "none";
  bool fell_back = false;
  for (const AlgorithmChoice& choice : result.algorithms) {
    if (choice.kind != kind || choice.is_inner) continue;
    ran = algorithm_label(choice.algorithm, choice.radix, choice.segment);
    fell_back = choice.is_fallback;
  }
  std::string record = fmt::format("{1}{0}{2}{0}", field_end, ran, fell_back);
  for (const std::string& warning : result.job.warnings) record += warning + field_end;
  return record;
}

void read_record(const std::string& record, Trial& trial, std::set<std::string>& warnings) {
  std::istringstream fields(record);
  std::string field;
  std::getline(fields, trial.ran, field_end);
  std::getline(fields, field, field_end);
  trial.fell_back = field == "true";
  while (std::getline(fields, field, field_end)) warnings.insert(field);
}

}  // namespace

TrialRunner::TrialRunner(const TuneRequest& request, Tuning& tuning, Progress on_progress)
    : tuning_(tuning),
      budget_(request.budget),
      on_progress_(std::move(on_progress)),
      is_journal_named_(!request.journal.empty()) {
  inputs_.add("tune").add(digester_.digest_of_program());
  for (const std::string& file : tuning.files) inputs_.add(file).add(digester_.digest_of(file));
  Digest whole;
  for (const TuneCase& tuned : tuning.cases) {
    whole.add(digest_of(tuned, {}).value());
    trials_ += 1 + tuned.trials.size();
  }
  open_journal(is_journal_named_
                   ? request.journal
                   : fmt::format("tune-{:08x}.journal", static_cast<std::uint32_t>(whole.value())));
}

TrialRunner::~TrialRunner() {
  if (earlier_.empty() && !has_written_) discard_journal();
}

void TrialRunner::open_journal(const std::string& folder) {
  try {
    journal_.emplace(folder);
  } catch (const InputError& error) {
    if (is_journal_named_) throw;
    tuning_.warnings.insert(fmt::format("{}. To be able to resume, see --journal.", error.what()));
    return;
  }
  tuning_.journal = folder;
  journal_->read_news([&](Fingerprint key, const SweepRun& run) { earlier_.emplace(key, run); });
}

void TrialRunner::discard_journal() {
  if (journal_ && !is_journal_named_) journal_->remove();
  journal_.reset();
}

void TrialRunner::forecast(const TuneCase& tuned, Trial& trial) try {
  const SweepRun run = recall(digest_of(tuned, trial.variant).add("forecast").value(), [&] {
    const Forecast made = forecast_of(scenario_of(tuning_, tuned, trial.variant));
    return SweepRun{.time = made.least_time, .text = std::to_string(made.messages)};
  });
  trial.time = run.time;
  trial.messages = std::stoll(run.text);
} catch (const BudgetSpent&) {
  return;
}

void TrialRunner::run(std::vector<Attempt> attempts) {
  // Long runs go first, so that no core is left alone with one. Within a budget, short ones do.
  std::ranges::stable_sort(attempts, {}, [&](const Attempt& attempt) {
    return budget_.is_limited() ? attempt.trial->messages : -attempt.trial->messages;
  });
  for_each_in_parallel(attempts.size(), [&](std::size_t i) {
    Trial& trial = *attempts[i].trial;
    const bool is_new = trial.standing == Standing::untried;
    try {
      settle(attempts[i]);
    } catch (const BudgetSpent&) {
      trial.standing = Standing::untried;
      return;
    }
    const std::scoped_lock lock(mutex_);
    if (is_new) on_progress_(++settled_, trials_);
  });
}

void TrialRunner::settle(const Attempt& attempt) {
  const TuneCase& tuned = *attempt.tuned;
  Trial& trial = *attempt.trial;
  trial.standing = Standing::dropped;
  if (trial.time > attempt.limit && trial.messages > messages_worth_saving) return;

  bool is_resumed = true;
  const SweepRun run =
      recall(digest_of(tuned, trial.variant).add(attempt.limit.count()).value(), [&] {
        is_resumed = false;
        return simulate_until(attempt.limit, scenario_of(tuning_, tuned, trial.variant),
                              tuned.kind);
      });
  const std::scoped_lock lock(mutex_);
  if (is_resumed) ++resumed_;
  if (run.text.empty()) {
    trial.time = std::max(trial.time, run.time);
    return;
  }
  trial.standing = Standing::timed;
  trial.time = run.time;
  read_record(run.text, trial, tuning_.warnings);
}

std::vector<Time> TrialRunner::times_under(const CollectiveConfig& collectives) try {
  Digest choices;
  choices.add(collectives.selection).add(collectives.selection_text.value_or(""));
  for (const std::string& variable : collectives.variables) choices.add(variable);
  std::vector<Time> times(tuning_.cases.size());
  for_each_in_parallel(times.size(), [&](std::size_t i) {
    const TuneCase& tuned = tuning_.cases[i];
    const auto make = [&] {
      Scenario scenario = scenario_of(tuning_, tuned, {});
      scenario.machine.collectives = collectives;
      return simulate_until(Time::max(), scenario, tuned.kind);
    };
    times[i] = recall(digest_of(tuned, {}).add(choices.value()).value(), make).time;
  });
  return times;
} catch (const BudgetSpent&) {
  return {};
}

Time TrialRunner::time_with(const TuneCase& tuned, const coll::Variant& variant,
                            const SettingTexts& settings) {
  Digest digest = digest_of(tuned, variant);
  for (const auto& [key, text] : settings) digest.add(key).add(text);
  const auto make = [&] {
    Scenario scenario = scenario_of(tuning_, tuned, variant);
    add_settings(scenario, settings);
    return SweepRun{.time = simulate_until(Time::max(), scenario, tuned.kind).time};
  };
  return recall(digest.value(), make).time;
}

Digest TrialRunner::digest_of(const TuneCase& tuned, const coll::Variant& variant) const {
  Digest digest = inputs_;
  digest.add(digest_of_options(tuning_.scenario_with(tuned.ranks).request));
  digest.add(name_of(tuned.kind)).add(tuned.size.count());
  return digest.add(variant.algorithm ? to_string(variant) : "");
}

SweepRun TrialRunner::recall(Fingerprint fingerprint, const std::function<SweepRun()>& make) {
  for (auto [entry, end] = earlier_.equal_range(fingerprint); entry != end; ++entry) {
    const SweepRun& run = entry->second;
    if (!digester_.are_unchanged(run.files)) continue;
    for (const auto& [path, digest] : run.files) note_input(path);
    return run;
  }

  budget_.check();
  FileDigests files;
  const InputListener listener(
      [&](const std::filesystem::path& path) { files.emplace(path, digester_.digest_of(path)); });
  SweepRun run = make();
  run.files = files;

  const std::scoped_lock lock(mutex_);
  try {
    if (journal_) journal_->append(fingerprint, run);
    has_written_ = true;
  } catch (const InputError& error) {
    if (is_journal_named_) throw;
    journal_.reset();
    tuning_.warnings.insert(fmt::format("{}.", error.what()));
  }
  return run;
}

SweepRun TrialRunner::simulate_until(Time limit, const Scenario& scenario,
                                     CollectiveKind kind) const {
  Time reached;
  const auto watch = [&](const RunProgress& progress) {
    budget_.check();
    // The clock may go on after the last rank has finished.
    if (progress.simulated <= limit || progress.ranks_finished == progress.ranks) return;
    reached = progress.simulated;
    if (progress.events > events_worth_saving) throw PastLimit();
  };
  try {
    const RunResult result = simulate(scenario, {.on_progress = watch});
    return {.time = result.job.time, .text = record_of(result, kind)};
  } catch (const PastLimit&) {
    return {.time = reached};
  }
}

}  // namespace tryst
