#include "protocols/progress/progress_engine.hpp"

#include <algorithm>

#include "protocols/wire/endpoint.hpp"

namespace tryst {

void ProgressEngine::arrive(ProcessIndex process, Message& message) {
  const PacketType& type = message.type();
  if (type.is_envelope()) {
    protocols_.make_room(message, wake_ups_.now());
    if (message.is_within_node) {
      leave_for_software(process, message);
    } else {
      matcher_.arrive(process, keep(message));
    }
  } else if (type.reader == PacketType::Reader::nic || message.is_offloaded) {
    read_on_nic(message);
  } else {
    leave_for_software(process, message);
  }
}

void ProgressEngine::read_on_nic(Message& message) {
  if (message.type().reader == PacketType::Reader::gpu)
    return lanes_.arrive({message, message.arrival});
  Processor nic = nics_.taking(message, message.reader());
  protocols_.take_step(nic, message, message.type().on_read);
}

void ProgressEngine::report_sent(Message& message) {
  Processor nic = nics_.taking(message, message.writer());
  const Time first_byte = nic.clock + nics_.idle_passage(message).latency;
  message.delays.contention += std::max(Time(), first_byte - message.arrival);
  // The packet itself is still under way.
  message.trace_id = no_id;
  protocols_.take_step(nic, message, [](Endpoint& here) { here.complete_send(); });
}

void ProgressEngine::drain(Processor& processor) {
  Process& process = nodes_.process_of(processor);
  process.inbox.drain(nodes_.arrivals, [&](Arrival& message) { read(processor, message); });
  if (!process.ready.is_empty()) schedules_.advance_ready(processor, process);
}

void ProgressEngine::read(Processor& processor, Arrival& message) {
  using Subject = PacketType::Subject;
  const PacketType& type = message.type();
  observers_.notify<&Observer::picked_up>(processor, message);
  cpus_.await_core(processor);
  if (type.reader != PacketType::Reader::flag) {
    cpus_.spend(processor, transport_.costs(message).recv_overhead, Reason::overhead);
  }
  if (type.subject == Subject::envelope || type.subject == Subject::flow_control) {
    matcher_.read(processor, message);
    return;
  }
  if (type.subject == Subject::protocol) {
    protocols_.take_step(processor, message, type.on_read);
  } else {
    failure_reader_->read(processor, message);
    observers_.retire(message.trace_id);
  }
  nodes_.arrivals.release(message);
}

}  // namespace tryst
