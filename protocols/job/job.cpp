#include "protocols/job/job.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <malloc.h>

#include "network/models/models.hpp"
#include "protocols/calls/collective_check.hpp"
#include "protocols/explain/leftovers.hpp"
#include "protocols/explain/overlap_meter.hpp"
#include "protocols/explain/path_finder.hpp"
#include "protocols/explain/site_profile.hpp"
#include "protocols/job/deaths.hpp"
#include "protocols/job/switch_roots.hpp"
#include "protocols/job/watchdog.hpp"
#include "sim/noise/detour_file.hpp"
#include "sim/text.hpp"
#include "workload/loops/loop_region.hpp"

namespace tryst {
namespace {

/// The observers that a job's options ask for.
class Onlookers final : private Observer {
 public:
  Onlookers(const JobOptions& options, const Workload& workload, Rank ranks,
            const Scheduler& scheduler)
      : options_(options) {
    if (options.observer) all.add(*options.observer);
    if (options.on_payload || options.on_return) all.add(*this);
    if (!options.explain) return;
    all.add(paths_.emplace(ranks, workload.lines_repeat, !workload.region.empty()));
    all.add(sites_.emplace(ranks, workload.lines_repeat));
    all.add(overlap_.emplace(ranks, scheduler));
  }

  std::optional<Explanation> explanation(const SourceMap& source) const {
    constexpr std::size_t most_parts = 48;
    if (!paths_ || !overlap_ || !sites_) return std::nullopt;
    Explanation explanation{paths_->critical_path(), overlap_->overlap()};
    CriticalPath& path = explanation.critical_path;
    explanation.sites = sites_->sites(source, path);
    join_by_site(path.parts, source);
    keep_longest(path.parts, most_parts);
    return explanation;
  }

  Observers all;

 private:
  void sends(Rank source, Rank destination, Bytes bytes) override {
    if (options_.on_payload) options_.on_payload(source, destination, bytes);
  }
  void returned(const Processor& thread, const Operation& call) override {
    if (options_.on_return && thread.thread == 0) {
      options_.on_return(thread.rank, call, thread.clock);
    }
  }

  const JobOptions& options_;
  std::optional<PathFinder> paths_;
  std::optional<OverlapMeter> overlap_;
  std::optional<SiteProfile> sites_;
};

std::optional<Detours> detours_of(const NoiseConfig& noise, std::uint64_t seed) {
  if (noise.kind == NoiseKind::none) return std::nullopt;
  return Detours(noise, cycle_of(noise), seed);
}

/// The ranks share a quarter of the limit.
std::int64_t patience_of(const Limits& limits, Rank ranks) {
  constexpr std::int64_t most_sharers = 250;
  return limits.idle_polls / 4 / std::min<std::int64_t>(ranks, most_sharers);
}

}  // namespace

Time lookahead_of(const Topology& topology, const NetworkConfig& network,
                  const ProtocolConfig& protocols) {
  return lookahead_of(topology, network, protocols.mpi.long_protocol == LongProtocol::put);
}

Parallelism parallelism_of(const Workload& workload, const JobOptions& options,
                           std::span<const Locality> localities) {
  const auto [threads, grain] = options.parallelism;
  const bool is_watched =
      options.explain || options.on_payload || options.on_return || options.observer != nullptr;
  const std::size_t most = is_watched || workload.may_print ? 1 : localities.size() / grain;
  return {static_cast<int>(std::clamp<std::size_t>(most, 1, threads)), grain};
}

/// What the whole job has in common, and what it settles after each window.
class Job::Parts final : private Coordinator {
 public:
  Parts(const Workload& workload, std::span<const Locality> localities,
        const ProtocolConfig& config, const CollectiveConfig& collectives, Network& network,
        Simulation& simulation, JobOptions options)
      : options_(std::move(options)),
        directory_(localities, simulation),
        tree_(config.node, directory_),
        affinity_(config, directory_, tree_, network.idle().topology()),
        onlookers_(options_, workload, directory_.ranks(), simulation.scheduler(0)),
        noise_(detours_of(config.noise, options_.seed)),
        program_(workload.start(context_for(localities, simulation))),
        setting_{workload,      config,
                 collectives,   directory_,
                 tree_,         affinity_,
                 detector_,     noise_ ? &*noise_ : nullptr,
                 options_.seed, patience_of(options_.limits, directory_.ranks()),
                 *program_,     network,
                 factory_,      onlookers_.all,
                 on_match_},
        shards_(setting_, simulation) {
    if (collectives.switches.is_on()) simulation.add_coordinator(switch_roots_);
    simulation.add_coordinator(deaths_);
    simulation.add_coordinator(*this);
  }

  const Shards& shards() const { return shards_; }
  JobResult finish();

 private:
  RunContext context_for(std::span<const Locality> localities, Simulation& simulation);
  std::optional<EventError> settle() override;
  std::vector<std::string> describe_leftovers() const;
  void restrict_to_region(JobResult& result) const;

