#include "protocols/gpu/gpu_memory.hpp"

#include <algorithm>

namespace tryst {

Time GpuMemory::distance(const Processor& processor) const {
  if (gpu_.node.numa.empty()) return {};
  return tree_.latency_to_nic(directory_.locality(processor.rank),
                              gpu_.node.numa[links_.gpu_of(processor.rank)]);
}

void GpuMemory::read(Processor& processor, const Packet& packet) const {
  if (packet.bytes == 0_B) return;
  const Rate rate = packet.is_within_node ? mpi_.read_bandwidth : mpi_.eager_bandwidth;
  cpus_.spend(processor, mpi_.access_cost + distance(processor) + packet.bytes / rate,
              Reason::copying);
}

void GpuMemory::write(Processor& processor, Bytes bytes) const {
  if (bytes == 0_B) return;
  cpus_.spend(processor, mpi_.access_cost + distance(processor) + bytes / mpi_.write_bandwidth,
              Reason::copying);
}

GpuLinks::Booking GpuMemory::book(const Processor& processor, Bytes bytes, Direction direction,
                                  Time ready) {
  return direction == Direction::to_host ? links_.to_host(processor.rank, bytes, ready)
                                         : links_.from_host(processor.rank, bytes, ready);
}

void GpuMemory::stage(Processor& processor, Bytes bytes, Direction direction) {
  if (bytes == 0_B) return;
  // Booked from the present: a clock that has run ahead must not leave the link idle for others.
  const auto [start, end] = book(processor, bytes, direction, scheduler_.now());
  const Time on_link = std::max(end - processor.clock, end - start);
  cpus_.spend(
      processor,
      mpi_.staging_cost + distance(processor) + std::max(on_link, bytes / mpi_.staging_bandwidth),
      Reason::copying);
}

Time GpuMemory::start_copy(Processor& processor, Bytes bytes, Direction direction) {
  cpus_.spend(processor, gpu_.launch_cost, Reason::overhead);
  return book(processor, bytes, direction, processor.clock).end - processor.clock +
         mpi_.completion_latency + distance(processor);
}

Time GpuMemory::start_peer_copy(Processor& processor, Rank from, Rank to, Bytes bytes) {
  cpus_.spend(processor, gpu_.launch_cost, Reason::overhead);
  const auto [start, end] = links_.between(from, to, bytes, processor.clock);
  return std::max(end, start + bytes / mpi_.copy_engine_bandwidth) - processor.clock +
         mpi_.completion_latency + distance(processor);
}

void GpuMemory::run_kernel(Processor& processor, Bytes traffic, Reason reason) const {
  if (traffic == 0_B) return;
  cpus_.spend(processor, gpu_.launch_cost, Reason::overhead);
  cpus_.spend(processor, mpi_.completion_latency + traffic / gpu_.memory_bandwidth, reason);
}

}  // namespace tryst
