// What an Endpoint does for a buffer on a GPU.
#include "protocols/wire/endpoint.hpp"

namespace tryst {

void Endpoint::send_from_gpu(const PacketType& type) {
  if (!processor_.is_nic())
    means_.cpus.spend(processor_, config().mpi.send_overhead, Reason::overhead);
  Processor nic = means_.nics.serving(processor_);
  nic.clock =
      gpu().links().to_nic(nic.rank, message_.bytes, config().gpu_mpi.rdma_bandwidth, nic.clock);
  nic.clock += config().gpu_mpi.rdma_latency;
  means_.transport.send(nic, message_, type);
}

void Endpoint::deliver_to_gpu(const Request& receive) {
  const GpuMpiConfig& library = config().gpu_mpi;
  const bool is_eager = message_.protocol().buffers_unexpected;
  const bool nic_may_write = library.lets_nic_in() && !message_.is_within_node;
  if (is_eager && library.is_aware) {
    const bool is_in_place = nic_may_write && message_.is_offloaded && !message_.was_unexpected;
    if (!is_in_place) gpu().write(processor_, message_.bytes);
  } else if (is_eager || (!message_.is_on_gpu && !nic_may_write)) {
    gpu().stage(processor_, message_.bytes, GpuMemory::Direction::from_host);
  }
  if (receive.is_strided) gpu().copy(processor_, message_.bytes);
}

}  // namespace tryst
