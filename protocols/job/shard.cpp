#include "protocols/job/shard.hpp"

#include <cassert>

#include "protocols/matching/expected_offload.hpp"
#include "protocols/matching/full_offload.hpp"

namespace tryst {

Shard::Shard(const JobSetting& job, int number, Scheduler& scheduler)
    : job_(job), scheduler_(scheduler), nodes(job.directory.ranks_in(number)) {
  progress.set_failure_reader(faults);
  interpreter.set_guard(faults);
}

std::unique_ptr<Matcher> Shard::make_matcher() {
  const Matcher software(
      config_, {source_, job_.workload.lines_repeat, job_.on_match ? &job_.on_match : nullptr},
      nodes, cpus, wake_ups, protocols, tally, observers_);
  const NicMatcher on_nic(software, job_.directory, nics, memory);
  switch (config_.nic.matching) {
    case NicMatching::expected:
      return std::make_unique<ExpectedOffload>(on_nic);
    case NicMatching::full:
      return std::make_unique<FullOffload>(on_nic, transport);
    case NicMatching::software:
      break;
  }
  return std::make_unique<Matcher>(software);
}

[[gnu::flatten]] void Shard::handle(Event& event) {
  Message* arrived = nullptr;
  switch (event.phase()) {
    case node_event::departure:
    case node_event::resend:
      nics.inject(event.payload<Message>());
      break;
    case node_event::first_byte: {
      auto& [parcel, last_byte] = event.payload<FirstByte>();
      if (nics.eject(parcel.open<Message>(), last_byte)) arrived = &parcel.open<Message>();
      break;
    }
    case node_event::delivered:
      arrived = &event.payload<Parcel>().open<Message>();
      break;
    case node_event::shared_memory:
      arrived = &event.payload<Message>();
      break;
    case node_event::wake_up:
      resume(event.payload<WakeUp>());
      break;
    default:
      handle_rare(event);
  }
  if (arrived) arrive(*arrived);
  while (Thread* thread = wake_ups.take_due()) resume(*thread);
}

ProcessIndex Shard::reader_of(const Packet& packet) const {
  assert(job_.directory.node_of(packet.reader()) == scheduler_.running() &&
         "a node owns its ranks");
  return job_.directory.index_of(packet.reader());
}

void Shard::arrive(Message& message) {
  transport.count_arrival();
  if (!message.is_within_node) nics.stamp_arrival(message);
  if (faults.is_armed && faults.loses(message)) [[unlikely]] {
    observers_.retire(message.trace_id);
    return;
  }
  progress.arrive(reader_of(message), message);
}

void Shard::resume(const WakeUp& wake_up) {
  // An earlier Fork may have had more threads.
  if (wake_up.thread > 0 && wake_up.thread > nodes.teams[wake_up.process].size()) return;
  resume(nodes.thread(wake_up.process, static_cast<std::uint16_t>(wake_up.thread)));
}

void Shard::resume(Thread& thread) {
  if (interpreter.resume(thread) && faults.is_armed) faults.review(thread);
}

void Shard::handle_rare(Event& event) {
  switch (event.phase()) {
    case node_event::notice:
      transport.count_arrival();
      progress.leave_for_software(reader_of(event.payload<Message>()), event.payload<Message>());
      break;
    case node_event::sent:
      progress.report_sent(event.payload<Parcel>().open<Message>());
      break;
    case node_event::progress_thread:
      if (Processor* helper = progress_threads.wake_up(event.payload<ProcessIndex>())) {
        lock.acquire(*helper);
        progress.drain(*helper);
        lock.release(*helper);
        wake_ups.alert(helper->process);
      }
      break;
    case node_event::own_credit:
    case node_event::credit:
      eager_buffers.accept(event.payload<Credit>());
      break;
    case node_event::gpu_slice:
      transport.count_arrival();
      streams.lanes().arrive(event.payload<Slice>());
      break;
    case node_event::gpu_own_credit:
    case node_event::gpu_credit:
      streams.lanes().accept(event.payload<SlotCredit>());
      break;
    case node_event::gpu_lane:
      streams.lanes().resume(event.payload<std::uint32_t>());
      break;
    case node_event::alert:
      wake_ups.alert(event.payload<ProcessIndex>());
      break;
    case node_event::death:
      faults.kill(event.payload<ProcessIndex>());
      break;
    default:
      faults.announce_death(event.payload<ProcessIndex>());
  }
}

}  // namespace tryst
