#include "study/jobs/shared_run.hpp"

#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "network/models/models.hpp"
#include "study/job_protocols.hpp"

namespace tryst {
namespace {

/// A job with all that it refers to.
struct RunningJob {
  RunningJob(const Scenario& scenario, Network& network, Simulation& simulation,
             const JobOptions& options)
      : localities(localities_of(scenario.placement, scenario.machine)),
        protocols(protocols_for(scenario.machine, scenario.placement)),
        job(scenario.workload, localities, protocols, scenario.machine.collectives, network,
            simulation, with_hops(options, *scenario.topology, scenario.placement)) {}

  bool is_finished() const { return job.ranks_finished() == std::ssize(localities); }

  std::vector<Locality> localities;
  ProtocolConfig protocols;
  Job job;
};

/// The jobs share a machine, but each binds its own ranks.
MachineRequest with_binding_of(const MachineRequest& own, MachineRequest machine) {
  const auto is_binding = [](const auto& setting) { return setting.first == "node.bind"; };
  std::erase_if(machine.settings, is_binding);
  std::ranges::copy_if(own.settings, back_inserter(machine.settings), is_binding);
  return machine;
}

std::vector<SharedJob> place_jobs(std::vector<ScenarioRequest> requests) {
  std::vector<SharedJob> jobs;
  std::vector<NodeId> taken;
  const MachineRequest machine = requests.front().machine;
  for (ScenarioRequest& request : requests) {
    request.machine = with_binding_of(request.machine, machine);
    request.seed = requests.front().seed;
    request.limits = requests.front().limits;
    request.taken = taken;
    jobs.push_back(
        {located({fmt::format("job {}", jobs.size() + 1)}, [&] { return prepare(request); })});
    std::ranges::copy(nodes_of(jobs.back().scenario.placement), back_inserter(taken));
  }
  return jobs;
}

std::vector<NodeId> idle_nodes(const std::vector<SharedJob>& jobs, const Topology& topology) {
  std::vector<NodeId> taken;
  for (const SharedJob& job : jobs)
    std::ranges::copy(nodes_of(job.scenario.placement), back_inserter(taken));
  std::vector<NodeId> idle = allocate({"all", 0, 0, taken}, topology).nodes;
  if (idle.size() < 2) throw InputError({"--background"}, "it needs two nodes that no job has");
  return idle;
}

/// Jobs and background traffic on one network.
class SharedMachine final : private Coordinator {
 public:
  SharedMachine(SharedRun& run, const std::optional<BackgroundLoad>& load)
      : run_(run), simulation_(lookahead_on(run.jobs.back().scenario)) {
    const Scenario& last = run.jobs.back().scenario;
    network_ = make_network(*last.topology, last.machine.network, simulation_, last.request.seed);
    for (const SharedJob& job : run.jobs) {
      running_.emplace_back(job.scenario, *network_, simulation_,
                            JobOptions{.seed = last.request.seed,
                                       .limits = last.request.limits,
                                       .on_payload = [this](Rank, Rank, Bytes) {
                                         last_payload_ = simulation_.now();
                                       }});
      patience_ = std::max(patience_, job.alone.scaled(worst_slowdown));
    }
    if (!load) return;
    const std::vector<NodeId> idle = idle_nodes(run.jobs, *last.topology);
    run.background_nodes = std::ssize(idle);
    background_.emplace(*load, idle, *network_, simulation_, last.request.seed);
    simulation_.add_coordinator(*this);
  }

  void run() {
    constexpr std::size_t links_shown = 5;
    simulation_.run();
    for (std::size_t i = 0; i < running_.size(); ++i)
      run_.jobs[i].together = running_[i].job.finish();
    run_.busiest_links = network_->busiest_links(links_shown);
    if (gave_up_)
      run_.warnings.emplace_back(
          "the background traffic stopped early, since the jobs seemed stuck");
  }

 private:
  static constexpr double worst_slowdown = 100;

  static Time lookahead_on(const Scenario& scenario) {
    return lookahead_of(*scenario.topology, scenario.machine.network, scenario.machine.protocols);
  }

  /// The background must also end when a job is stuck, or the deadlock would never be reported.
  std::optional<EventError> settle() override {
    const bool finished = std::ranges::all_of(running_, &RunningJob::is_finished);
    background_->run_until(finished ? Time() : last_payload_ + patience_);
    gave_up_ = gave_up_ || (!finished && simulation_.now() > last_payload_ + patience_);
    return std::nullopt;
  }

  SharedRun& run_;
  Simulation simulation_;
  std::unique_ptr<Network> network_;
  std::deque<RunningJob> running_;
  std::optional<BackgroundTraffic> background_;
  Time last_payload_;
  Time patience_;
  bool gave_up_ = false;
};

}  // namespace

SharedRun simulate_shared(const SharedRunRequest& request) {
  SharedRun run{place_jobs(request.jobs)};
  for (SharedJob& job : run.jobs) {
    const JobResult alone = simulate(job.scenario).job;
    job.alone = alone.time;
    for (const std::string& warning : alone.warnings) {
      if (std::ranges::count(run.warnings, warning) == 0) run.warnings.push_back(warning);
    }
  }
  SharedMachine(run, request.background).run();
  return run;
}

}  // namespace tryst
