// Every function that the recorder intercepts: its name, its number of parameters and its handler.
// The time in any other, such as MPI_Comm_rank or MPI_Type_commit, counts as compute.

#include "traces/recorder/collective_calls.hpp"
#include "traces/recorder/communicator_calls.hpp"
#include "traces/recorder/message_calls.hpp"
#include "traces/recorder/neighbour_calls.hpp"
#include "traces/recorder/request_calls.hpp"
#include "traces/recorder/window_calls.hpp"
#include "traces/recorder/wrap.hpp"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the macros number them
// clang-format off
TRYST_DEFINE(Init, 2,        const int status = library(a0, a1);         if (status == MPI_SUCCESS) start_session(); return status;)
TRYST_DEFINE(Init_thread, 4, const int status = library(a0, a1, a2, a3); if (status == MPI_SUCCESS) start_session(); return status;)
TRYST_DEFINE(Abort, 2,       flush_session(); return library(a0, a1);)
TRYST_DEFINE(Finalize, 0,    if (Call call("MPI_Finalize"); call) call.end_session(); return library();)

TRYST_WRAP_MESSAGE(Send,  Isend,  6, sending(SendMode::standard))
TRYST_WRAP_MESSAGE(Ssend, Issend, 6, sending(SendMode::synchronous))
TRYST_WRAP_MESSAGE(Bsend, Ibsend, 6, sending(SendMode::buffered))
TRYST_WRAP_MESSAGE(Rsend, Irsend, 6, sending(SendMode::ready))
TRYST_WRAP_MESSAGE(Recv,  Irecv,  7, receiving)
TRYST_WRAP_COUNTED(Sendrecv,        12, blocking(exchanging))
TRYST_WRAP_COUNTED(Sendrecv_replace, 9, blocking(replacing))
TRYST_WRAP(Probe,   4, probing<false, false>)
TRYST_WRAP(Iprobe,  5, probing<true, false>)
TRYST_WRAP(Mprobe,  5, probing<false, true>)
TRYST_WRAP(Improbe, 6, probing<true, true>)
TRYST_WRAP_COUNTED(Mrecv,  5, receiving_matched)
TRYST_WRAP_COUNTED(Imrecv, 5, receiving_matched)

TRYST_WRAP(Wait,     2, waiting)
TRYST_WRAP(Test,     3, testing)
TRYST_WRAP(Waitall,  3, waiting_all)
TRYST_WRAP(Testall,  4, testing_all)
TRYST_WRAP(Waitany,  4, completing(Until::any, false, name_any))
TRYST_WRAP(Testany,  5, completing(Until::any, true, name_any))
TRYST_WRAP(Waitsome, 5, completing(Until::some, false, name_some))
TRYST_WRAP(Testsome, 5, completing(Until::some, true, name_some))
TRYST_WRAP(Start,    1, starting)
TRYST_WRAP(Startall, 2, starting_all)
TRYST_WRAP(Cancel,   1, cancelling)
TRYST_WRAP(Request_free,       1, releasing)
TRYST_WRAP(Request_get_status, 3, peeking)

