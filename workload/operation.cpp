#include "workload/operation.hpp"

namespace tryst {

CollectiveCall exchange_of(const op::CreateCommunicator& call) {
  // Each rank's colour and key; or a free id, and whether it is free everywhere.
  if (call.gathers_keys) {
    return {.kind = CollectiveKind::allgather, .size = 8_B, .algorithm = "bruck"};
  }
  return {.kind = CollectiveKind::allreduce, .size = 8_B, .algorithm = "recursive_doubling"};
}

bool enters_library(const Operation& operation) {
  return !std::holds_alternative<op::Compute>(operation.call) &&
         !std::holds_alternative<op::DeviceCompute>(operation.call) &&
         !std::holds_alternative<op::Region>(operation.call) &&
         !std::holds_alternative<op::Fork>(operation.call) &&
         !std::holds_alternative<op::EndThread>(operation.call);
}

DataPath path_of(const Operation& operation) {
  if (const auto* send = std::get_if<op::Send>(&operation.call)) return send->path;
  if (const auto* receive = std::get_if<op::Recv>(&operation.call)) return receive->path;
  if (const auto* collective = std::get_if<op::Collective>(&operation.call))
    return collective->call->path;
  const auto* access = std::get_if<op::Access>(&operation.call);
  return access != nullptr && access->is_on_gpu ? DataPath::gpu : DataPath::host;
}

}  // namespace tryst
