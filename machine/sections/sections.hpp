#pragma once

#include "collectives/planner.hpp"
#include "machine/keys/parameter.hpp"
#include "machine/sections/config.hpp"
#include "topology/config.hpp"
#include "topology/network_config.hpp"

// Each parameter is declared once, in the file of its section. Reading, --set, writing and the
// reference page all come from these tables.
namespace tryst {

void declare_node(ParameterTable& table, NodeConfig& node, NodeCosts& costs);
void declare_topology(ParameterTable& table, TopologyConfig& topology);
void declare_network(ParameterTable& table, NetworkConfig& network);
/// The topology, the network and the protocols each read some of the NIC's parameters.
void declare_nic(ParameterTable& table, NicConfig& nic, NicFamily& family, std::int64_t& per_node,
                 Time& gap);
void declare_mpi(ParameterTable& table, MpiConfig& mpi, MpiStack& library);
void declare_shared_memory(ParameterTable& table, SharedMemoryConfig& memory);
void declare_collectives(ParameterTable& table, CollectiveConfig& collectives);
void declare_switch_reduction(ParameterTable& table, SwitchReductionConfig& switches);
void declare_gpu(ParameterTable& table, GpuConfig& gpu);
void declare_gpu_mpi(ParameterTable& table, GpuMpiConfig& mpi, CollectiveConfig& collectives);
void declare_nccl(ParameterTable& table, NcclConfig& nccl);
void declare_noise(ParameterTable& table, NoiseConfig& noise);
void declare_failures(ParameterTable& table, FailureConfig& failures);

}  // namespace tryst