TRYST_WRAP(Barrier,  1, blocking(barrier))
TRYST_WRAP(Ibarrier, 2, nonblocking(barrier))
TRYST_WRAP_COLLECTIVE(Bcast,      Ibcast,      5, bcast)
TRYST_WRAP_COLLECTIVE(Reduce,     Ireduce,     7, reduce)
TRYST_WRAP_COLLECTIVE(Allreduce,  Iallreduce,  6, reducing(Collective::allreduce))
TRYST_WRAP_COLLECTIVE(Scan,       Iscan,       6, reducing(Collective::scan))
TRYST_WRAP_COLLECTIVE(Exscan,     Iexscan,     6, reducing(Collective::exscan))
TRYST_WRAP_COLLECTIVE(Gather,     Igather,     8, rooted(Collective::gather))
TRYST_WRAP_COLLECTIVE(Scatter,    Iscatter,    8, rooted(Collective::scatter))
TRYST_WRAP_COLLECTIVE(Gatherv,    Igatherv,    9, gatherv)
TRYST_WRAP_COLLECTIVE(Scatterv,   Iscatterv,   9, scatterv)
TRYST_WRAP_COLLECTIVE(Allgather,  Iallgather,  7, among_all(Collective::allgather))
TRYST_WRAP_COLLECTIVE(Alltoall,   Ialltoall,   7, among_all(Collective::alltoall))
TRYST_WRAP_COLLECTIVE(Allgatherv, Iallgatherv, 8, allgatherv)
TRYST_WRAP_COLLECTIVE(Alltoallv,  Ialltoallv,  9, alltoallv)
TRYST_WRAP_COLLECTIVE(Alltoallw,  Ialltoallw,  9, alltoallv)
TRYST_WRAP_COLLECTIVE(Reduce_scatter,       Ireduce_scatter,       6, reduce_scatter)
TRYST_WRAP_COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, 6, reducing(Collective::reduce_scatter))
TRYST_WRAP_COLLECTIVE(Neighbor_allgather,   Ineighbor_allgather,   7, neighbours)
TRYST_WRAP_COLLECTIVE(Neighbor_alltoall,    Ineighbor_alltoall,    7, neighbours)
TRYST_WRAP_COLLECTIVE(Neighbor_allgatherv,  Ineighbor_allgatherv,  8, neighbours_gatherv)
TRYST_WRAP_COLLECTIVE(Neighbor_alltoallv,   Ineighbor_alltoallv,   9, neighbours_v)
TRYST_WRAP_COLLECTIVE(Neighbor_alltoallw,   Ineighbor_alltoallw,   9, neighbours_v)

TRYST_WRAP(Comm_dup,           2, creating)
TRYST_WRAP(Comm_dup_with_info, 3, creating)
TRYST_WRAP(Comm_create,        3, creating)
TRYST_WRAP(Comm_split,         4, creating)
TRYST_WRAP(Comm_split_type,    5, creating)
TRYST_WRAP(Cart_create,        6, creating)
TRYST_WRAP(Cart_sub,           3, creating)
TRYST_WRAP(Graph_create,       6, creating)
TRYST_WRAP(Dist_graph_create,  9, creating)
TRYST_WRAP(Dist_graph_create_adjacent, 10, creating)
TRYST_WRAP(Comm_idup,          3, duplicating_later)
TRYST_WRAP(Comm_create_group,  4, creating_among_members)
TRYST_WRAP(Comm_free,          1, freeing_comm)
TRYST_WRAP(Comm_disconnect,    1, freeing_comm)

TRYST_WRAP_COUNTED(Win_create,          6, creating_window<4>)
TRYST_WRAP_COUNTED(Win_allocate,        6, creating_window<3>)
TRYST_WRAP_COUNTED(Win_allocate_shared, 6, creating_window<3>)
TRYST_WRAP(Win_create_dynamic,          3, creating_window<1>)
TRYST_WRAP_ACCESS(Put,            Rput,             8, moving(Access::put))
TRYST_WRAP_ACCESS(Get,            Rget,             8, moving(Access::get))
TRYST_WRAP_ACCESS(Accumulate,     Raccumulate,      9, accumulating)
TRYST_WRAP_ACCESS(Get_accumulate, Rget_accumulate, 12, getting_and_accumulating)
TRYST_WRAP(Fetch_and_op,        7, in_turn(fetching))
TRYST_WRAP(Compare_and_swap,    7, in_turn(swapping))
TRYST_WRAP(Win_fence,           2, with_all(Sync::fence))
TRYST_WRAP(Win_lock,            4, locking)
TRYST_WRAP(Win_unlock,          2, with_target(Sync::unlock))
TRYST_WRAP(Win_flush,           2, with_target(Sync::flush))
TRYST_WRAP(Win_flush_local,     2, with_target(Sync::flush))
TRYST_WRAP(Win_lock_all,        2, with_all(Sync::lock_shared))
TRYST_WRAP(Win_unlock_all,      1, with_all(Sync::unlock))
TRYST_WRAP(Win_flush_all,       1, with_all(Sync::flush))
TRYST_WRAP(Win_flush_local_all, 1, with_all(Sync::flush))
TRYST_WRAP(Win_post,            3, exposing)
TRYST_WRAP(Win_start,           3, starting_access)
TRYST_WRAP(Win_complete,        1, ending_access)
TRYST_WRAP(Win_wait,            1, ending_exposure)
TRYST_WRAP(Win_test,            2, ending_exposure)
TRYST_WRAP(Win_free,            1, freeing_window)

