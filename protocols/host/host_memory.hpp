#pragma once

#include "protocols/config.hpp"
#include "protocols/host/cpus.hpp"
#include "protocols/host/node_tree.hpp"
#include "protocols/host/registration_cache.hpp"
#include "protocols/state/message.hpp"
#include "protocols/state/request.hpp"
#include "protocols/state/tally.hpp"
#include "sim/kernel/scheduler.hpp"
#include "sim/resource.hpp"

namespace tryst {

/// What a CPU pays to copy, pack, reduce and register memory.
class HostMemory {
 public:
  /// Where the bytes of a copy lie.
  struct Source {
    /// A rank of the same node.
    Rank owner = 0;
    BufferAge age = BufferAge::rewritten;
  };

  HostMemory(const ProtocolConfig& config, NodeTree& tree, const Cpus& cpus,
             const Scheduler& scheduler, Tally& tally, std::size_t ranks, LpId node_extent);

  /// Whether the size of a call's buffers matters.
  bool has_caches() const { return tree_.has_bandwidths(); }
  /// The bytes that the rank goes through in its present collective, or zero after it.
  void set_working_set(const Processor& processor, Bytes bytes) {
    working_sets_[processor.process] = {bytes, bytes};
  }

  /// How many times as long an empty message takes between these two as between neighbours. A core
  /// has few cache lines under way at once, so it fetches them that much more slowly.
  double remoteness(Rank from, Rank to) const;

  /// At `rate`, or more slowly if the memory or a link is taken.
  void copy(Processor& processor, Bytes bytes, Rate rate, Source source) {
    if (has_limits_ || !rate.is_unlimited()) copy_at_cost(processor, bytes, rate, source);
  }
  void copy(Processor& processor, Bytes bytes, Rate rate) {
    copy(processor, bytes, rate, {processor.rank});
  }
  /// With the kernel's help, from or to another process.
  void copy_between_processes(Processor& processor, Bytes bytes, Source source);
  /// A step of a schedule.
  void copy_block(Processor& processor, Bytes bytes) {
    cpus_.spend(processor, config_.mpi.copy_setup, Reason::copying);
    copy(processor, bytes, config_.mpi.copy_bandwidth);
  }
  /// Or unpacks: for a derived type.
  void pack(Processor& processor, Bytes bytes) {
    copy(processor, bytes, config_.mpi.pack_bandwidth);
  }
  void reduce(Processor& processor, Bytes bytes) {
    cpus_.spend(processor, config_.mpi.reduce_setup, Reason::compute);
    const Time start = processor.clock;
    work_through(processor, bytes, config_.mpi.reduce_bandwidth, Reason::compute);
    if (has_caches()) wait_for_tree(processor, bytes, {processor.rank}, start, Reason::compute);
  }
  void register_buffer(Processor& processor, const Request& request);

 private:
  struct WorkingSet {
    Bytes size;
    /// What the call has yet to go through for the first time.
    Bytes untouched;
  };

  void work_through(Processor& processor, Bytes bytes, Rate rate, Reason reason) const {
    if (!rate.is_unlimited()) cpus_.spend(processor, bytes / rate, reason);
    if (bytes > cache_room_) {
      cpus_.spend(processor, (bytes - cache_room_) / config_.mpi.cache_miss_bandwidth, reason);
    }
  }
  [[gnu::noinline]] void copy_at_cost(Processor& processor, Bytes bytes, Rate rate, Source source);
  [[gnu::noinline]] void wait_for_tree(Processor& processor, Bytes bytes, Source source, Time start,
                                       Reason reason);

  /// Of the source or the destination of a copy.
  Bytes missed_bytes(const Processor& processor, Bytes bytes);
  /// For what all the cores of a node share.
  void wait_for(SerialResource& resource, Time use, Processor& processor, Time start);

  const ProtocolConfig& config_;
  NodeTree& tree_;
  const Cpus& cpus_;
  const Scheduler& scheduler_;
  Tally& tally_;
  /// The source and the destination share the cache.
  Bytes cache_room_;
  bool has_limits_;
  PagedArray<SerialResource> node_memories_;
  PagedArray<SerialResource> pinning_locks_;
  PerProcess<WorkingSet> working_sets_;
  PerProcess<RegistrationCache> registrations_;
};

}  // namespace tryst
