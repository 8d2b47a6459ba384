#include <algorithm>
#include <iterator>
#include <vector>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/engine/collectives.hpp"
#include "programs/mpi/engine/messages.hpp"
#include "programs/mpi/link/link.hpp"

namespace tryst::mpi {
namespace {

using NewComm = Handles<Comm>;

constexpr int no_color = -1;

void duplicate_comm(Comm& comm, const Hints& hints, NewComm handle, live::record::Create how = {}) {
  const std::shared_ptr<Comm> copy = duplicate(comm, how);
  copy->hints = hints;
  handle.set(nullptr);
  copy->attributes = comm.attributes.copies(comm.id);
  handle.set(copy);
}

void duplicate_later(Comm& comm, const Hints& hints, NewComm handle,
                     Handles<Request> request_handle) {
  const auto request = std::make_shared<Request>();
  request->slots = {Link::enter().open_slot()};
  duplicate_comm(comm, hints, handle, {.form = Form::nonblocking, .request = request->slots[0]});
  request_handle.set(request);
}

Hints hints_in(const Info* info) { return info ? info->hints : Hints(); }

/// Ranks may give different groups, if those have no member in common.
void create_comm(Comm& comm, Group& group, NewComm handle) {
  require(std::ranges::all_of(group.members(),
                              [&](Rank member) { return comm.group->contains(member); }),
          mpi_err_group, "the group is not within the communicator");
  const int rank = group.rank_of(Link::running().rank());
  const int color = rank == mpi_undefined ? no_color
                    : comm.is_inter()     ? 0
                                          : group.members().front();
  handle.set(split(comm, {.color = color, .key = rank}));
}

void create_among_group(Comm& comm, Group& group, int /*tag*/, NewComm handle) {
  comm.require_intra();
  if (!group.contains(Link::running().rank())) return handle.set(nullptr);
  const auto made = std::make_shared<Comm>(CommId::none, group.share(), comm.errhandler);
  run(intra::barrier(*made));
  handle.set(made);
}

void split_comm(Comm& comm, int color, int key, NewComm handle) {
  require(color >= 0 || color == mpi_undefined, mpi_err_arg, "the colour is negative");
  handle.set(split(comm, {.color = std::max(color, no_color), .key = key, .gathers_keys = true}));
}

/// A library's own kinds of sharing, such as of a socket, are not known.
void split_by_type(Comm& comm, int type, int key, Info* /*info*/, NewComm handle) {
  const int color = type == mpi_comm_type_shared ? Link::running().node() : no_color;
  handle.set(split(comm, {.color = color, .key = key, .gathers_keys = true}));
}

void free_comm(Handles<Comm> handle) {
  Comm& comm = handle.at();
  require(!comm.is_predefined, mpi_err_comm, "a predefined communicator cannot be freed");
  comm.attributes.erase_all(comm.id);
  handle.release();
}

void compare_comms(Comm& first, Comm& second, int& result) {
  result =
      first.is_inter() == second.is_inter() ? first.group->compare(*second.group) : mpi_unequal;
  if (first.is_inter() && second.is_inter())
    result = std::max(result, first.remote->compare(*second.remote));
  if (result == mpi_ident && &first != &second) result = mpi_congruent;
}

std::vector<Rank> swap_members(const Group& own, int other_leader, int tag, Comm& bridge) {
  const auto sent = start_request(sending(Data::of(own.members()), other_leader, tag, bridge));
  std::vector<Rank> theirs(probe(other_leader, tag, bridge, true)->bytes / sizeof(Rank));
  run(receiving(Data::of(theirs), other_leader, tag, bridge));
  wait_for(*sent);
  return theirs;
}

void create_intercomm(Comm& local, int leader, Later<Comm&> bridge, int other_leader, int tag,
                      NewComm handle) {
  local.require_intra();
  std::vector<Rank> others;
  if (local.rank == leader) others = swap_members(*local.group, other_leader, tag, *bridge);
  others.resize(intra::bcast_value(others.size(), leader, local));
  run(intra::bcast(Data::of(others), leader, local));
  require(std::ranges::none_of(others, [&](Rank other) { return local.group->contains(other); }),
          mpi_err_comm, "the two groups have a member in common");

  std::vector<Rank> members = local.group->members();
  members.insert(members.front() < others.front() ? members.end() : members.begin(), others.begin(),
                 others.end());
  handle.set(
      std::make_shared<Comm>(Comm::declare(members), members, *local.group, local.errhandler));
}

Comm& intercomm(Comm& comm) {
  require(comm.is_inter(), mpi_err_comm, "it takes only an intercommunicator");
  return comm;
}

void merge_intercomm(Comm& comm, int is_high, NewComm handle) {
  const bool yields = comm.group->members().front() > intercomm(comm).remote->members().front();
  live::Answer answer =
      Link::enter().ask(live::record::Create{.parent = comm.context(),
                                             .key = (is_high != 0 ? 2 : 0) + (yields ? 1 : 0),
                                             .gathers_keys = true});
  handle.set(std::make_shared<Comm>(answer.created, Group::of(std::move(answer.members)),
                                    comm.errhandler));
}

}  // namespace

TRYST_MPI(Comm_size, comm_size, [](Comm& comm, int& size) { size = comm.size(); })
TRYST_MPI(Comm_rank, comm_rank, [](Comm& comm, int& rank) { rank = comm.rank; })
TRYST_MPI(Comm_group, comm_group, [](Comm& comm, Handles<Group> group) { group.set(comm.group); })
TRYST_MPI(Comm_compare, comm_compare, compare_comms)
TRYST_MPI(Comm_get_parent, comm_get_parent, [](NewComm parent) { parent.set(nullptr); })

TRYST_MPI(Comm_dup, comm_dup,
          [](Comm& comm, NewComm handle) { duplicate_comm(comm, comm.hints, handle); })
TRYST_MPI(Comm_dup_with_info, comm_dup_with_info, [](Comm& comm, Info* info, NewComm handle) {
  duplicate_comm(comm, hints_in(info), handle);
})
TRYST_MPI(Comm_idup, comm_idup, [](Comm& comm, NewComm handle, Handles<Request> request) {
  duplicate_later(comm, comm.hints, handle, request);
})
TRYST_MPI(Comm_idup_with_info, comm_idup_with_info,
          [](Comm& comm, Info* info, NewComm handle, Handles<Request> request) {
            duplicate_later(comm, hints_in(info), handle, request);
          })
TRYST_MPI(Comm_create, comm_create, create_comm)
TRYST_MPI(Comm_create_group, comm_create_group, create_among_group)
TRYST_MPI(Comm_split, comm_split, split_comm)
TRYST_MPI(Comm_split_type, comm_split_type, split_by_type)
TRYST_MPI(Comm_free, comm_free, free_comm)
TRYST_MPI(Comm_disconnect, comm_disconnect, free_comm)

TRYST_MPI(Intercomm_create, intercomm_create, create_intercomm)
TRYST_MPI(Intercomm_merge, intercomm_merge, merge_intercomm)
TRYST_MPI(Comm_test_inter, comm_test_inter,
          [](Comm& comm, Flag flag) { flag.set(comm.is_inter()); })
TRYST_MPI(Comm_remote_size, comm_remote_size,
          [](Comm& comm, int& size) { size = intercomm(comm).peers(); })
TRYST_MPI(Comm_remote_group, comm_remote_group,
          [](Comm& comm, Handles<Group> group) { group.set(intercomm(comm).remote); })

}  // namespace tryst::mpi
