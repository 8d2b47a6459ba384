#include "machine/sections/sections.hpp"

namespace tryst {

void declare_gpu(ParameterTable& table, GpuConfig& gpu) {
  constexpr int most_gpus = 128;
  GpuNode& node = gpu.node;
  table.begin_section("gpu");
  table.add("per_node", node.count, "GPUs in a node. Its ranks take them in turn.")
      .between(0, most_gpus);
  table.add("links", node.wiring, {"pairwise", "switch", "host"},
            "What joins them: a link for each pair, a switch, or only their links to the host.");
  table.add("link_bandwidth", node.link_bandwidth,
            "From one GPU to another, in each direction. With a switch, all of a GPU's transfers "
            "share it.");
  table.add(
      "link_counts", node.link_counts,
      "A row for each GPU, with its number of links to each. Two with none go through others. "
      "One for each pair unless set.");
  table.add("numa", node.numa,
            "The NUMA domain of each, from 0. Unless set, a rank runs beside its GPU.");
  table.add("nic", node.nic,
            "The nearest NIC of each, from 0. Unless set, the GPUs share them in even blocks.");
  table.add("memory_bandwidth", gpu.memory_bandwidth,
            "Of a GPU's memory, in bytes read or written.");
  table.add("host_bandwidth", gpu.host_bandwidth, "Of a link to the host, in each direction.");
  table.add("per_host_link", gpu.per_host_link, "GPUs that share one, as behind a PCIe switch.")
      .between(1, most_gpus);
  table.add("launch_cost", gpu.launch_cost, "CPU time to start a kernel or a copy engine.");
}

void declare_gpu_mpi(ParameterTable& table, GpuMpiConfig& mpi, CollectiveConfig& collectives) {
  table.begin_section("gpu_mpi");
  table.add("aware", mpi.is_aware,
            "Whether MPI takes GPU buffers. If not, the program copies them to the host and back.");
  table.add("eager_limit", mpi.eager_limit,
            "The largest eager payload from a GPU to another node. Unless set, `mpi.eager_limit`, "
            "or 16 KiB if that is unlimited.");
  table.add("ipc_threshold", mpi.ipc_threshold,
            "Within a node, a payload of this size or more is no longer eager.");
  table.add("access_cost", mpi.access_cost,
            "CPU time to reach a GPU's memory, at each end of an eager message.");
  table.add("eager_bandwidth", mpi.eager_bandwidth,
            "At which an eager payload for another node is read from the GPU.");
  table.add("read_bandwidth", mpi.read_bandwidth, "The same for one within the node.");
  table.add("write_bandwidth", mpi.write_bandwidth, "At which the CPU writes one to the GPU.");
  table.add("ipc", mpi.has_ipc,
            "Whether a longer one within a node is copied from GPU to GPU. If not, it is staged.");
  table.add("copy_engine_bandwidth", mpi.copy_engine_bandwidth,
            "The most that one such copy reaches, however fast its links are.");
  table.add("rdma", mpi.has_rdma,
            "Whether the NIC reads and writes a GPU's memory. If not, a longer payload is staged.");
  table.add("rdma_latency", mpi.rdma_latency, "More latency for such a transfer.");
  table.add("rdma_bandwidth", mpi.rdma_bandwidth, "At which one NIC reads the memory of its GPUs.");
  table
      .add("fragment_size", mpi.fragment_size,
           "Of a staged payload's pieces, of which `mpi.pipeline_depth` are under way.")
      .at_least(1);
  table.add("completion_latency", mpi.completion_latency,
            "From the launch of a copy or a kernel until the CPU sees its end, beyond its work.");
  table.add("kernel_threshold", mpi.kernel_threshold,
            "A collective with this much input or more reduces in kernels. A smaller one is copied "
            "to the host, and runs there.");
  table.add("staging_cost", mpi.staging_cost, "For each such copy of a whole buffer.");
  table.add("staging_bandwidth", mpi.staging_bandwidth, "Of such a copy, to pageable memory.");
  table
      .add("selection", collectives.gpu_selection,
           "In place of `collectives.selection`, for the collectives of GPU buffers.")
      .as_path({"mpich", "openmpi", "openmpi3", "openmpi5"});
}

void declare_nccl(ParameterTable& table, NcclConfig& nccl) {
  nccl::Settings& settings = nccl.settings;
  table.begin_section("nccl");
  table.add("tree", settings.may_use_algorithm[0], "Whether an allreduce may use the trees.");
  table.add("ring", settings.may_use_algorithm[1], "Whether it may use the rings.");
  table.add("ll", settings.may_use_protocol[0], "Whether a collective may use the protocol LL.");
  table.add("ll128", settings.may_use_protocol[1], "The same for LL128.");
  table.add("simple", settings.may_use_protocol[2], "The same for Simple.");
  table.add("min_channels", settings.min_channels, "The fewest channels of a communicator.")
      .between(1, nccl::most_channels);
  table.add("max_channels", settings.max_channels, "The most, unless that is fewer.")
      .between(1, nccl::most_channels);
  table.add("buffer_size", settings.buffer_size, "Of one connection, for Simple.");
  table.add("link_bandwidth", nccl.link_bandwidth,
            "What NCCL's kernels reach of `gpu.link_bandwidth`, on each link.");
  table.add("rdma", nccl.has_rdma,
            "Whether the NIC reads and writes a GPU's memory. If not, the buffers are the host's.");
  table.add("rdma_bandwidth", nccl.rdma_bandwidth, "At which one NIC reads it for NCCL.");
  table.add("architecture", settings.architecture, {"auto", "volta", "ampere", "hopper"},
            "Whose constants the cost rule takes. `auto` goes by the bandwidth of a GPU's links.");
  table
      .add("tree_speedup", settings.tree_speedup,
           "On two nodes, the cost rule takes a tree's channel to be so many times as fast as a "
           "ring's.")
      .between(1, 2);

  table.add("kernel_overhead", nccl.kernel_overhead, "The time of a kernel that moves nothing.");
  table.add("group_overhead", nccl.group_overhead, "More for one that runs sends and receives.");
  table.add("ll_latency", nccl.passes[0].latency, "For a channel to pass one slice on, with LL.");
  table.add("ll_bandwidth", nccl.passes[0].bandwidth, "At which it does so, in bytes of payload.");
  table.add("ll128_latency", nccl.passes[1].latency, "The same with LL128.");
  table.add("ll128_bandwidth", nccl.passes[1].bandwidth, "The same with LL128.");
  table.add("simple_latency", nccl.passes[2].latency, "The same with Simple.");
  table.add("simple_bandwidth", nccl.passes[2].bandwidth, "The same with Simple.");
  table.add("proxy_cost", nccl.proxy_cost,
            "For a rank's proxy thread to post a slice to the NIC. It posts one at a time.");
  table.add("proxy_latency", nccl.proxy_latency, "More latency for a slice to another node.");
  table.add("flush_latency", nccl.flush_latency,
            "Still more if the NIC writes it to the GPU, which the proxy must see to its end.");
}

}  // namespace tryst