TRYST_WRAP(Intercomm_create,    6, unmodelled)
TRYST_WRAP(Intercomm_merge,     3, unmodelled)
TRYST_WRAP(Comm_spawn,          8, unmodelled)
TRYST_WRAP(Comm_spawn_multiple, 9, unmodelled)
TRYST_WRAP(Comm_accept,         5, unmodelled)
TRYST_WRAP(Comm_connect,        5, unmodelled)
TRYST_WRAP(Comm_join,           2, unmodelled)
TRYST_WRAP(File_open,           5, unmodelled)
TRYST_WRAP(File_close,          1, unmodelled)
TRYST_WRAP(File_sync,           1, unmodelled)
TRYST_WRAP(File_set_view,       6, unmodelled)
TRYST_WRAP(File_set_size,       2, unmodelled)
TRYST_WRAP(File_set_info,       2, unmodelled)
TRYST_WRAP(File_set_atomicity,  2, unmodelled)
TRYST_WRAP(File_preallocate,    2, unmodelled)
TRYST_WRAP(File_seek_shared,    3, unmodelled)
#define TRYST_WRAP_FILE(verb)                                        \
  TRYST_WRAP_COUNTED(File_##verb,                   5, unmodelled)   \
  TRYST_WRAP_COUNTED(File_##verb##_at,              6, unmodelled)   \
  TRYST_WRAP_COUNTED(File_##verb##_all,             5, unmodelled)   \
  TRYST_WRAP_COUNTED(File_##verb##_at_all,          6, unmodelled)   \
  TRYST_WRAP_COUNTED(File_##verb##_shared,          5, unmodelled)
#define TRYST_WRAP_FILE_IN_STEPS(verb)                               \
  TRYST_WRAP_COUNTED(File_##verb##_ordered,         5, unmodelled)   \
  TRYST_WRAP_COUNTED(File_##verb##_all_begin,       4, unmodelled)   \
  TRYST_WRAP_COUNTED(File_##verb##_at_all_begin,    5, unmodelled)   \
  TRYST_WRAP_COUNTED(File_##verb##_ordered_begin,   4, unmodelled)   \
  TRYST_WRAP(File_##verb##_all_end,                 3, unmodelled)   \
  TRYST_WRAP(File_##verb##_at_all_end,              3, unmodelled)   \
  TRYST_WRAP(File_##verb##_ordered_end,             3, unmodelled)
TRYST_WRAP_FILE(read)  TRYST_WRAP_FILE(iread)  TRYST_WRAP_FILE_IN_STEPS(read)
TRYST_WRAP_FILE(write) TRYST_WRAP_FILE(iwrite) TRYST_WRAP_FILE_IN_STEPS(write)

#if MPI_VERSION >= 4
TRYST_WRAP_COUNTED(Isendrecv,        12, nonblocking(exchanging))
TRYST_WRAP_COUNTED(Isendrecv_replace, 9, nonblocking(replacing))
TRYST_WRAP(Barrier_init,           3, persistent(barrier))
TRYST_WRAP(Comm_idup_with_info,    4, duplicating_later)
TRYST_WRAP(Comm_create_from_group, 5, creating_among_members)
TRYST_WRAP(Intercomm_create_from_groups, 8, unmodelled)
TRYST_WRAP(Psend_init,             9, unmodelled)
TRYST_WRAP(Precv_init,             9, unmodelled)
#endif
    // clang-format on
    // NOLINTEND(readability-inconsistent-declaration-parameter-name)