  JobOptions options_;
  Directory directory_;
  NodeTree tree_;
  NicAffinity affinity_;
  Communicators communicators_{directory_.ranks()};
  CommunicatorFactory factory_{communicators_};
  FailureDetector detector_{communicators_, directory_.ranks()};
  Onlookers onlookers_;
  std::optional<Detours> noise_;
  MatchListener on_match_;
  std::unique_ptr<Program> program_;
  JobSetting setting_;
  Shards shards_;
  SourceMap source_ = setting_.workload.source();
  CollectiveCheck collective_check_{source_, communicators_};
  SwitchRoots switch_roots_{setting_, shards_};
  Deaths deaths_{setting_, detector_, shards_};
  Watchdog watchdog_{setting_, shards_, options_.limits.idle_polls};
};

RunContext Job::Parts::context_for(std::span<const Locality> localities, Simulation& simulation) {
  return {.communicators = &communicators_,
          .seed = options_.seed,
          .limits = options_.limits,
          .hops = options_.hops,
          .shards = simulation.shards(),
          .shard_of = [this, &simulation](
                          Rank rank) { return simulation.shard_of(directory_.node_of(rank)); },
          .localities = localities,
          .now = [&simulation] { return simulation.scheduler(0).now(); },
          .declare =
              [this](std::span<const Rank> members) {
                return communicators_.add({members.begin(), members.end()});
              },
          .on_match = &on_match_};
}

std::optional<EventError> Job::Parts::settle() {
  onlookers_.all.notify<&Observer::window_ended>();
  watchdog_.check_polls();
  bool has_news = false;
  for (const auto& shard : shards_) {
    if (!shard->collective_log.has_news()) continue;
    collective_check_.add(shard->collective_log);
    has_news = true;
  }
  return has_news ? collective_check_.verdict() : std::nullopt;
}

std::vector<std::string> Job::Parts::describe_leftovers() const {
  std::vector<std::string> warnings =
      collective_check_.describe_unfinished([&](Rank rank, CommId comm) {
        return shards_.of(rank).collective_log.calls_made(directory_.index_of(rank), comm);
      });
  Leftovers leftovers;
  for (const auto& shard : shards_) leftovers.add(shard->nodes);
  std::ranges::move(leftovers.warnings(source_), std::back_inserter(warnings));
  return warnings;
}

void Job::Parts::restrict_to_region(JobResult& result) const {
  std::set<std::string> names;
  RegionResult region{.run_time = result.time};
  for (const auto& shard : shards_) {
    names.insert(shard->regions.names().begin(), shard->regions.names().end());
    shard->regions.add_to(region);
  }
  result.region_names.assign(names.begin(), names.end());
  const Workload& workload = setting_.workload;
  if (workload.region.empty()) return;
  if (region.ranks == 0) {
    names.emplace(loop_region);
    const std::vector<std::string_view> known(names.begin(), names.end());
    throw InputError({"--region"}, fmt::format("{} has no region \"{}\"; {}", workload.file,
                                               workload.region, suggest(workload.region, known)));
  }
  result.region = region;
  result.time = {};
  for (Rank rank = 0; rank < directory_.ranks(); ++rank) {
    result.ranks[rank] = shards_.of(rank).regions.result_of(directory_.index_of(rank));
    result.time = std::max(result.time, result.ranks[rank].finish);
  }
}

JobResult Job::Parts::finish() {
  constexpr Rank most_ranks_untrimmed = 100'000;
  watchdog_.check_finished(deaths_.have_struck());
  JobResult result;
  if (!deaths_.have_struck()) result.warnings = describe_leftovers();
  deaths_.write_to(result);
  std::ranges::move(program_->warnings(), std::back_inserter(result.warnings));

  Tally tally;
  for (const auto& shard : shards_) tally += shard->tally;
  tally.write_to(result);
  if (setting_.config.nic.matching != NicMatching::software) result.offload = tally.offload();
  result.explanation = onlookers_.explanation(source_);

  // The heap is holding on to all that the run has freed, and would not use it for so long a list.
  if (directory_.ranks() > most_ranks_untrimmed) malloc_trim(0);
  result.ranks.reserve(directory_.ranks());
  for (Rank rank = 0; rank < directory_.ranks(); ++rank) {
    result.ranks.push_back(shards_.of(rank).interpreter.result_of(shards_.process(rank).main));
    result.time = std::max(result.time, result.ranks.back().finish);
  }
  restrict_to_region(result);
  return result;
}

Job::Job(const Workload& workload, std::span<const Locality> localities,
         const ProtocolConfig& config, const CollectiveConfig& collectives, Network& network,
         Simulation& simulation, JobOptions options)
    : parts_(std::make_unique<Parts>(workload, localities, config, collectives, network, simulation,
                                     std::move(options))) {}

Job::~Job() = default;

Rank Job::ranks_finished() const { return parts_->shards().ranks_finished(); }

JobResult Job::finish() { return parts_->finish(); }

std::vector<AlgorithmChoice> Job::algorithms() const {
  std::vector<AlgorithmChoice> all;
  for (const auto& shard : parts_->shards()) {
    std::ranges::move(shard->planner.choices(), std::back_inserter(all));
    std::ranges::move(shard->streams.planner().choices(), std::back_inserter(all));
  }
  return merged(std::move(all));
}

}  // namespace tryst
