#pragma once

#include <unordered_map>
#include <variant>

#include "protocols/calls/collective_calls.hpp"
#include "protocols/calls/completion_calls.hpp"
#include "protocols/calls/message_calls.hpp"
#include "protocols/calls/rma_calls.hpp"
#include "sim/resource.hpp"

namespace tryst {

/// Executes each operation, or hands it to the part that does. Each `execute` tells whether the
/// call has returned; if not, it is entered again when the strand wakes.
class Calls {
 public:
  Calls(Engine& engine, Waits& waits) : engine_(engine), waits_(waits) {}

  bool execute(Strand& strand, Process& process, const op::Compute& call);
  bool execute(Strand& strand, Process& process, const op::DeviceCompute& call);
  bool execute(Strand& strand, Process& process, const op::Send& call);
  bool execute(Strand& strand, Process& process, const op::Recv& call);
  bool execute(Strand& strand, Process& process, const op::Collective& call);
  bool execute(Strand& strand, Process& process, const op::Start& call);
  bool execute(Strand& strand, Process& process, const op::FreeRequest& call);
  bool execute(Strand& strand, Process& process, const op::Cancel& call);

  bool execute(Strand& strand, Process& process, const op::Probe& call) {
    return messages_.probe(strand, process, call);
  }
  bool execute(Strand& strand, Process& process, const op::Wait& call) {
    return completions_.complete(strand, process, call);
  }
  bool execute(Strand& strand, Process& process, const op::PollUntil& call) {
    return completions_.poll_until(strand, process, call);
  }
  bool execute(Strand& strand, Process& /*process*/, const op::RunStage& call) {
    return collectives_.run(strand, call);
  }
  bool execute(Strand& strand, Process& process, const op::CreateCommunicator& call) {
    return collectives_.create_communicator(strand, process, call);
  }
  bool execute(Strand& strand, Process& /*process*/, const op::Access& call) {
    return rma_.access(strand, call);
  }
  bool execute(Strand& strand, Process& /*process*/, const op::Synchronise& call) {
    return rma_.synchronise(strand, call);
  }

 private:
  struct JoinedCollective {
    op::Collective call;
    Context context{};
  };

  struct Persistent {
    std::variant<op::Send, op::Recv, JoinedCollective> call;
    std::uint32_t line = 0;
  };

  RequestId start(Strand& strand, const op::Send& call) { return messages_.start(strand, call); }
  RequestId start(Strand& strand, const op::Recv& call) { return messages_.start(strand, call); }
  RequestId start(Strand& strand, const JoinedCollective& joined) {
    return engine_.requests.unless_done(collectives_.start(strand, joined.call, joined.context));
  }

  /// Starts a nonblocking call, or remembers a persistent one.
  template <class Call>
  bool issue(Strand& strand, Process& process, const Call& call, Form form, RequestSlot slot);

  Engine& engine_;
  Waits& waits_;
  MessageCalls messages_{engine_, waits_};
  CompletionCalls completions_{engine_, waits_};
  CollectiveCalls collectives_{engine_, waits_};
  RmaCalls rma_{engine_, waits_, collectives_};
  /// By rank and slot.
  std::unordered_map<std::uint64_t, Persistent> persistent_;
  std::unordered_map<Rank, SerialResource> devices_;
};

}  // namespace tryst
