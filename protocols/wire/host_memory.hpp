#pragma once

#include <vector>

#include "protocols/core/agent.hpp"
#include "protocols/core/message.hpp"
#include "protocols/core/request.hpp"
#include "protocols/wire/registration_cache.hpp"
#include "sim/resource.hpp"

namespace tryst {

/// What a CPU pays to copy, pack, reduce and register memory, and the finite eager buffers.
class HostMemory {
 public:
  explicit HostMemory(Engine& engine);

  /// At `rate`, or more slowly if the node's memory bandwidth is taken.
  void copy(Agent& agent, Bytes bytes, Rate rate);
  /// With the kernel's help, from or to another process.
  void copy_between_processes(Agent& agent, Bytes bytes);
  /// Packs or unpacks the request's data, if its type is derived.
  void pack(Agent& agent, const Request& request);
  void reduce(Agent& agent, Bytes bytes);
  void register_buffer(Agent& agent, const Request& request);

  /// Sets room aside at the destination until the message is matched, if there is any.
  bool reserve_eager_buffer(Message& message);
  void release_eager_buffer(Message& message);

 private:
  void work_through(Agent& agent, Bytes bytes, Rate rate, Reason reason);

  Engine& engine_;
  /// Each is empty where the machine does not have the cost or the limit.
  std::vector<SerialResource> node_memories_;
  std::vector<RegistrationCache> registrations_;
  std::vector<Bytes> eager_bytes_;
};

}  // namespace tryst
