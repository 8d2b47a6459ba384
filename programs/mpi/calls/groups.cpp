#include <algorithm>
#include <iterator>
#include <vector>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/link/link.hpp"
#include "programs/mpi/objects/group.hpp"

namespace tryst::mpi {
namespace {

using NewGroup = Handles<Group>;

/// Those of `group` that are in `other`, or that are not.
std::vector<Rank> members_if(const Group& group, const Group& other, bool is_in_other) {
  std::vector<Rank> members;
  std::ranges::copy_if(group.members(), std::back_inserter(members),
                       [&](Rank member) { return other.contains(member) == is_in_other; });
  return members;
}

std::shared_ptr<Group> included(const Group& group, const std::vector<int>& ranks) {
  std::vector<bool> is_listed(group.size());
  std::vector<Rank> members;
  for (const int rank : ranks) {
    require(!is_listed[checked_index(rank, group.size(), mpi_err_rank, "rank")], mpi_err_rank,
            "a rank is listed twice");
    is_listed[rank] = true;
    members.push_back(group.members()[rank]);
  }
  return Group::of(std::move(members));
}

std::shared_ptr<Group> excluded(const Group& group, const std::vector<int>& ranks) {
  return Group::of(members_if(group, *included(group, ranks), false));
}

/// Each range is its first, its last and its stride.
std::vector<int> ranks_in_ranges(const Group& group, int count, const int* ranges) {
  std::vector<int> ranks;
  for (const int* range = ranges; count-- > 0; range += 3) {
    require(range[2] != 0, mpi_err_arg, "a stride is zero");
    for (std::int64_t rank = range[0]; range[2] > 0 ? rank <= range[1] : rank >= range[1];
         rank += range[2]) {
      ranks.push_back(checked_index(rank, group.size(), mpi_err_rank, "rank"));
    }
  }
  return ranks;
}

void translate_ranks(Group& from, int count, const int* ranks, Group& to, int* translated) {
  std::ranges::transform(ints_of(ranks, count), translated, [&](int rank) {
    if (rank == mpi_proc_null) return rank;
    return to.rank_of(from.members()[checked_index(rank, from.size(), mpi_err_rank, "rank")]);
  });
}

}  // namespace

TRYST_MPI(Group_size, group_size, [](Group& group, int& size) { size = group.size(); })
TRYST_MPI(Group_rank, group_rank,
          [](Group& group, int& rank) { rank = group.rank_of(Link::running().rank()); })
TRYST_MPI(Group_translate_ranks, group_translate_ranks, translate_ranks)
TRYST_MPI(Group_compare, group_compare,
          [](Group& first, Group& second, int& result) { result = first.compare(second); })
TRYST_MPI(Group_free, group_free, [](Handles<Group> handle) { handle.release(); })

TRYST_MPI(Group_union, group_union, [](Group& first, Group& second, NewGroup handle) {
  std::vector<Rank> members = first.members();
  std::ranges::copy(members_if(second, first, false), std::back_inserter(members));
  handle.set(Group::of(std::move(members)));
})
TRYST_MPI(Group_intersection, group_intersection, [](Group& first, Group& second, NewGroup handle) {
  handle.set(Group::of(members_if(first, second, true)));
})
TRYST_MPI(Group_difference, group_difference, [](Group& first, Group& second, NewGroup handle) {
  handle.set(Group::of(members_if(first, second, false)));
})
TRYST_MPI(Group_incl, group_incl, [](Group& group, int count, const int* ranks, NewGroup handle) {
  handle.set(included(group, ints_of(ranks, count)));
})
TRYST_MPI(Group_excl, group_excl, [](Group& group, int count, const int* ranks, NewGroup handle) {
  handle.set(excluded(group, ints_of(ranks, count)));
})
TRYST_MPI(Group_range_incl, group_range_incl,
          [](Group& group, int count, const int* ranges, NewGroup handle) {
            handle.set(included(group, ranks_in_ranges(group, count, ranges)));
          })
TRYST_MPI(Group_range_excl, group_range_excl,
          [](Group& group, int count, const int* ranges, NewGroup handle) {
            handle.set(excluded(group, ranks_in_ranges(group, count, ranges)));
          })

}  // namespace tryst::mpi
