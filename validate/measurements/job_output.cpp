#include "validate/measurements/job_output.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "machine/binding.hpp"
#include "runner/job/stage.hpp"
#include "sim/text.hpp"
#include "validate/launch/launcher.hpp"
#include "validate/launch/real_binding.hpp"
#include "validate/measurements/benchmarks/osu.hpp"
#include "validate/measurements/readers.hpp"

namespace tryst {
namespace {

/// A plan of format 1 that calibrates has the cases of these benchmarks, and does not say so.
std::int64_t messages_in(const Case& item, Rank ranks) {
  const auto size = item.parameters.find("size");
  const auto bytes = size == item.parameters.end() ? std::nullopt : to_integer(size->second);
  if (!bytes) return 1;
  for (const char* name :
       {"Latency", "Bandwidth", "Multiple Bandwidth / Message Rate", "Bi-Directional Bandwidth"}) {
    const BenchmarkCase benchmark = case_of(*find_osu_benchmark(name), *bytes, ranks);
    if (benchmark.item.name == item.name && benchmark.item.parameters == item.parameters)
      return benchmark.messages;
  }
  return 1;
}

/// One job's part of the output, from its plan on.
class JobReader {
 public:
  JobReader(Location where, Plan plan, Measurements& into)
      : where_(std::move(where)), plan_(std::move(plan)), into_(&into), probed_{where_.file} {}

  void begin_stage(JobStage stage) {
    if (!plan_.calibrates || stage_) throw InputError("no stage can begin here");
    if (std::ranges::min(stage.ranks) < 0 ||
        std::ranges::max(stage.ranks) >= std::ssize(job_.sites))
      throw InputError("this stage has a rank that the job has not");
    stage_ = std::move(stage);
    staged_ = {.library = job_.library};
  }

  /// Tells whether that was the job's last.
  bool hear(const Record& heard) {
    const auto* cases = std::get_if<record::Cases>(&heard);
    if (cases && cases->count != (stage_ ? stage_->plan : plan_).cases.size()) refuse_results();
    add_record(stage_ ? staged_ : job_, heard);
    if (!std::holds_alternative<record::End>(heard)) return false;
    if (stage_) {
      end_stage(*std::exchange(stage_, {}));
      return false;
    }
    end_job();
    return true;
  }

  /// The stages of a calibration stand alone, so a time limit loses only the last ones.
  void end_early() {
    if (rows_ == 0)
      throw InputError(where_, "the results of this plan are cut off: did the job fail?");
    into_->warn(fmt::format(
        "{}: this job was cut off after {}, and the collectives on most nodes come last.",
        to_string(where_), counted(rows_, "row")));
    end_job();
  }

  bool calibrates() const { return plan_.calibrates; }

 private:
  [[noreturn]] static void refuse_results() {
    throw InputError("these results are not those of the plan above them");
  }

  /// Of all the job's ranks.
  Placement seats() const {
    Placement placement;
    for (const Locality& at : localities_of(job_.sites)) {
      const std::size_t rank = placement.size();
      placement.push_back({plan_.hosts.empty() ? at.node : plan_.nodes[plan_.hosts[rank]],
                           plan_.slots.empty() ? at.slot : plan_.slots[rank]});
    }
    return placement;
  }

  /// Empty if the runner did not bind the ranks.
  std::string bind() const {
    if (!plan_.binding || !std::ranges::all_of(job_.sites, &Site::is_bound)) return "";
    return binding_with(plan_.binding->cores);
  }

  void add_rows(const JobStage& stage, const Placement& placement, const Results& results) {
    const Plan& plan = stage.plan;
    if (results.cases.size() != plan.cases.size()) refuse_results();
    if (std::ranges::any_of(results.sites, &Site::is_oversubscribed)) {
      into_->warn(to_string(where_) +
                  ": this job had more ranks than cores, so its times mean little.");
    }
    for (std::size_t i = 0; i < plan.cases.size(); ++i) {
      MeasuredCase measured{.item = plan.cases[i],
                            .ranks = plan.ranks,
                            .ranks_per_node = most_ranks_on_a_node(placement),
                            .placement = placement,
                            .messages = stage.messages[i],
                            .where = where_,
                            .options = stage.label,
                            .bind = bind(),
                            .launched_per_node = stage.ranks.empty() ? 0 : slots_used(seats())};
      for (const Sample& sample : results.cases[i].samples)
        measured.times.push_back(std::max(sample.time / measured.messages, 1_ps));
      if (measured.times.empty()) throw InputError(measured.item.name + " has no samples");
      into_->add(std::move(measured));
      ++rows_;
    }
  }

  void end_stage(const JobStage& stage) {
    if (stage.kind != JobStage::Kind::rows) {
      probed_.launches.push_back({stage.plan, std::move(staged_), true});
      return;
    }
    const Placement all = seats();
    Placement placement;
    placement.reserve(stage.ranks.size());
    for (const Rank rank : stage.ranks) placement.push_back(all[rank]);
    add_rows(stage, placement, staged_);
  }

  void end_job() {
    if (const auto warning = unbound_warning(plan_, job_.sites))
      into_->warn(fmt::format("{}: {}", to_string(where_), *warning));
    if (plan_.calibrates) {
      probed_.bind = bind();
      if (!probed_.bind.empty()) probed_.node = job_.node;
      into_->jobs.push_back(std::move(probed_));
      return;
    }
    if (job_.sites.empty() || std::ssize(job_.sites) != plan_.ranks) refuse_results();
    JobStage whole{.plan = plan_};
    for (const Case& item : plan_.cases) whole.messages.push_back(messages_in(item, plan_.ranks));
    add_rows(whole, seats(), job_);
  }

  Location where_;
  Plan plan_;
  Measurements* into_;
  Results job_;
  std::optional<JobStage> stage_;
  Results staged_;
  ProbedJob probed_;
  std::int64_t rows_ = 0;
};

}  // namespace

bool read_job_output(const MeasurementFile& file, Measurements& into) {
  std::optional<JobReader> job;
  Location where{file.name};
  bool has_jobs = false;
  for (const std::string_view line : file.lines) {
    ++where.line;
    if (const std::size_t at = line.find(job_plan_mark); at != std::string_view::npos) {
      if (job) job->end_early();
      job.emplace(where, parse_plan(line.substr(at + job_plan_mark.size()), to_string(where)),
                  into);
      has_jobs = true;
    } else if (holds_stage(line) || holds_record(line)) {
      const bool is_cut = where.line == std::ssize(file.lines) && !file.ends_with_newline &&
                          !trim(line).ends_with("\"end\"}");
      if (is_cut && job && job->calibrates()) break;
      located(where, [&] {
        if (!job) throw InputError("these results have no plan above them, as job.sh prints it");
        if (holds_stage(line)) {
          job->begin_stage(parse_stage(line));
        } else if (job->hear(parse_record(line))) {
          job.reset();
        }
      });
    }
  }
  if (job) job->end_early();
  return has_jobs;
}

}  // namespace tryst
