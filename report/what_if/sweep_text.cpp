#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/run/explanation.hpp"
#include "report/trust/trust_report.hpp"
#include "report/what_if/sweep_notes.hpp"
#include "report/what_if/sweep_report.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// A table whose first columns are a sweep's axes.
class SweepTable {
 public:
  SweepTable(const Sweep& sweep, std::string_view left_out, const TextRow& headings)
      : notes_(notes_on(sweep)) {
    for (const SweepAxis& axis : sweep.grid.axes()) {
      if (axis.key != left_out) axes_.push_back(&axis);
    }
    TextRow& row = rows_.emplace_back();
    for (const SweepAxis* axis : axes_) row.push_back(axis->key);
    row.insert(row.end(), headings.begin(), headings.end());
    alignment_ = std::string(axes_.size(), 'l') + std::string(headings.size() - 1, 'r');
  }

  /// A row for the runs at `points`. The last cell goes in the last column.
  void add(const std::vector<std::size_t>& points, TextRow cells) {
    cells.insert(cells.end() - 1, rows_.front().size() - axes_.size() - cells.size(), "");
    TextRow& row = rows_.emplace_back();
    for (const SweepAxis* axis : axes_) row.push_back(axis->at(points.front()));
    row.insert(row.end(), cells.begin(), cells.end());

    std::set<std::size_t> notes;
    for (const std::size_t point : points) {
      for (const std::size_t note : notes_.of_run[point]) {
        if (notes_.all[note].tells_runs_apart) notes.insert(note);
      }
    }
    for (const std::size_t note : notes)
      row.back() += (row.back().empty() ? "" : " ") + mark_of(note);
  }

  std::string text() const {
    std::string text = in_columns(rows_, alignment_) + (marked_.empty() ? "" : "\n");
    for (std::size_t i = 0; i < std::min(marked_.size(), most_notes); ++i) {
      text += fmt::format("[{}] {}\n", i + 1, notes_.all[marked_[i]].text);
    }
    if (marked_.size() > most_notes) text += "[+] Other notes, which --json and --html have.\n";
    return text;
  }

 private:
  static constexpr std::size_t most_notes = 20;

  std::string mark_of(std::size_t note) {
    const auto place = static_cast<std::size_t>(std::ranges::find(marked_, note) - marked_.begin());
    if (place == marked_.size() && place <= most_notes) marked_.push_back(note);
    return place < most_notes ? fmt::format("[{}]", place + 1) : "[+]";
  }

  SweepNotes notes_;
  /// In the order of their first rows.
  std::vector<std::size_t> marked_;
  std::vector<const SweepAxis*> axes_;
  std::vector<TextRow> rows_;
  std::string alignment_;
};

std::string cause_of_failure(const SweepRun& run) {
  return run.text.substr(0, run.text.find('\n'));
}

std::string longest_wait(const Json& reasons) {
  std::string label;
  double longest = 0;
  for (const Reason reason : all_reasons) {
    const double seconds = reasons.at(fmt::format("{}_s", name_of(reason)));
    if (!is_waiting(reason) || seconds <= longest) continue;
    longest = seconds;
    label = label_of(reason);
  }
  return label;
}

std::string table_of_runs(const Sweep& sweep) {
  SweepTable table(sweep, "", {"Time", "Compute", "MPI", "Waiting", "Longest wait"});
  for (std::size_t point = 0; point < sweep.runs.size(); ++point) {
    const SweepRun& run = sweep.runs[point];
    if (!run.is_done()) {
      table.add({point}, {std::string(name_of(run.status)), cause_of_failure(run)});
      continue;
    }
    const Json fields = Json::parse(run.text);
    const double compute = fields["mean_rank"]["compute_s"];
    const double mpi = fields["mean_rank"]["mpi_s"];
    const double waiting = fields["mean_rank"]["waiting_s"];
    const double total = compute + mpi + waiting;
    table.add({point}, {to_string(run.time), percent(compute, total), percent(mpi, total),
                        percent(waiting, total), longest_wait(fields["reasons"])});
  }
  return table.text();
}

std::string failures_in(const Sweep& sweep, const SeedGroup& group) {
  const auto failed = std::ranges::find_if(
      group.points, [&](std::size_t point) { return !sweep.runs[point].is_done(); });
  if (failed == group.points.end()) return "";
  return fmt::format("{} of {} did not finish; seed {}: {}", group.points.size() - group.finished,
                     group.points.size(), sweep.grid.axis("seed")->at(*failed),
                     cause_of_failure(sweep.runs[*failed]));
}

std::string table_over_seeds(const Sweep& sweep, const std::vector<SeedGroup>& groups) {
  const auto shown = [](double seconds) { return to_string(Time::from_seconds(seconds)); };
  SweepTable table(sweep, "seed", {"Mean time", "95% interval", "Least", "Most", ""});
  bool seed_matters = false;
  for (const SeedGroup& group : groups) {
    const std::size_t point = group.points.front();
    if (!group.seconds) {
      table.add(group.points,
                {std::string(name_of(sweep.runs[point].status)), failures_in(sweep, group)});
      continue;
    }
    const auto& [mean, margin, least, most] = *group.seconds;
    seed_matters |= least != most || group.finished < group.points.size();
    table.add(group.points, {shown(mean), margin ? "+/- " + shown(*margin) : "", shown(least),
                             shown(most), failures_in(sweep, group)});
  }
  const bool is_flat = !seed_matters && sweep.progress.failed == 0;
  return table.text() + (is_flat ? "\nThe seed changes no time here.\n" : "");
}

}  // namespace

std::string sweep_text(const Sweep& sweep) {
  const SweepGrid& grid = sweep.grid;
  const std::vector<SeedGroup> groups = groups_over_seeds(sweep);
  const bool is_grouped = !groups.empty() && groups.front().points.size() > 1;
  std::string title = counted(std::ssize(sweep.runs), "run");
  if (!grid.axis("workload")) title += " of " + grid.base().workload;
  if (!grid.axis("machine")) title += " on " + grid.base().machine.name;
  if (is_grouped) title += ", over " + counted(std::ssize(groups.front().points), "seed");
  if (const auto fixed = grid.fixed_options(); !fixed.empty())
    title += fmt::format("\nAll with {}", fmt::join(fixed, " "));
  return title + "\n\n" + (is_grouped ? table_over_seeds(sweep, groups) : table_of_runs(sweep)) +
         "\n" + trust_line(trust_in(sweep));
}

std::string journal_note(const Sweep& sweep) {
  const auto& [finished, runs, resumed, failed] = sweep.progress;
  if (!sweep.share.is_shared()) {
    if (resumed == 0) return "";
    return fmt::format("{} of {} runs came from {}.\n", resumed, runs, sweep.journal);
  }
  if (!sweep.runs.empty()) {
    return fmt::format(
        "Up to {} processes shared the sweep through {}, which can go once all have ended.\n",
        sweep.share.count, sweep.journal);
  }
  if (sweep.share.role == SweepShare::Role::helper) return "";
  return fmt::format(
      "Part {} of {} is done, and {} has {} of {} runs. The last part to finish reports; so does "
      "the same command with --part 1/1, which runs what is missing.\n",
      sweep.share.index + 1, sweep.share.count, sweep.journal, finished, runs);
}

}  // namespace tryst
