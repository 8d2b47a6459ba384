#pragma once

#include <memory>
#include <string>
#include <vector>

#include "programs/channel/records.hpp"
#include "programs/mpi/objects/attributes.hpp"
#include "programs/mpi/objects/errhandler.hpp"
#include "programs/mpi/objects/group.hpp"
#include "programs/mpi/objects/info.hpp"
#include "programs/mpi/objects/topology.hpp"

namespace tryst::mpi {

/// The simulator knows an intercommunicator as one communicator of both groups, in which each rank
/// has a place. In any other, the place is the rank.
class Comm : public Object<Comm> {
 public:
  static constexpr HandleTraits handles{HandleClass::comm, mpi_comm_null, mpi_err_comm,
                                        "communicator"};

  /// With CommId::none, it is declared when it is first used.
  Comm(CommId context, std::shared_ptr<Group> members, std::shared_ptr<Errhandler> handler);
  /// An intercommunicator among `members`, of which those in `side` are local.
  Comm(CommId context, const std::vector<Rank>& members, const Group& side,
       std::shared_ptr<Errhandler> handler);

  static Comm& world() { return Registry<Comm>::at(mpi_comm_world); }
  static CommId declare(std::vector<Rank> members);

  /// The same ranks and topology, in another context.
  std::shared_ptr<Comm> copy_in(CommId context) const;

  bool is_inter() const { return remote != nullptr; }
  void require_intra() const;
  int size() const { return group->size(); }
  /// How many ranks it can send to.
  int peers() const { return is_inter() ? remote->size() : size(); }

  CommId context();
  /// For the library's own messages, which no receive of the program's may take.
  CommId hidden_context();
  /// Checks the rank, which may be MPI_PROC_NULL.
  Rank place_of(int peer) const;
  /// The other way, for the source of a message.
  int rank_at(Rank place) const;

  std::shared_ptr<Group> group;
  std::shared_ptr<Group> remote;
  int rank = 0;
  Topology topology;
  std::shared_ptr<Errhandler> errhandler;
  Attributes attributes;
  Hints hints;
  std::string name;

 private:
  CommId context_;
  CommId hidden_context_ = CommId::none;
  std::vector<Rank> places_;
  std::vector<int> ranks_;
};

/// Collective over `parent`. Null for a negative colour, and if one side of an intercommunicator
/// would be empty.
std::shared_ptr<Comm> split(Comm& parent, live::record::Create how);
/// Without attributes.
std::shared_ptr<Comm> duplicate(Comm& parent, live::record::Create how = {});

}  // namespace tryst::mpi
