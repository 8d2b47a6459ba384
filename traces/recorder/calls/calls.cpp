// Every function that the recorder intercepts, and its handler. The others are listed in
// local_functions.txt, and the time in them counts as compute.

#include "traces/recorder/calls/collective_calls.hpp"
#include "traces/recorder/calls/communicator_calls.hpp"
#include "traces/recorder/calls/message_calls.hpp"
#include "traces/recorder/calls/neighbour_calls.hpp"
#include "traces/recorder/calls/request_calls.hpp"
#include "traces/recorder/calls/window_calls.hpp"
#include "traces/recorder/calls/wrap.hpp"

// The libraries' own does nothing.
extern "C" int MPI_Pcontrol(const int level, ...) {
  tryst::recorder::note_profiling_level(level);
  return MPI_SUCCESS;
}
extern "C" int PMPI_Pcontrol(const int level, ...) __attribute__((alias("MPI_Pcontrol")));

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the macros number them
// clang-format off
TRYST_DEFINE(MPI_Init,        const int status = library(a0, a1);         if (status == MPI_SUCCESS) start_session(); return status;)
TRYST_DEFINE(MPI_Init_thread, const int status = library(a0, a1, a2, a3); if (status == MPI_SUCCESS) start_session(); return status;)
TRYST_DEFINE(MPI_Finalize,    const int status = library();               end_session();                              return status;)
TRYST_IF_DECLARED(MPI_Session_init, TRYST_DEFINE)(MPI_Session_init,
  if (Call call("MPI_Session_init"); call) return unmodelled(call, library, a0, a1, a2);
  note_early_session(); return library(a0, a1, a2);)

TRYST_WRAP_FORMS(Send,             Isend,             sending(SendMode::standard))
TRYST_WRAP_FORMS(Ssend,            Issend,            sending(SendMode::synchronous))
TRYST_WRAP_FORMS(Bsend,            Ibsend,            sending(SendMode::buffered))
TRYST_WRAP_FORMS(Rsend,            Irsend,            sending(SendMode::ready))
TRYST_WRAP_FORMS(Recv,             Irecv,             receiving)
TRYST_WRAP_FORMS(Sendrecv,         Isendrecv,         exchanging)
TRYST_WRAP_FORMS(Sendrecv_replace, Isendrecv_replace, replacing)
TRYST_WRAP(Probe,   probing<false, false>)
TRYST_WRAP(Iprobe,  probing<true, false>)
TRYST_WRAP(Mprobe,  probing<false, true>)
TRYST_WRAP(Improbe, probing<true, true>)
TRYST_WRAP(Mrecv,   receiving_matched)
TRYST_WRAP(Imrecv,  receiving_matched)

TRYST_WRAP(Wait,               waiting)
TRYST_WRAP(Test,               testing)
TRYST_WRAP(Waitall,            waiting_all)
TRYST_WRAP(Testall,            testing_all)
TRYST_WRAP(Waitany,            completing(Until::any, false, name_any))
TRYST_WRAP(Testany,            completing(Until::any, true, name_any))
TRYST_WRAP(Waitsome,           completing(Until::some, false, name_some))
TRYST_WRAP(Testsome,           completing(Until::some, true, name_some))
TRYST_WRAP(Start,              starting)
TRYST_WRAP(Startall,           starting_all)
TRYST_WRAP(Cancel,             cancelling)
TRYST_WRAP(Request_free,       releasing)
TRYST_WRAP(Request_get_status, peeking)

