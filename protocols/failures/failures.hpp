#pragma once

#include <string>
#include <string_view>

#include "protocols/calls/process.hpp"
#include "protocols/failures/agreements.hpp"
#include "protocols/failures/casualties.hpp"
#include "protocols/failures/hazard.hpp"
#include "protocols/failures/revocations.hpp"
#include "protocols/failures/verdicts.hpp"

namespace tryst {

class Interpreter;
class Waits;

/// Ranks that die, and the calls that fail because of it, in the manner of ULFM.
///
/// The protocols know nothing of this. Packets of the dead are lost, so whoever needs one blocks;
/// this looks at each call as it starts and whenever it blocks, and ends those that must fail. A
/// job has no such object until it needs one.
class Failures {
 public:
  Failures(Engine& engine, Interpreter& interpreter, Waits& waits);
  Failures(const Failures&) = delete;
  Failures& operator=(const Failures&) = delete;

  /// Takes the place of a call that is about to start, if it cannot succeed. Tells whether it did.
  [[gnu::noinline]] bool preempts(Strand& strand, Process& process, const Operation& operation);
  /// Whether the packet that has just arrived is from the dead, or for them.
  [[gnu::noinline]] bool loses(const Message& message) const;
  /// As Calls::execute.
  bool execute(Strand& strand, Process& process, const op::Recovery& call);

  /// Adds the deaths to the result of a job that has ended. Throws InputError if it was cut short.
  void write_to(JobResult& result) const;
  /// Whether a call has failed or a rank has died, which leaves messages and requests behind.
  bool has_struck() const { return has_failed_call_ || !casualties_.deaths().empty(); }

  /// For packets.
  Agreements& agreements() { return agreements_; }
  void revoke(Agent& agent, CommId comm);
  void hear_of_death(Agent& agent);

 private:
  bool kill(Rank rank);
  void detect(std::uint32_t token);
  /// Has the rank's blocked calls judged again, once the agent is done.
  void review_soon(const Agent& agent);
  void review(std::uint32_t rank);
  /// Stands in for the interpreter's.
  void resume(StrandId id);
  bool agree(Strand& strand, std::uint8_t phase, const op::Recovery& call,
             Agreements::Purpose purpose);

  /// Ends the call and its batch, or throws InputError if the program cannot be told.
  void fail(Strand& strand, Process& process, const Operation& operation, Failure failure);
  /// Gives up the requests of a failed call, and lists their slots in the batch.
  void give_up_requests(Strand& strand, Process& process, const Operation& operation);
  void give_up(RequestId id);
  [[noreturn]] void abort(const Strand& strand, const Operation& operation, Failure failure,
                          std::string_view why_fatal) const;
  std::string death_of(Rank rank) const;

  Engine& engine_;
  Interpreter& interpreter_;
  Waits& waits_;
  EventQueue::Handler plain_resume_, detect_, review_;
  Casualties casualties_;
  Revocations revocations_{engine_, casualties_};
  Agreements agreements_{engine_, casualties_};
  Verdicts verdicts_{engine_, casualties_, revocations_};
  Hazard hazard_;
  /// Some rank's program has shown that it reckons with failures.
  bool is_expected_ = false;
  bool has_failed_call_ = false;
};

}  // namespace tryst
