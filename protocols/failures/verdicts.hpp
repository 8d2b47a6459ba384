#pragma once

#include "protocols/calls/process.hpp"
#include "protocols/core/request.hpp"
#include "protocols/failures/casualties.hpp"
#include "protocols/failures/revocations.hpp"

namespace tryst {

/// ULFM's rules for which calls and requests fail, given what their rank knows.
class Verdicts {
 public:
  Verdicts(Engine& engine, Casualties& casualties, const Revocations& revocations)
      : engine_(engine), casualties_(casualties), revocations_(revocations) {}

  /// For a call that is about to start.
  Failure at_start(const Strand& strand, const Process& process, const Operation& operation) const;
  /// For a call that has nothing left to do but wait.
  Failure when_blocked(const Strand& strand, const Process& process,
                       const Operation& operation) const;
  /// `id` may be no_id.
  Failure of_request(RequestId id) const;

 private:
  /// For a call that needs only `peer`, a world rank or any_source.
  Failure with_peer(Rank rank, CommId comm, Rank peer) const;
  /// The same, given a rank of the communicator, or no_peer.
  Failure with_member(Rank rank, CommId comm, Rank member) const;
  Failure with_all(Rank rank, CommId comm) const;
  Failure if_revoked(Rank rank, CommId comm) const;
  Failure of_list(const Process& process, RequestList list) const;
  /// For the calls that are judged alike before and after they start.
  Failure at_any_time(Rank rank, const Operation& operation) const;

  Engine& engine_;
  Casualties& casualties_;
  const Revocations& revocations_;
};

}  // namespace tryst
