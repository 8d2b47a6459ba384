#include "protocols/transport/transport.hpp"

#include "protocols/state/node_events.hpp"

namespace tryst {

Transport::Transport(const ProtocolConfig& config, Scheduler& scheduler, const Cpus& cpus,
                     Nics& nics, Tally& tally, Observers& observers)
    : config_(config),
      scheduler_(scheduler),
      cpus_(cpus),
      nics_(nics),
      tally_(tally),
      observers_(observers) {
  const MpiConfig& mpi = config.mpi;
  const SharedMemoryConfig& shared = config.shared_memory;
  network_ = {mpi.send_overhead, mpi.recv_overhead, mpi.eager_limit};
  shared_memory_ = {shared.send_overhead.value_or(mpi.send_overhead),
                    shared.recv_overhead.value_or(mpi.recv_overhead),
                    shared.eager_limit.value_or(mpi.eager_limit)};
}

void Transport::send(Processor& processor, Message& message, const PacketType& type) {
  message.type_id = type.id;
  if (!processor.is_nic()) cpus_.spend(processor, costs(message).send_overhead, Reason::overhead);
  if (type.is_envelope()) message.delays.both_called = processor.clock;
  if (!type.is_data()) tally_.count_control(message.line);
  pass_on(processor, message);
  if (message.is_within_node) {
    message.arrival = processor.clock + nics_.latency_within_node(message);
    scheduler_.schedule(message.arrival, node_event::shared_memory, processor.process, message);
    cpus_.spend(processor, config_.shared_memory.send_tail, Reason::overhead);
  } else {
    nics_.hand_over(processor, message);
  }
}

void Transport::leave_notice(const Processor& processor, Message message, const PacketType& type,
                             Time after) {
  message.type_id = type.id;
  message.arrival = processor.clock + after;
  pass_on(processor, message);
  scheduler_.schedule(message.arrival, node_event::notice, processor.process, message);
}

void Transport::ask_again(const Processor& processor, Message message, LpId sender, Time time) {
  tally_.count_resend(message.line);
  observers_.retire(message.trace_id);
  pass_on(processor, message);
  scheduler_.send(sender, time, node_event::resend, message);
}

void Transport::tell_observers(const Processor& processor, Message& message) {
  message.trace_id = observers_.new_trace_id();
  observers_.notify<&Observer::passed_on>(processor, message, message.carried(config_));
}

}  // namespace tryst