TRYST_WRAP_FORMS(Barrier,              Ibarrier,              barrier)
TRYST_WRAP_FORMS(Bcast,                Ibcast,                bcast)
TRYST_WRAP_FORMS(Reduce,               Ireduce,               reduce)
TRYST_WRAP_FORMS(Allreduce,            Iallreduce,            reducing(Collective::allreduce))
TRYST_WRAP_FORMS(Scan,                 Iscan,                 reducing(Collective::scan))
TRYST_WRAP_FORMS(Exscan,               Iexscan,               reducing(Collective::exscan))
TRYST_WRAP_FORMS(Gather,               Igather,               rooted(Collective::gather))
TRYST_WRAP_FORMS(Scatter,              Iscatter,              rooted(Collective::scatter))
TRYST_WRAP_FORMS(Gatherv,              Igatherv,              gatherv)
TRYST_WRAP_FORMS(Scatterv,             Iscatterv,             scatterv)
TRYST_WRAP_FORMS(Allgather,            Iallgather,            among_all(Collective::allgather))
TRYST_WRAP_FORMS(Alltoall,             Ialltoall,             among_all(Collective::alltoall))
TRYST_WRAP_FORMS(Allgatherv,           Iallgatherv,           allgatherv)
TRYST_WRAP_FORMS(Alltoallv,            Ialltoallv,            alltoallv)
TRYST_WRAP_FORMS(Alltoallw,            Ialltoallw,            alltoallv)
TRYST_WRAP_FORMS(Reduce_scatter,       Ireduce_scatter,       reduce_scatter)
TRYST_WRAP_FORMS(Reduce_scatter_block, Ireduce_scatter_block, reducing(Collective::reduce_scatter))
TRYST_WRAP_FORMS(Neighbor_allgather,   Ineighbor_allgather,   neighbours)
TRYST_WRAP_FORMS(Neighbor_alltoall,    Ineighbor_alltoall,    neighbours)
TRYST_WRAP_FORMS(Neighbor_allgatherv,  Ineighbor_allgatherv,  neighbours_gatherv)
TRYST_WRAP_FORMS(Neighbor_alltoallv,   Ineighbor_alltoallv,   neighbours_v)
TRYST_WRAP_FORMS(Neighbor_alltoallw,   Ineighbor_alltoallw,   neighbours_v)

TRYST_WRAP(Comm_dup,                   duplicating)
TRYST_WRAP(Comm_dup_with_info,         duplicating)
TRYST_WRAP(Comm_idup,                  duplicating_later)
TRYST_WRAP(Comm_idup_with_info,        duplicating_later)
TRYST_WRAP(Comm_split,                 splitting)
TRYST_WRAP(Comm_split_type,            splitting)
TRYST_WRAP(Cart_sub,                   splitting)
TRYST_WRAP(Comm_create,                creating)
TRYST_WRAP(Cart_create,                creating)
TRYST_WRAP(Graph_create,               creating)
TRYST_WRAP(Dist_graph_create,          creating)
TRYST_WRAP(Dist_graph_create_adjacent, creating)
TRYST_WRAP(Comm_create_group,          creating_among_members)
TRYST_WRAP(Comm_create_from_group,     creating_among_members)
TRYST_WRAP(Comm_free,                  freeing_comm)
TRYST_WRAP(Comm_disconnect,            disconnecting)

TRYST_WRAP(Win_create,          creating_window<4>)
TRYST_WRAP(Win_allocate,        creating_window<3>)
TRYST_WRAP(Win_allocate_shared, creating_window<3>)
TRYST_WRAP(Win_create_dynamic,  creating_window<1>)
TRYST_WRAP_ACCESS(Put,            Rput,            moving(Access::put))
TRYST_WRAP_ACCESS(Get,            Rget,            moving(Access::get))
TRYST_WRAP_ACCESS(Accumulate,     Raccumulate,     accumulating)
TRYST_WRAP_ACCESS(Get_accumulate, Rget_accumulate, getting_and_accumulating)
TRYST_WRAP(Fetch_and_op,        in_turn(fetching))
TRYST_WRAP(Compare_and_swap,    in_turn(swapping))
TRYST_WRAP(Win_fence,           with_all(Sync::fence))
TRYST_WRAP(Win_lock,            locking)
TRYST_WRAP(Win_unlock,          with_target(Sync::unlock))
TRYST_WRAP(Win_flush,           with_target(Sync::flush))
TRYST_WRAP(Win_flush_local,     with_target(Sync::flush))
TRYST_WRAP(Win_lock_all,        with_all(Sync::lock_shared))
TRYST_WRAP(Win_unlock_all,      with_all(Sync::unlock))
TRYST_WRAP(Win_flush_all,       with_all(Sync::flush))
TRYST_WRAP(Win_flush_local_all, with_all(Sync::flush))
TRYST_WRAP(Win_post,            exposing)
TRYST_WRAP(Win_start,           starting_access)
TRYST_WRAP(Win_complete,        ending_access)
TRYST_WRAP(Win_wait,            ending_exposure)
TRYST_WRAP(Win_test,            ending_exposure)
TRYST_WRAP(Win_free,            freeing_window)

