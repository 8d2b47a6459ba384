#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "protocols/core/message.hpp"
#include "protocols/core/request.hpp"
#include "protocols/failures/casualties.hpp"

namespace tryst {

/// Consensus among the members of a communicator that are not known to be dead.
///
/// Votes go up a binary tree, and the decision comes down it. Each failure that is detected in the
/// meantime starts a new round, on a tree without the dead. A decision stands once it is made, and
/// ranks that have returned with it take part in later rounds whenever they make progress.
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

  Agreements(Engine& engine, Casualties& casualties) : engine_(engine), casualties_(casualties) {}

  /// The agent's nth call on a communicator goes with the nth of the others. The request completes
  /// when the rank has the decision. Throws InputError if the purposes differ.
  Request& join(Agent& agent, CommId comm, Purpose purpose, std::int32_t flag);
  /// Of the rank's last agreement.
  const Decision& decision_of(Rank rank) const { return decisions_.at(rank); }

  /// A failure has been detected: starts new rounds where they are needed.
  void regroup();
  /// The agent's rank has heard of that failure, and votes again.
  void resume(Agent& agent);

  void read_vote(Agent& agent, const Message& vote);
  void read_decision(Agent& agent, const Message& decision);

 private:
  struct Voter {
    /// While it waits for the decision.
    RequestId request = no_id;
    std::int32_t flag = -1;
    /// How many of the communicator's failures it had acknowledged when it joined.
    std::size_t acknowledged = 0;
    bool has_joined = false;

    /// These three are of the present round.
    std::size_t place = 0;
    std::size_t votes_missing = 0;
    bool has_voted = false;
  };

  struct Agreement {
    Tag id = 0;
    const Communicator* comm = nullptr;
    Purpose purpose = Purpose::agree;
    Rank first_caller = 0;
    /// By member.
    std::vector<Voter> voters;
    std::uint32_t round = 0;
    /// Members. The children of place i are at 2i + 1 and 2i + 2.
    std::vector<Rank> tree;
    /// Those in the tree that do not have the decision.
    std::size_t undecided = 0;
    std::optional<Decision> decision;

    Voter& voter(const Agent& agent) { return voters[comm->from_world(agent.rank)]; }
  };

  Agreement& next_for(const Agent& agent, CommId comm, Purpose purpose);
  /// Null if the packet is of an earlier round.
  Agreement* subject_of(const Message& message);
  void start_round(Agreement& agreement) const;
  /// These two may end the agreement.
  void vote_if_ready(Agent& agent, Agreement& agreement);
  void pass_decision_down(Agent& agent, Agreement& agreement, const Delays& delays);
  Decision decide(const Agreement& agreement);

  Engine& engine_;
  Casualties& casualties_;
  std::map<Tag, Agreement> open_;
  /// For each communicator, the ids of its agreements, and how many each member has joined.
  std::map<CommId, std::pair<std::vector<Tag>, std::vector<std::size_t>>> history_;
  std::map<Rank, Decision> decisions_;
  Tag next_id_ = 0;
};

}  // namespace tryst
