#include "protocols/progress/progress_threads.hpp"

#include <algorithm>
#include <utility>

#include "protocols/core/engine.hpp"

namespace tryst {

double compute_slowdown(const MpiConfig& mpi) {
  if (mpi.progress != Progress::thread) return 1;
  if (mpi.thread_slowdown) return *mpi.thread_slowdown;
  switch (mpi.thread_placement) {
    case ThreadPlacement::smt_sibling:
      return 1.43;  // as CSC measured on LUMI
    case ThreadPlacement::same_core:
      return 2;
    case ThreadPlacement::spare_core:
    case ThreadPlacement::unspecified:
      break;
  }
  return 1;
}

ProgressThreads::ProgressThreads(Engine& engine)
    : engine_(engine), run_(engine.events.add_handler<&ProgressThreads::run>(this)) {
  if (engine.config.mpi.progress != Progress::thread) return;
  create_threads();
  for (Thread& thread : threads_) thread.runs_until = Time::max();
}

void ProgressThreads::create_threads() {
  threads_.resize(engine_.ranks());
  for (Rank rank = 0; rank < engine_.ranks(); ++rank) {
    threads_[rank].rank = rank;
    threads_[rank].kind = Agent::Kind::progress_thread;
  }
}

bool ProgressThreads::is_running(Rank rank) const {
  return !threads_.empty() && engine_.events.now() < threads_[rank].runs_until;
}

void ProgressThreads::lend_helper(Rank rank, Time until) {
  if (threads_.empty()) create_threads();
  threads_[rank].runs_until = std::max(threads_[rank].runs_until, until);
  alert(rank);
}

void ProgressThreads::alert(Rank rank) {
  if (!is_running(rank) || !engine_.endpoints[rank].has_work()) return;
  Thread& thread = threads_[rank];
  if (std::exchange(thread.is_due, true)) return;
  // One that is still busy goes straight on to its next task.
  const Time now = engine_.events.now();
  engine_.events.schedule(
      thread.clock > now ? thread.clock : now + engine_.config.mpi.thread_wakeup, run_, rank);
}

void ProgressThreads::run(std::uint32_t rank) {
  Thread& thread = threads_[rank];
  thread.is_due = false;
  if (!is_running(thread.rank) || !engine_.endpoints[rank].has_work()) return;
  thread.clock = thread.attentive_since = engine_.events.now();
  engine_.lock.acquire(thread);
  engine_.progress.drain(thread);
  engine_.lock.release(thread);
  engine_.progress.alert(thread.rank);
}

}  // namespace tryst
