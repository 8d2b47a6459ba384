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
      pinning_locks_(node_extent),
      working_sets_(ranks),
      registrations_(ranks) {}

double HostMemory::remoteness(Rank from, Rank to) const {
  const SharedMemoryConfig& shared = config_.shared_memory;
  const Time nearby = shared.send_overhead.value_or(config_.mpi.send_overhead) + shared.latency +
                      shared.recv_overhead.value_or(config_.mpi.recv_overhead);
  return nearby == Time() ? 1 : 1 + tree_.latency(from, to).seconds() / nearby.seconds();
}

void HostMemory::copy_at_cost(Processor& processor, Bytes bytes, Rate rate, Source source) {
  const Time start = processor.clock;
  work_through(processor, bytes, rate, Reason::copying);
  if (has_caches()) wait_for_tree(processor, bytes, source, start, Reason::copying);
  const Rate shared = config_.shared_memory.memory_bandwidth;
  if (!shared.is_unlimited())
    wait_for(node_memories_[scheduler_.running()], bytes / shared, processor, start);
}

/// Booked from the present, not from the processor's clock: one that has run ahead must not leave
/// the resource idle for those behind it.
void HostMemory::wait_for(SerialResource& resource, Time use, Processor& processor, Time start) {
  const Time end = std::max(start, resource.reserve(scheduler_.now(), use)) + use;
  cpus_.spend(processor, std::max(end, processor.clock) - processor.clock, Reason::copying);
}

/// A call's buffers come from memory once. After that it works on what it has lately used, which
/// misses only if the copy itself is too large.
Bytes HostMemory::missed_bytes(const Processor& processor, Bytes bytes) {
  WorkingSet& set = working_sets_[processor.process];
  const Bytes first_used = std::min(bytes, set.untouched);
  set.untouched -= first_used;
  return first_used.scaled(tree_.miss_ratio(processor.rank, std::max(set.size, bytes * 2))) +
         (bytes - first_used).scaled(tree_.miss_ratio(processor.rank, bytes * 2));
}

void HostMemory::wait_for_tree(Processor& processor, Bytes bytes, Source source, Time start,
                               Reason reason) {
  const Rank rank = processor.rank;
  const bool is_own = source.owner == rank;
  const Bytes to_memory = missed_bytes(processor, bytes);
  const Bytes from_memory = source.age == BufferAge::just_written
                                ? bytes.scaled(tree_.miss_ratio(source.owner, bytes * 2))
                                : missed_bytes(processor, bytes);
  const Bytes from_owner = is_own || source.age == BufferAge::unchanged ? 0_B : bytes - from_memory;
  const Bytes fetched = from_memory + from_owner;
  const Time now = scheduler_.now();
  Time end = processor.clock;
  if (const Rate rate = config_.node.fetch_bandwidth; !rate.is_unlimited())
    end += (fetched / rate).scaled(is_own ? 1 : remoteness(source.owner, rank));
  // A line is read before it is written, so two thirds of a copy's traffic are the destination's.
  end = std::max(end, tree_.use_memory(rank, (from_memory + to_memory * 2) / 3, now, start));
  if (!is_own) {
    end = std::max({end, tree_.use_links(rank, source.owner, fetched, now, start),
                    tree_.use_coherence(rank, source.owner, from_owner, now, start)});
  }
  cpus_.spend(processor, end - processor.clock, reason);
}

void HostMemory::copy_between_processes(Processor& processor, Bytes bytes, Source source) {
  const SharedMemoryConfig& shared = config_.shared_memory;
  cpus_.spend(processor, shared.single_copy_setup, Reason::copying);
  const Time start = processor.clock;
  copy(processor, bytes, shared.single_copy_bandwidth, source);
  if (shared.pinning_bandwidth.is_unlimited()) return;
  wait_for(pinning_locks_[scheduler_.running()], bytes / shared.pinning_bandwidth, processor,
           start);
}

void HostMemory::register_buffer(Processor& processor, const Request& request) {
  const MpiConfig& mpi = config_.mpi;
  if (mpi.registration_cost == Time() && mpi.registration_bandwidth.is_unlimited()) return;
  const std::uint64_t call_site =
      pair_key((request.line << 3) | static_cast<unsigned>(request.kind), request.peer());
  const bool names_buffer = request.run == no_id && request.operand != 0;
  const auto on_eviction = [&] {
    tally_.count_exhaustion(Exhaustion::registration_cache, processor.rank, request.line);
  };
  if (!registrations_[request.process].use(names_buffer ? request.operand : call_site,
                                           request.bytes, mpi.registration_cache, on_eviction)) {
    cpus_.spend(processor, mpi.registration_cost + request.bytes / mpi.registration_bandwidth,
                Reason::overhead);
  }
}

}  // namespace tryst