#define TRYST_NAME(name) TRYST_WRAP(name, unmodelled)
TRYST_NAME(Abort)
TRYST_NAME(Buffer_detach) TRYST_NAME(Buffer_flush) TRYST_NAME(Buffer_iflush)
TRYST_NAME(Comm_detach_buffer) TRYST_NAME(Comm_flush_buffer) TRYST_NAME(Comm_iflush_buffer)
TRYST_NAME(Session_detach_buffer) TRYST_NAME(Session_flush_buffer) TRYST_NAME(Session_iflush_buffer)
TRYST_NAME(Request_get_status_all) TRYST_NAME(Request_get_status_any) TRYST_NAME(Request_get_status_some)
TRYST_NAME(Grequest_start) TRYST_NAME(Grequest_class_allocate)
TRYST_NAME(Psend_init) TRYST_NAME(Precv_init) TRYST_NAME(Parrived)
TRYST_NAME(Pready) TRYST_NAME(Pready_list) TRYST_NAME(Pready_range)
TRYST_NAME(Comm_set_info) TRYST_NAME(Win_set_info) TRYST_NAME(Session_finalize)
TRYST_NAME(Intercomm_create) TRYST_NAME(Intercomm_create_from_groups) TRYST_NAME(Intercomm_merge)
TRYST_NAME(Comm_spawn) TRYST_NAME(Comm_spawn_multiple)
TRYST_NAME(Comm_accept) TRYST_NAME(Comm_connect) TRYST_NAME(Comm_join)
TRYST_NAME(Open_port) TRYST_NAME(Close_port)
TRYST_NAME(Publish_name) TRYST_NAME(Unpublish_name) TRYST_NAME(Lookup_name)
TRYST_NAME(Comm_revoke) TRYST_NAME(Comm_agree) TRYST_NAME(Comm_iagree)
TRYST_NAME(Comm_shrink) TRYST_NAME(Comm_ishrink)
TRYST_NAME(File_open) TRYST_NAME(File_close) TRYST_NAME(File_delete) TRYST_NAME(File_sync)
TRYST_NAME(File_set_view) TRYST_NAME(File_set_size) TRYST_NAME(File_set_info) TRYST_NAME(File_set_atomicity)
TRYST_NAME(File_preallocate) TRYST_NAME(File_get_size) TRYST_NAME(File_seek_shared) TRYST_NAME(File_get_position_shared)
#define TRYST_NAME_FILE(verb) \
  TRYST_NAME(File_##verb)     TRYST_NAME(File_##verb##_at)     TRYST_NAME(File_##verb##_shared) \
  TRYST_NAME(File_##verb##_all) TRYST_NAME(File_##verb##_at_all) TRYST_NAME(File_##verb##_ordered) \
  TRYST_NAME(File_##verb##_all_begin)     TRYST_NAME(File_##verb##_all_end) \
  TRYST_NAME(File_##verb##_at_all_begin)  TRYST_NAME(File_##verb##_at_all_end) \
  TRYST_NAME(File_##verb##_ordered_begin) TRYST_NAME(File_##verb##_ordered_end)
TRYST_NAME_FILE(read) TRYST_NAME_FILE(iread) TRYST_NAME_FILE(write) TRYST_NAME_FILE(iwrite)
    // clang-format on
    // NOLINTEND(readability-inconsistent-declaration-parameter-name)
