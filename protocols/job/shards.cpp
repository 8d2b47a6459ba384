#include "protocols/job/shards.hpp"

namespace tryst {

namespace {

/// Whether a rank that has a node to itself starts as its NIC's only sender. That saves events and
/// changes no time. Observers must hear of departures as they happen.
bool may_be_only_sender(const JobSetting& job, Time lookahead) {
  const ProtocolConfig& config = job.config;
  return config.nic.matching == NicMatching::software && config.mpi.progress == Progress::polling &&
         config.mpi.eager_buffer == Bytes::max() && lookahead > Time() &&
         !job.observers.are_watching();
}

}  // namespace

Shards::Shards(const JobSetting& job, Simulation& simulation)
    : directory_(job.directory), simulation_(simulation) {
  for (int number = 0; number < simulation.shards(); ++number) {
    all_.push_back(std::make_unique<Shard>(job, number, simulation.scheduler(number)));
    simulation.set_handler(number, *all_.back());
  }
  const bool are_only_senders =
      directory_.nodes() == directory_.ranks() && may_be_only_sender(job, simulation.lookahead());
  for (Rank rank = 0; rank < directory_.ranks(); ++rank) {
    const bool stripes = job.config.nic.stripe_threshold != Bytes::max();
    for (std::int32_t rail = 0; rail < (stripes ? job.affinity.nics_beside(rank) : 1); ++rail)
      job.network.attach(job.affinity.port(rank, rail));
    if (const GpuNode& gpus = job.config.gpu.node; gpus.count > 0) {
      const Locality& at = directory_.locality(rank);
      job.network.attach({at.node, gpus.nic_of(gpus.gpu_of(at))});
    }
    Shard& shard = of(rank);
    Thread& main = shard.nodes.processes[directory_.index_of(rank)].main;
    main.is_only_sender = are_only_senders;
    main.rank = rank;
    main.line = job.workload.region.empty() ? 0 : outside_region;
    main.process = directory_.index_of(rank);
    main.state = Thread::State::running;
    main.wakes_at = Time();
    shard.cpus.await_core(main);
    scheduler_of(rank).post(directory_.node_of(rank), Time(), node_event::wake_up, main.process,
                            WakeUp{main.process});
  }
}

Rank Shards::ranks_finished() const {
  Rank finished = 0;
  for (const auto& shard : all_) finished += shard->interpreter.ranks_finished();
  return finished;
}

void Shards::post(Rank rank, Time time, Phase phase) const {
  const ProcessIndex process = directory_.index_of(rank);
  scheduler_of(rank).post(directory_.node_of(rank), time, phase, process, process);
}

void Shards::post_notice(const Message& message) const {
  const Rank rank = message.reader();
  of(rank).transport.count_departure();
  scheduler_of(rank).post(directory_.node_of(rank), message.arrival, node_event::notice,
                          directory_.index_of(rank), message);
}

}  // namespace tryst
