#pragma once

#include <map>
#include <utility>

#include "programs/run/parcel_keeper.hpp"
#include "workload/program.hpp"

namespace tryst::live {

/// Finds the data and the receive behind each match that the simulator makes. MPI keeps the order
/// of messages, and of receives, that have the same envelope, so each is the oldest of its kind.
class MessageData {
 public:
  struct Receive {
    RequestSlot slot = 0;
    bool may_truncate = false;
  };

  void add_send(const Match::Envelope& envelope, HeldParcel data) {
    sends_.emplace(envelope, std::move(data));
  }
  void add_receive(const Match::Envelope& posted, Receive receive) {
    receives_.emplace(posted, receive);
  }

  /// It does nothing to one that has been matched.
  void withdraw_receive(Rank receiver, RequestSlot slot) {
    auto entry = receives_.lower_bound({receiver, CommId::none});
    for (; entry != receives_.end() && entry->first.receiver == receiver; ++entry) {
      if (entry->second.slot != slot) continue;
      receives_.erase(entry);
      return;
    }
  }

  std::pair<Receive, HeldParcel> take(const Match& match) {
    return {receives_.extract(receives_.lower_bound(match.posted)).mapped(),
            std::move(sends_.extract(sends_.lower_bound(match.sent)).mapped())};
  }

 private:
  std::multimap<Match::Envelope, HeldParcel> sends_;
  std::multimap<Match::Envelope, Receive> receives_;
};

}  // namespace tryst::live
