// The calls that open and close RMA epochs. Post, start, complete and wait are the empty messages
// that they exchange, around a shared lock.

#include <array>
#include <vector>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/engine/messages.hpp"
#include "programs/mpi/engine/window.hpp"

namespace tryst::mpi {
namespace {

using Sync = op::Synchronise::Kind;

enum Signal : std::uint8_t { posted, completed, never_sent };

void require_epoch(bool holds, const char* cause) { require(holds, mpi_err_rma_sync, cause); }

std::vector<int> ranks_in_window(const Group& group, const Win& window) {
  std::vector<int> ranks;
  for (const Rank member : group.members()) {
    ranks.push_back(window.comm->group->rank_of(member));
    require(ranks.back() != mpi_undefined, mpi_err_group, "the group is not within the window's");
  }
  return ranks;
}

void send_signals(Signal signal, const std::vector<int>& peers, const Win& window) {
  for (const int peer : peers) run(sending(Data::of_bytes(nullptr, 0), peer, signal, *window.comm));
}

std::shared_ptr<Request> expect_signals(Signal signal, const std::vector<int>& peers,
                                        const Win& window) {
  return start_request([&](Request& request, Form form) {
    for (const int peer : peers)
      receiving(Data::of_bytes(nullptr, 0), peer, signal, *window.comm)(request, form);
  });
}

void fence(int assertion, Win& window) {
  require_epoch(!window.epochs.is_passive() && !window.epochs.targets,
                "another kind of epoch is open");
  window.synchronise(Sync::fence);
  window.epochs.is_fenced = (assertion & mpi_mode_nosucceed) == 0;
}

void post(Group& group, int /*assertion*/, Win& window) {
  require_epoch(!window.epochs.exposure, "MPI_Win_post has been called already");
  const std::vector<int> origins = ranks_in_window(group, window);
  window.epochs.exposure = expect_signals(completed, origins, window);
  send_signals(posted, origins, window);
}

void start_access(Group& group, int /*assertion*/, Win& window) {
  require_epoch(!window.epochs.is_passive() && !window.epochs.targets, "an epoch is open already");
  window.epochs.targets = ranks_in_window(group, window);
  window.epochs.is_fenced = false;
  wait_for(*expect_signals(posted, *window.epochs.targets, window));
  window.synchronise(Sync::lock_shared);
}

void complete_access(Win& window) {
  require_epoch(window.epochs.targets.has_value(), "MPI_Win_start has not been called");
  window.synchronise(Sync::unlock);
  send_signals(completed, *std::exchange(window.epochs.targets, {}), window);
}

bool end_exposure(Win& window, bool is_blocking) {
  require_epoch(window.epochs.exposure != nullptr, "MPI_Win_post has not been called");
  if (!complete(std::array{window.epochs.exposure.get()}, op::Wait::Until::all, is_blocking))
    return false;
  window.epochs.exposure.reset();
  return true;
}

void lock(int type, int target, int /*assertion*/, Win& window) {
  require(type == mpi_lock_exclusive || type == mpi_lock_shared, mpi_err_locktype,
          "there is no such lock");
  if (window.comm->place_of(target) == no_peer) return;
  Epochs& epochs = window.epochs;
  require_epoch(!epochs.locks_all && !epochs.targets && epochs.locked.insert(target).second,
                "an epoch for that target is open already");
  epochs.is_fenced = false;
  window.synchronise(type == mpi_lock_exclusive ? Sync::lock_exclusive : Sync::lock_shared, target);
}

void unlock(int target, Win& window) {
  if (window.comm->place_of(target) == no_peer) return;
  require_epoch(window.epochs.locked.erase(target) == 1, "that target is not locked");
  window.synchronise(Sync::unlock, target);
}

void lock_all(int /*assertion*/, Win& window) {
  require_epoch(!window.epochs.is_passive() && !window.epochs.targets, "an epoch is open already");
  window.epochs.locks_all = true;
  window.epochs.is_fenced = false;
  window.synchronise(Sync::lock_shared);
}

void unlock_all(Win& window) {
  require_epoch(std::exchange(window.epochs.locks_all, false),
                "MPI_Win_lock_all has not been called");
  window.synchronise(Sync::unlock);
}

void flush(int target, Win& window) {
  if (window.comm->place_of(target) == no_peer) return;
  require_epoch(window.epochs.is_passive(), "no target is locked");
  window.synchronise(Sync::flush, target);
}

void flush_all(Win& window) {
  require_epoch(window.epochs.is_passive(), "no target is locked");
  window.synchronise(Sync::flush);
}

}  // namespace

TRYST_MPI(Win_fence, win_fence, fence)
TRYST_MPI(Win_post, win_post, post)
TRYST_MPI(Win_start, win_start, start_access)
TRYST_MPI(Win_complete, win_complete, complete_access)
TRYST_MPI(Win_wait, win_wait, [](Win& window) { end_exposure(window, true); })
TRYST_MPI(Win_test, win_test, [](Win& window, Flag flag) { flag.set(end_exposure(window, false)); })
TRYST_MPI(Win_lock, win_lock, lock)
TRYST_MPI(Win_unlock, win_unlock, unlock)
TRYST_MPI(Win_lock_all, win_lock_all, lock_all)
TRYST_MPI(Win_unlock_all, win_unlock_all, unlock_all)
TRYST_MPI(Win_flush, win_flush, flush)
TRYST_MPI(Win_flush_local, win_flush_local, flush)
TRYST_MPI(Win_flush_all, win_flush_all, flush_all)
TRYST_MPI(Win_flush_local_all, win_flush_local_all, flush_all)
// A loop around it waits for another rank to write, so it polls, and that rank gets its turn.
TRYST_MPI(Win_sync, win_sync,
          [](Win& window) { probe(mpi_any_source, never_sent, *window.comm, false); })

}  // namespace tryst::mpi
