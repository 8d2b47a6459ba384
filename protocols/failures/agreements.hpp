#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "protocols/calls/communicator_factory.hpp"
#include "protocols/failures/failed_groups.hpp"
#include "protocols/failures/failure_detector.hpp"
#include "protocols/failures/messenger.hpp"
#include "protocols/host/requests.hpp"

namespace tryst {

/// Consensus among the members of a communicator that are not known to be dead.
///
/// Votes go up a binary tree, and the decision comes down it. Each failure that is detected in the
/// meantime starts a new round, on a tree without the dead. Ranks that have returned with a
/// decision vote for it in later rounds whenever they make progress, so it stands.
class Agreements {
 public:
  enum class Purpose : std::uint8_t { agree, find_survivors, make_communicator };

  struct Decision {
    /// The AND of the votes.
    std::int32_t flag = -1;
    /// No member is missing that some voter had not acknowledged.
    bool is_complete = true;
    /// Of the voters, if that is the purpose.
    CommId created = CommId::none;
  };

  Agreements(const SourceMap& source, CommunicatorFactory& factory, FailedGroups& groups,
             const Messenger& messenger, Requests& requests)
      : source_(source),
        factory_(factory),
        groups_(groups),
        messenger_(messenger),
        requests_(requests) {}

  /// The rank's nth call on a communicator goes with the nth of the others. The request completes
  /// when the rank has the decision. Throws InputError if the purposes differ.
  Request& join(Processor& processor, CommId comm, Purpose purpose, std::int32_t flag);
  /// Of the rank's last agreement.
  const Decision& decision_of(Rank rank) const { return ranks_.at(rank).last_decision; }

  /// `sent` is when the packet left its writer.
  void read(Processor& processor, const Message& message, Time sent);
  /// The processor's rank has heard of a failure, and votes again.
  void resume(Processor& processor);

  /// Between windows, as a failure is detected: an agreement needs no new round unless a survivor
  /// is still waiting in it.
  void list_undecided(const FailureDetector& detector, std::set<Context>& undecided) const;
  void forget_all_but(const std::set<Context>& undecided);

 private:
  /// What some of the voters have said.
  struct Vote {
    Purpose purpose = Purpose::agree;
    /// One of them.
    Rank voter = 0;
    std::int32_t flag = -1;
    /// The fewest of the communicator's failures that one of them had acknowledged as it joined.
    std::uint32_t acknowledged = 0;
    std::optional<Decision> decision;
  };

  /// One rank's part in one agreement.
  struct Ballot {
    /// Once it has joined.
    std::optional<Vote> own;
    /// While it waits for the decision.
    RequestId request = no_id;
    /// These are of the round, which is the number of failures known.
    std::uint32_t round = 0;
    std::vector<Vote> children;
    bool has_voted = false;
  };

  struct Voter {
    std::map<CommId, std::uint32_t> joined;
    /// In order of joining or of first hearing.
    std::vector<std::pair<Context, Ballot>> ballots;
    Decision last_decision;
  };

  static Message encode(Context context, std::uint32_t round, const Vote& vote);
  static Vote decode(const Message& message);

  /// In the present round.
  Ballot& ballot_of(Rank rank, Context context);
  void vote_if_ready(Processor& processor, Context context);
  Vote count_votes(const Processor& processor, const Ballot& ballot) const;
  void pass_decision_down(Processor& processor, Context context, const Vote& vote, Time decided);
  /// The rank's place in the tree, whose children are at twice that, plus 1 and 2.
  std::size_t place_of(Rank rank, CommId comm);
  Rank rank_at(std::size_t place, CommId comm);

  const SourceMap& source_;
  CommunicatorFactory& factory_;
  FailedGroups& groups_;
  const Messenger& messenger_;
  Requests& requests_;
  std::map<Rank, Voter> ranks_;
};

}  // namespace tryst
