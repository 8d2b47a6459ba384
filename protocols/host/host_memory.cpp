#include "protocols/host/host_memory.hpp"

#include <algorithm>

#include "sim/containers/flat_map.hpp"

namespace tryst {

HostMemory::HostMemory(const ProtocolConfig& config, NodeTree& tree, const Cpus& cpus,
                       const Scheduler& scheduler, Tally& tally, std::size_t ranks,
                       LpId node_extent)
    : config_(config),
      tree_(tree),
      cpus_(cpus),
      scheduler_(scheduler),
      tally_(tally),
      cache_room_(config.mpi.cache_size / 2),
      has_limits_(tree.has_bandwidths() || config.mpi.cache_size != Bytes::max() ||
                  !config.shared_memory.memory_bandwidth.is_unlimited()),
      node_memories_(node_extent),
      working_sets_(ranks),
      registrations_(ranks) {}

void HostMemory::copy_at_cost(Processor& processor, Bytes bytes, Rate rate, Source source) {
  const Time start = processor.clock;
  work_through(processor, bytes, rate, Reason::copying);
  if (has_caches()) wait_for_tree(processor, bytes, source, start, Reason::copying);
  const Rate shared = config_.shared_memory.memory_bandwidth;
  if (shared.is_unlimited()) return;

  // Booked from the present, not from the processor's clock: one that has run ahead must not leave
  // the memory idle for those behind it.
  const Time use = bytes / shared;
  const Time booked = node_memories_[scheduler_.running()].reserve(scheduler_.now(), use);
  const Time end = std::max(start, booked) + use;
  cpus_.spend(processor, std::max(end, processor.clock) - processor.clock, Reason::copying);
}

void HostMemory::wait_for_tree(Processor& processor, Bytes bytes, Source source, Time start,
                               Reason reason) {
  const Bytes working_set = std::max(working_sets_[processor.process], bytes * 2);
  const Bytes missed = bytes.scaled(tree_.miss_ratio(processor.rank, working_set));
  const Time now = scheduler_.now();
  Time end = std::max(processor.clock, tree_.use_memory(processor.rank, missed, now, start));
  if (source.owner != processor.rank) {
    const Bytes fetched = source.is_fresh ? bytes : missed;
    end = std::max(end, tree_.use_links(processor.rank, source.owner, fetched, now, start));
  }
  cpus_.spend(processor, end - processor.clock, reason);
}

void HostMemory::copy_between_processes(Processor& processor, Bytes bytes, Source source) {
  cpus_.spend(processor, config_.shared_memory.single_copy_setup, Reason::copying);
  copy(processor, bytes, config_.shared_memory.single_copy_bandwidth, source);
}

void HostMemory::register_buffer(Processor& processor, const Request& request) {
  const MpiConfig& mpi = config_.mpi;
  if (mpi.registration_cost == Time() && mpi.registration_bandwidth.is_unlimited()) return;
  const std::uint64_t call_site =
      pair_key((request.line << 3) | static_cast<unsigned>(request.kind), request.peer());
  const bool names_buffer = request.run == no_id && request.operand != 0;
  const auto on_eviction = [&] {
    if (is_measured(request.line))
      tally_.count_exhaustion(Exhaustion::registration_cache, processor.rank);
  };
  if (!registrations_[request.process].use(names_buffer ? request.operand : call_site,
                                           request.bytes, mpi.registration_cache, on_eviction)) {
    cpus_.spend(processor, mpi.registration_cost + request.bytes / mpi.registration_bandwidth,
                Reason::overhead);
  }
}

}  // namespace tryst
