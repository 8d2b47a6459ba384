#include "protocols/calls/calls.hpp"

namespace tryst {

bool Calls::execute(Strand& strand, Process& /*process*/, const op::Compute& call) {
  if (call.poll_every > Time()) {
    return waits_.poll_periodically(strand, call.poll_every, call.duration);
  }

  if (!strand.enters(1)) return true;
  if (call.helper_among > 1) {
    engine_.compute(strand, call.duration.scaled(call.helper_among / (call.helper_among - 1.0)));
    engine_.progress.threads().lend_helper(strand.rank, strand.clock);
  } else {
    engine_.compute(strand, call.duration);
  }
  // Sleeping through it keeps what the strand does next out of the event queue until it is due.
  if (strand.clock <= engine_.events.now()) return true;
  engine_.progress.resume_at(strand, strand.clock);
  return false;
}

bool Calls::execute(Strand& strand, Process& process, const op::DeviceCompute& call) {
  const Time start = devices_[strand.rank].reserve(strand.clock, call.duration);
  const Request& request = engine_.requests.create(strand, Request::Kind::device);
  engine_.notify(&Observer::computes, strand.rank, start, start + call.duration);
  engine_.transport.complete_at(strand, request, start + call.duration);
  process.bind(call.request, request.id);
  return true;
}

template <class Call>
bool Calls::issue(Strand& strand, Process& process, const Call& call, Form form, RequestSlot slot) {
  if (form == Form::persistent) {
    persistent_[pair_key(strand.rank, slot)] = {call, strand.line};
  } else {
    process.bind(slot, start(strand, call));
  }
  return true;
}

bool Calls::execute(Strand& strand, Process& process, const op::Send& call) {
  if (call.form == Form::blocking) return messages_.send(strand, call);
  return issue(strand, process, call, call.form, call.request);
}

bool Calls::execute(Strand& strand, Process& process, const op::Recv& call) {
  if (call.form == Form::blocking) return messages_.receive(strand, process, call);
  return issue(strand, process, call, call.form, call.request);
}

bool Calls::execute(Strand& strand, Process& process, const op::Collective& call) {
  if (call.form == Form::blocking) return collectives_.run(strand, call);
  const JoinedCollective joined{call, collectives_.join(strand, call)};
  return issue(strand, process, joined, call.form, call.request);
}

bool Calls::execute(Strand& strand, Process& process, const op::Start& call) {
  for (const RequestSlot slot : process.batch.slots(call.requests)) {
    const Persistent& persistent = persistent_.at(pair_key(strand.rank, slot));
    strand.line = persistent.line;
    process.bind(slot,
                 std::visit([&](const auto& c) { return start(strand, c); }, persistent.call));
  }
  return true;
}

bool Calls::execute(Strand& strand, Process& /*process*/, const op::FreeRequest& call) {
  persistent_.erase(pair_key(strand.rank, call.request));
  return true;
}

bool Calls::execute(Strand& strand, Process& process, const op::Cancel& call) {
  if (call.request < process.slots.size()) messages_.cancel(strand, process.slots[call.request]);
  return true;
}

}  // namespace tryst
