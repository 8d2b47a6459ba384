#include "protocols/wire/host_memory.hpp"

#include <algorithm>

#include "protocols/core/engine.hpp"
#include "sim/flat_map.hpp"

namespace tryst {

HostMemory::HostMemory(Engine& engine) : engine_(engine) {
  const MpiConfig& mpi = engine.config.mpi;
  if (!engine.config.shared_memory.memory_bandwidth.is_unlimited()) {
    node_memories_.resize(engine.node_extent());
  }
  if (mpi.registration_cost > Time() || !mpi.registration_bandwidth.is_unlimited()) {
    registrations_.resize(engine.ranks());
  }
  if (mpi.eager_buffer != Bytes::max()) eager_bytes_.resize(engine.ranks());
}

void HostMemory::work_through(Agent& agent, Bytes bytes, Rate rate, Reason reason) {
  if (!rate.is_unlimited()) engine_.spend(agent, bytes / rate, reason);
  // The source and the destination share the cache.
  const MpiConfig& mpi = engine_.config.mpi;
  if (const Bytes room = mpi.cache_size / 2; bytes > room)
    engine_.spend(agent, (bytes - room) / mpi.cache_miss_bandwidth, reason);
}

void HostMemory::copy(Agent& agent, Bytes bytes, Rate rate) {
  const Time start = agent.clock;
  work_through(agent, bytes, rate, Reason::copying);
  if (node_memories_.empty()) return;

  // Booked from the present, not from the agent's clock: an agent that has run ahead must not
  // leave the memory idle for those behind it.
  const Time use = bytes / engine_.config.shared_memory.memory_bandwidth;
  SerialResource& memory = node_memories_[engine_.localities[agent.rank].node];
  const Time end = std::max(start, memory.reserve(engine_.events.now(), use)) + use;
  engine_.spend(agent, std::max(end, agent.clock) - agent.clock, Reason::copying);
}

void HostMemory::copy_between_processes(Agent& agent, Bytes bytes) {
  const SharedMemoryConfig& shared = engine_.config.shared_memory;
  engine_.spend(agent, shared.single_copy_setup, Reason::copying);
  copy(agent, bytes, shared.single_copy_bandwidth);
}

void HostMemory::pack(Agent& agent, const Request& request) {
  if (request.is_strided) copy(agent, request.bytes, engine_.config.mpi.pack_bandwidth);
}

void HostMemory::reduce(Agent& agent, Bytes bytes) {
  const MpiConfig& mpi = engine_.config.mpi;
  if (mpi.reduce_setup > Time()) engine_.spend(agent, mpi.reduce_setup, Reason::compute);
  work_through(agent, bytes, mpi.reduce_bandwidth, Reason::compute);
}

void HostMemory::register_buffer(Agent& agent, const Request& request) {
  if (registrations_.empty()) return;
  const MpiConfig& mpi = engine_.config.mpi;
  const std::uint64_t call_site =
      pair_key((request.line << 3) | static_cast<unsigned>(request.kind), request.peer);
  const std::uint64_t buffer = request.buffer != 0 ? request.buffer : call_site;
  if (!registrations_[request.rank].use(buffer, request.bytes, mpi.registration_cache)) {
    engine_.spend(agent, mpi.registration_cost + request.bytes / mpi.registration_bandwidth,
                  Reason::overhead);
  }
}

bool HostMemory::reserve_eager_buffer(Message& message) {
  if (eager_bytes_.empty()) return true;
  Bytes& used = eager_bytes_[message.destination];
  if (message.bytes > engine_.config.mpi.eager_buffer - used) return false;
  used += message.bytes;
  message.holds_eager_buffer = true;
  return true;
}

void HostMemory::release_eager_buffer(Message& message) {
  eager_bytes_[message.destination] -= message.bytes;
  message.holds_eager_buffer = false;
}

}  // namespace tryst
