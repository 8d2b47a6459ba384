#include "protocols/calls/calls.hpp"

#include <utility>

namespace tryst {

template <class Call>
bool Calls::issue(Thread& thread, const Call& call, Form form, RequestSlot slot) {
  if (form == Form::persistent) [[unlikely]] {
    remember(thread, slot, {call, thread.line});
  } else {
    bind(thread, slot, start(thread, call));
  }
  return true;
}

void Calls::remember(const Thread& thread, RequestSlot slot, Persistent persistent) {
  persistent_[pair_key(thread.process, slot)] = std::move(persistent);
}

bool Calls::execute(Thread& thread, Batch& /*batch*/, const op::DeviceCompute& call) {
  bind(thread, call.request, &parts_.computing.start(thread, call));
  return true;
}

bool Calls::execute(Thread& thread, Batch& /*batch*/, const op::Send& call) {
  if (call.form == Form::blocking) return parts_.messages.send(thread, call);
  return issue(thread, call, call.form, call.request);
}

bool Calls::execute(Thread& thread, Batch& batch, const op::Recv& call) {
  if (call.form == Form::blocking) return parts_.messages.receive(thread, batch, call);
  return issue(thread, call, call.form, call.request);
}

bool Calls::execute(Thread& thread, Batch& /*batch*/, const op::Collective& call) {
  if (call.form == Form::blocking) return parts_.collectives.run(thread, call);
  const JoinedCollective joined{call, parts_.collectives.join(thread, call)};
  return issue(thread, joined, call.form, call.request);
}

bool Calls::execute(Thread& thread, Batch& batch, const op::CreateCommunicator& call) {
  CollectiveCalls& collectives = parts_.collectives;
  if (call.form == Form::blocking) return collectives.create_communicator(thread, batch, call);
  bind(thread, call.request,
       requests_.unless_done(collectives.start_duplicate(thread, batch, call)));
  return true;
}

bool Calls::execute(Thread& thread, Batch& batch, const op::Start& call) {
  for (const RequestSlot slot : batch.slots(call.requests)) {
    const Persistent& persistent = persistent_.at(pair_key(thread.process, slot));
    thread.move_to(persistent.line);
    bind(thread, slot,
         std::visit([&](const auto& kept) { return start(thread, kept); }, persistent.call));
  }
  return true;
}

bool Calls::execute(Thread& thread, Batch& /*batch*/, const op::FreeRequest& call) {
  persistent_.erase(pair_key(thread.process, call.request));
  return true;
}

bool Calls::execute(Thread& thread, Batch& /*batch*/, const op::Cancel& call) {
  const std::span<const RequestId> ids = slots_.of(thread);
  if (call.request < ids.size()) parts_.messages.cancel(thread, ids[call.request]);
  return true;
}

}  // namespace tryst
