#include "traces/recorder/call.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>

#include <unistd.h>

#include "traces/recorder/settings.hpp"

namespace tryst::recorder {
namespace {

std::atomic<Session*> the_session = nullptr;

/// It too outlives the destructors that run at exit.
Thread* this_thread() {
  [[gnu::tls_model("initial-exec")]] static thread_local Thread* thread = nullptr;
  if (!thread) thread = new (std::nothrow) Thread;
  return thread;
}

void stop(Session& session, const std::exception& cause) {
  std::fprintf(stderr, "tryst: rank %d goes on unrecorded: %s\n", session.rank, cause.what());
  session.recorder = nullptr;
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  std::string text = name.data();
  std::ranges::replace_if(text, [](char letter) { return letter <= ' ' || letter > '~'; }, '_');
  return text;
}

void open_recorder(Session& session, const char* folder) {
  trace::Header header{.rank = session.rank,
                       .clock = session.clock.counts_cpu_time() ? "cpu" : "wall",
                       .has_threads = session.has_threads,
                       .host = host_name()};
  PMPI_Comm_size(MPI_COMM_WORLD, &header.ranks);
  auto* recorder = new Recorder(folder, header, session.clock);
  session.recorder = recorder;
  recorder->journal.write({.function = "MPI_Init"});
  recorder->journal.flush();
  if (Thread* thread = this_thread()) recorder->journal.start(thread->caller);
}

[[gnu::destructor]] void at_exit() { flush_session(); }

}  // namespace

void start_session() {
  const char* folder = std::getenv(folder_variable);
  if (!folder || the_session) return;
  const int error = errno;
  auto* session = new (std::nothrow) Session;
  if (!session) return;
  int level = MPI_THREAD_SINGLE;
  PMPI_Query_thread(&level);
  PMPI_Comm_rank(MPI_COMM_WORLD, &session->rank);
  session->has_threads = level == MPI_THREAD_MULTIPLE;
  session->process = getpid();
  try {
    open_recorder(*session, folder);
  } catch (const std::exception& cause) {
    stop(*session, cause);
  }
  the_session = session;
  errno = error;
}

void flush_session() {
  Session* session = the_session;
  // A forked child has a copy of the buffer.
  if (!session || session->process != getpid()) return;
  const std::unique_lock lock(session->mutex, std::try_to_lock);
  try {
    if (lock && session->recorder) session->recorder.load()->journal.flush();
  } catch (const std::exception& cause) {
    stop(*session, cause);
  }
}

Call::Call(std::string_view function) : session_(the_session.load(std::memory_order_acquire)) {
  if (!session_ || !session_->recorder.load(std::memory_order_relaxed)) return;
  Thread* thread = this_thread();
  if (!thread || thread->is_in_mpi) return;
  thread_ = thread;
  thread->is_in_mpi = true;
  visit_ = {function, &thread->caller, session_->clock.now()};
}

void Call::end_session() {
  record_always([&](Recorder& recorder, Visit& visit) {
    recorder.write_bare(visit, Event::Kind::end);
    session_->recorder = nullptr;
  });
}

void Call::recover(Recorder& recorder) noexcept try {
  try {
    throw;
  } catch (const Unmodelled& call) {
    recorder.parts.clear();
    recorder.write_bare(visit_, Event::Kind::unmodelled,
                        std::string(visit_.function) + call.circumstance);
  }
} catch (const std::exception& cause) {
  stop(*session_, cause);
}

}  // namespace tryst::recorder
