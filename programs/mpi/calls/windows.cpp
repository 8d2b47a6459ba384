// Making RMA windows, and accessing them.

#include <algorithm>
#include <utility>

#include "programs/mpi/binding/block_parameters.hpp"
#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/engine/window.hpp"

namespace tryst::mpi {
namespace {

Segment segment_of(Word base, Aint size, std::int64_t unit) {
  return {base, size, static_cast<int>(unit)};
}

void allocate_window(Aint size, Count unit, Info* info, Comm& comm, Aint& base,
                     Handles<Win> handle) {
  const auto window = Win::create(comm, mpi_win_flavor_allocate, segment_of(0, size, unit), info);
  base = static_cast<Aint>(window->own.base);
  handle.set(window);
}

void allocate_shared(Aint size, Count unit, Info* info, Comm& comm, Aint& base,
                     Handles<Win> handle) {
  const auto window = Win::create(comm, mpi_win_flavor_shared, segment_of(0, size, unit), info);
  window->segments = intra::allgather_value(window->own, comm);
  std::int64_t total = 0;
  for (Segment& segment : window->segments)
    segment.base = std::exchange(total, total + segment.size);
  window->shared = SharedMemory(total, comm);
  for (Segment& segment : window->segments) segment.base += word_of(window->shared.data());
  window->own = window->segments[comm.rank];
  run(intra::barrier(comm));
  base = static_cast<Aint>(window->own.base);
  handle.set(window);
}

void query_shared(Win& window, int rank, Aint& size, Counts unit, Aint& base) {
  require(window.flavor == mpi_win_flavor_shared, mpi_err_rma_flavor, "the window is not shared");
  const std::vector<Segment>& all = window.segments;
  if (rank == mpi_proc_null) {
    const auto first = std::ranges::find_if(all, [](const Segment& each) { return each.size > 0; });
    rank = first == all.end() ? 0 : static_cast<int>(first - all.begin());
  }
  const Segment& segment = all[checked_index(rank, all.size(), mpi_err_rank, "rank")];
  size = segment.size;
  unit.set(segment.unit);
  base = static_cast<Aint>(segment.base);
}

void free_window(Handles<Win> handle) {
  Win& window = handle.at();
  window.attributes.erase_all(window.id);
  window.free();
  handle.release();
}

/// The target's rank, displacement, count and datatype.
struct Target : Access {
  static constexpr int words = 4;

  explicit Target(Arguments& arguments) {
    target = arguments.take<int>();
    displacement = arguments.take<Aint>();
    layout.count = Count(arguments);
    layout.type = arguments.take<Datatype&>().share();
    require(layout.count >= 0, mpi_err_count, "the count is negative");
  }
};

Access put(const Elements& origin, Target call) {
  call.origin = origin;
  return static_cast<Access&>(call);
}

Access get(const Elements& result, Target call) {
  call.result = result;
  return static_cast<Access&>(call);
}

Access accumulate(const Elements& origin, Target call, Op& op) {
  call.op = &op;
  return put(origin, call);
}

Access get_and_accumulate(EvenBlocks origin, const Elements& result, Target call, Op& op) {
  if (op.reduction != Reduction::no_op) call.origin = *origin;
  call.op = &op;
  return get(result, call);
}

template <auto Describe>
struct AccessForms;

template <class... Parameters, Access (*Describe)(Parameters...)>
struct AccessForms<Describe> {
  static void plain(Parameters... parameters, Win& window) {
    window.access(Describe(std::forward<Parameters>(parameters)...));
  }

  /// The simulator has no request for an access, so the wait for it is a flush.
  static void requested(Parameters... parameters, Win& window, Handles<Request> handle) {
    const Access call = Describe(std::forward<Parameters>(parameters)...);
    window.access(call);
    const auto request = std::make_shared<Request>();
    if (call.target != mpi_proc_null) {
      request->finish = [window = window.share(), target = call.target] {
        if (window->epochs.may_access(target))
          window->synchronise(op::Synchronise::Kind::flush, target);
      };
    }
    handle.set(request);
  }
};

Access on_one_element(const Buffer& result, Datatype& type, int target, Aint displacement) {
  Access call;
  call.target = target;
  call.displacement = displacement;
  call.result = call.layout = result.holding(1, type);
  return call;
}

void fetch_and_op(Buffer origin, Buffer result, Datatype& type, int target, Aint displacement,
                  Op& op, Win& window) {
  Access call = on_one_element(result, type, target, displacement);
  call.op = &op;
  if (op.reduction != Reduction::no_op) call.origin = origin.holding(1, type);
  window.access(call);
}

void compare_and_swap(Buffer origin, Buffer expected, Buffer result, Datatype& type, int target,
                      Aint displacement, Win& window) {
  Access call = on_one_element(result, type, target, displacement);
  call.origin = origin.holding(1, type);
  call.expected = expected.holding(1, type);
  window.access(call);
}

}  // namespace

TRYST_COUNTED(Win_create, win_create,
              [](Buffer base, Aint size, Count unit, Info* info, Comm& comm, Handles<Win> handle) {
                handle.set(Win::create(comm, mpi_win_flavor_create,
                                       segment_of(base.address, size, unit), info));
              })
TRYST_COUNTED(Win_allocate, win_allocate, allocate_window)
TRYST_COUNTED(Win_allocate_shared, win_allocate_shared, allocate_shared)
TRYST_COUNTED(Win_shared_query, win_shared_query, query_shared)
TRYST_FORTRAN(Win_allocate, win_allocate_cptr, allocate_window)
TRYST_FORTRAN(Win_allocate_shared, win_allocate_shared_cptr, allocate_shared)
TRYST_FORTRAN(Win_shared_query, win_shared_query_cptr, query_shared)
TRYST_MPI(Win_create_dynamic, win_create_dynamic, [](Info* info, Comm& comm, Handles<Win> handle) {
  handle.set(Win::create(comm, mpi_win_flavor_dynamic, {}, info));
})
TRYST_MPI(Win_attach, win_attach, [](Win& window, Buffer base, Aint size) {
  require(window.flavor == mpi_win_flavor_dynamic, mpi_err_rma_flavor, "the window is not dynamic");
  window.attached[base.address] = size;
})
TRYST_MPI(Win_detach, win_detach,
          [](Win& window, Buffer base) { window.attached.erase(base.address); })
TRYST_MPI(Win_get_group, win_get_group,
          [](Win& window, Handles<Group> group) { group.set(window.comm->group); })
TRYST_MPI(Win_free, win_free, free_window)

#define TRYST_ACCESS(Name, name, describe)                \
  TRYST_COUNTED(Name, name, AccessForms<describe>::plain) \
  TRYST_COUNTED(R##name, r##name, AccessForms<describe>::requested)

TRYST_ACCESS(Put, put, put)
TRYST_ACCESS(Get, get, get)
TRYST_ACCESS(Accumulate, accumulate, accumulate)
TRYST_ACCESS(Get_accumulate, get_accumulate, get_and_accumulate)
TRYST_MPI(Fetch_and_op, fetch_and_op, fetch_and_op)
TRYST_MPI(Compare_and_swap, compare_and_swap, compare_and_swap)

}  // namespace tryst::mpi
