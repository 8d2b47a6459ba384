#include "study/diagnosis/diagnosis.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include <fmt/format.h>

#include "sim/parallel.hpp"
#include "sim/text.hpp"
#include "study/diagnosis/mapping_source.hpp"
#include "study/traffic_workload.hpp"

namespace tryst {
namespace {

constexpr std::int64_t fewest_samples = 20;

void check_amount(const char* option, std::int64_t amount, std::int64_t least, std::int64_t most) {
  if (amount >= least && amount <= most) return;
  throw InputError({option}, fmt::format("it must be from {} to {}", least, with_commas(most)));
}

struct DrawnMapping {
  std::uint64_t number = 0;
  NetworkFeatures features{};
};

class Diagnoser {
 public:
  Diagnoser(const DiagnosisRequest& request, Diagnosis& diagnosis,
            const std::function<void(const std::string&)>& on_progress)
      : request_(request),
        diagnosis_(diagnosis),
        scenario_(diagnosis.scenario),
        on_progress_(on_progress),
        candidates_(read_candidates()),
        traffic_(traffic_of(scenario_)),
        source_(scenario_) {}

  void run() {
    sweep_mappings();
    if (std::ssize(diagnosis_.samples) < fewest_samples) return;
    const std::span<const MappingSample> all = diagnosis_.samples;
    const auto training = all.first(all.size() - all.size() / 4);
    on_progress_("fitting the model");
    const Learning learning = learn_from(training);
    if (learning.settings.features.empty()) return;

    const TimeModel model(training, learning.settings);
    diagnosis_.learning = learning;
    diagnosis_.held_out = all.size() - training.size();
    diagnosis_.score = score_of(model, all.last(diagnosis_.held_out));
    for (const auto& sample : all) diagnosis_.predicted.push_back(model.predict(sample.features));
    // Once it has its score, the model may learn from the held-out mappings too.
    rank_candidates(TimeModel(all, learning.settings), all);
  }

 private:
  std::vector<Placement> read_candidates() const {
    std::vector<Placement> placements;
    ScenarioRequest other = scenario_.request;
    for (const std::string& name : request_.candidates) {
      other.mapping = name;
      placements.push_back(prepare(other, [&] { return scenario_.workload; }).placement);
    }
    return placements;
  }

  /// Mirror images have the same features and the same time, and would let a held-out mapping into
  /// the training. So each set of features is drawn once, and a small job may run out of them.
  std::vector<DrawnMapping> draw_mappings(std::size_t count) {
    constexpr int most_rounds = 10;
    std::vector<DrawnMapping> drawn;
    for (int round = 0; round < most_rounds && drawn.size() < count; ++round) {
      on_progress_(fmt::format("{} of {} mappings drawn", drawn.size(), count));
      std::vector<DrawnMapping> more(std::max(count - drawn.size(), count / 4));
      for (DrawnMapping& mapping : more) mapping.number = next_number_++;
      for_each_in_parallel(more.size(), [&](std::size_t i) {
        more[i].features = features_of(scenario_, traffic_, source_.at(more[i].number));
      });
      for (const DrawnMapping& mapping : more) {
        if (drawn.size() < count && seen_.insert(mapping.features).second) drawn.push_back(mapping);
      }
    }
    return drawn;
  }

  Time time_of(const Placement& placement) const {
    Scenario placed = scenario_;
    placed.placement = placement;
    return simulate(placed).job.time;
  }

  void sweep_mappings() {
    std::vector<DrawnMapping> drawn = draw_mappings(request_.samples);
    Random(scenario_.request.seed).shuffle(std::span(drawn));
    diagnosis_.samples.resize(drawn.size());
    std::mutex lock;
    std::size_t done = 0;
    for_each_in_parallel(drawn.size(), [&](std::size_t i) {
      diagnosis_.samples[i] = {drawn[i].features, time_of(source_.at(drawn[i].number))};
      const std::scoped_lock held(lock);
      on_progress_(fmt::format("{} of {} mappings simulated", ++done, drawn.size()));
    });
  }

  bool is_outside(std::span<const MappingSample> training, const NetworkFeatures& features) const {
    return std::ranges::any_of(diagnosis_.learning->settings.features, [&](std::size_t i) {
      const auto [least, most] =
          std::ranges::minmax(training, {}, [&](const auto& sample) { return sample.features[i]; });
      return features[i] < least.features[i] || features[i] > most.features[i];
    });
  }

  void rank_candidates(const TimeModel& model, std::span<const MappingSample> training) {
    std::vector<RankedMapping>& ranking = diagnosis_.ranking;
    const auto add = [&](std::string name, const NetworkFeatures& features) {
      ranking.push_back(
          {std::move(name), features, model.predict(features), is_outside(training, features)});
    };
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      add(request_.candidates[i], features_of(scenario_, traffic_, candidates_[i]));
    }
    const std::vector<DrawnMapping> unseen = draw_mappings(request_.unseen);
    for (std::size_t i = 0; i < unseen.size(); ++i) {
      add(fmt::format("unseen {}", i + 1), unseen[i].features);
    }
    if (ranking.empty()) return;

    const std::size_t best =
        std::ranges::min_element(ranking, {}, &RankedMapping::predicted) - ranking.begin();
    diagnosis_.best = best < candidates_.size()
                          ? candidates_[best]
                          : source_.at(unseen[best - candidates_.size()].number);
    diagnosis_.best_time = time_of(diagnosis_.best);
    std::ranges::stable_sort(ranking, {}, &RankedMapping::predicted);
  }

  const DiagnosisRequest& request_;
  Diagnosis& diagnosis_;
  const Scenario& scenario_;
  const std::function<void(const std::string&)>& on_progress_;
  std::vector<Placement> candidates_;
  TrafficMatrix traffic_;
  MappingSource source_;
  std::uint64_t next_number_ = 0;
  std::set<NetworkFeatures> seen_;
};

}  // namespace

Diagnosis diagnose(const DiagnosisRequest& request,
                   const std::function<void(const std::string&)>& on_progress) {
  check_amount("--samples", request.samples, fewest_samples, 5000);
  check_amount("--unseen", request.unseen, 0, 100'000);
  Diagnosis diagnosis{prepare(request.scenario)};
  const RunResult given = simulate(diagnosis.scenario);
  diagnosis.given_time = given.job.time;
  diagnosis.warnings = given.job.warnings;
  Diagnoser(request, diagnosis, on_progress).run();
  if (diagnosis.learning && diagnosis.score.correlation < 0.9) {
    diagnosis.warnings.emplace_back(
        "The model orders mappings poorly if it was not fitted to them. Its features take all "
        "traffic to flow at once, so they miss waiting, and messages that are sent at different "
        "times.");
  }
  return diagnosis;
}

}  // namespace tryst
