#include "programs/mpi/engine/comm.hpp"

#include <utility>

#include "programs/mpi/link/link.hpp"

namespace tryst::mpi {

Comm::Comm(CommId context, std::shared_ptr<Group> members, std::shared_ptr<Errhandler> handler)
    : group(std::move(members)),
      rank(group->rank_of(Link::running().rank())),
      errhandler(std::move(handler)),
      context_(context) {}

Comm::Comm(CommId context, const std::vector<Rank>& members, const Group& side,
           std::shared_ptr<Errhandler> handler)
    : errhandler(std::move(handler)), context_(context) {
  std::vector<Rank> near;
  std::vector<Rank> far;
  for (const Rank member : members) {
    const bool is_local = side.contains(member);
    if (!is_local) places_.push_back(static_cast<Rank>(ranks_.size()));
    std::vector<Rank>& own = is_local ? near : far;
    ranks_.push_back(static_cast<int>(own.size()));
    own.push_back(member);
  }
  group = Group::of(std::move(near));
  remote = Group::of(std::move(far));
  rank = group->rank_of(Link::running().rank());
}

CommId Comm::declare(std::vector<Rank> members) {
  return Link::enter().ask(live::record::Declare{std::move(members)}).created;
}

std::shared_ptr<Comm> Comm::copy_in(CommId context) const {
  auto copy = std::make_shared<Comm>(context, group, errhandler);
  copy->remote = remote;
  copy->topology = topology;
  copy->places_ = places_;
  copy->ranks_ = ranks_;
  return copy;
}

void Comm::require_intra() const {
  require(!is_inter(), mpi_err_comm, "it does not take an intercommunicator");
}

CommId Comm::context() {
  if (context_ == CommId::none) context_ = declare(group->members());
  return context_;
}

CommId Comm::hidden_context() {
  if (hidden_context_ == CommId::none) {
    hidden_context_ = Link::enter().ask(live::record::Declare{.twin_of = context()}).created;
  }
  return hidden_context_;
}

Rank Comm::place_of(int peer) const {
  if (peer == mpi_proc_null) return no_peer;
  checked_index(peer, peers(), mpi_err_rank, "rank");
  return is_inter() ? places_[peer] : peer;
}

int Comm::rank_at(Rank place) const {
  if (place == no_peer) return mpi_proc_null;
  return is_inter() ? ranks_[place] : place;
}

std::shared_ptr<Comm> split(Comm& parent, live::record::Create how) {
  how.parent = parent.context();
  live::Answer answer = Link::enter().ask(how);
  if (answer.created == CommId::none) return nullptr;
  if (!parent.is_inter()) {
    return std::make_shared<Comm>(answer.created, Group::of(std::move(answer.members)),
                                  parent.errhandler);
  }
  auto comm =
      std::make_shared<Comm>(answer.created, answer.members, *parent.group, parent.errhandler);
  return comm->peers() > 0 ? comm : nullptr;
}

std::shared_ptr<Comm> duplicate(Comm& parent, live::record::Create how) {
  how.parent = parent.context();
  how.keeps_members = true;
  return parent.copy_in(Link::enter().ask(how).created);
}

}  // namespace tryst::mpi
