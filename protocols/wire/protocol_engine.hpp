#pragma once

#include "protocols/gpu/gpu_memory.hpp"
#include "protocols/host/host_memory.hpp"
#include "protocols/host/requests.hpp"
#include "protocols/transport/eager_buffers.hpp"
#include "protocols/transport/transport.hpp"
#include "protocols/wire/window_locks.hpp"
#include "workload/operation.hpp"

namespace tryst {

struct SendArguments {
  /// With the peer as its source, as in a request.
  Envelope envelope;
  Bytes bytes;
  std::uint32_t buffer = 0;
  bool is_strided = false;
  SendMode mode = SendMode::standard;
  /// It passes on what the same collective has written.
  bool is_relayed = false;
};

/// Picks the protocol of each send, and runs its steps.
class ProtocolEngine {
 public:
  /// What a step acts on, through its Endpoint.
  struct Means {
    const ProtocolConfig& config;
    const Cpus& cpus;
    HostMemory& memory;
    GpuMemory& gpu;
    Requests& requests;
    Transport& transport;
    const Nics& nics;
    Tally& tally;
    WindowLocks window_locks;
  };

  ProtocolEngine(Means means, EagerBuffers& eager_buffers, const Directory& directory,
                 Observers& observers)
      : means_(std::move(means)),
        eager_buffers_(eager_buffers),
        directory_(directory),
        observers_(observers) {}

  /// Takes the first step of a send. Returns the request that it needs, or null if it is complete.
  Request* start_send(Processor& processor, const SendArguments& send);
  /// As `start_send`, from the memory of the rank's GPU.
  [[gnu::noinline]] Request* start_gpu_send(Processor& processor, SendArguments send);
  /// Takes the first step of the request's protocol, as for RMA.
  void start(Processor& processor, const Request& request);
  /// Completes the request at `time`, through a notice: for work that goes on beside the CPU.
  void complete_at(const Processor& processor, const Request& request, Time time);

  GpuMemory& gpu() const { return means_.gpu; }

  /// The message may have become another packet afterwards.
  void take_step(Processor& processor, Message& message, ProtocolStep step);

  /// An envelope has arrived, or has matched: its payload takes room in between.
  void make_room(Message& message, Time now) {
    if (message.uses_eager_buffer && !message.is_being_resent) [[unlikely]] {
      admit_or_refuse(message, now);
    }
  }
  void free_room(Message& message, Time time) {
    if (message.uses_eager_buffer) [[unlikely]] {
      eager_buffers_.give_back(message, time, true);
    }
  }

 private:
  Message message_to(const Processor& processor, const Envelope& peer, Bytes bytes) const;
  const Protocol& long_protocol(const Packet& packet) const;
  const Protocol& long_gpu_protocol(const Packet& packet) const;
  Request* begin_send(Processor& processor, const SendArguments& send, Message& message,
                      const Protocol& protocol, bool lacked_eager_buffer);
  void count_payload(Message& message);
  [[gnu::noinline]] void admit_or_refuse(Message& message, Time now);

  Means means_;
  EagerBuffers& eager_buffers_;
  const Directory& directory_;
  Observers& observers_;
};

}  // namespace tryst
