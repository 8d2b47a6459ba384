#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "protocols/calls/collective_calls.hpp"
#include "protocols/calls/waits.hpp"

namespace tryst {

/// One-sided accesses and their epochs, at the origin.
class RmaCalls {
 public:
  RmaCalls(Engine& engine, Waits& waits, CollectiveCalls& collectives)
      : engine_(engine), waits_(waits), collectives_(collectives) {}

  bool access(Strand& strand, const op::Access& call);
  bool synchronise(Strand& strand, const op::Synchronise& call);

 private:
  struct Epoch {
    /// By target, since its last flush.
    std::map<Rank, std::vector<RequestId>> accesses;
    std::set<Rank> locked;
    /// As in MPICH, lock_all takes a target's lock when it first accesses it.
    bool locks_on_access = false;
  };

  Request& describe(const Strand& strand, CommId window, Rank target, const Protocol& protocol,
                    Request::Kind kind);
  void lock(Strand& strand, CommId window, Rank target, const Protocol& protocol);
  void unlock(Strand& strand, CommId window, Rank target);
  bool flush(Strand& strand, Epoch& epoch, Rank target);

  Engine& engine_;
  Waits& waits_;
  CollectiveCalls& collectives_;
  std::map<std::pair<Rank, CommId>, Epoch> epochs_;
};

}  // namespace tryst
