#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "protocols/calls/collective_calls.hpp"

namespace tryst {

/// One-sided accesses and their epochs, at the origin.
class RmaCalls {
 public:
  RmaCalls(const SourceMap& source, CommunicatorFactory& factory, Requests& requests,
           ProtocolEngine& protocols, Waits& waits, CollectiveCalls& collectives)
      : source_(source),
        factory_(factory),
        requests_(requests),
        protocols_(protocols),
        waits_(waits),
        collectives_(collectives) {}

  bool access(Thread& thread, const op::Access& call);
  bool synchronise(Thread& thread, const op::Synchronise& call);

 private:
  struct Epoch {
    /// What each member exposes.
    std::span<const Bytes> window_sizes;
    /// By target, since its last flush.
    std::map<Rank, std::vector<RequestId>> accesses;
    std::set<Rank> locked;
    /// As in MPICH, lock_all takes a target's lock when it first accesses it.
    bool locks_on_access = false;
  };

  Epoch& epoch_of(const Thread& thread, CommId window);
  Request& describe(const Thread& thread, CommId window, Rank target, const Protocol& protocol,
                    Request::Kind kind);
  void lock(Thread& thread, CommId window, Rank target, const Protocol& protocol);
  void unlock(Thread& thread, CommId window, Rank target);
  bool flush(Thread& thread, Epoch& epoch, Rank target);

  const SourceMap& source_;
  CommunicatorFactory& factory_;
  Requests& requests_;
  ProtocolEngine& protocols_;
  Waits& waits_;
  CollectiveCalls& collectives_;
  std::map<std::pair<ProcessIndex, CommId>, Epoch> epochs_;
};

}  // namespace tryst
