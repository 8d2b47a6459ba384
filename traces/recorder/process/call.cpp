#include "traces/recorder/process/call.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>
#include <utility>

#include <pthread.h>
#include <unistd.h>

#include "traces/recorder/journal/launch.hpp"
#include "traces/recorder/settings.hpp"
#include "traces/sites/capture/call_stacks.hpp"

namespace tryst::recorder {
namespace {

std::atomic<Session*> the_session = nullptr;
std::atomic<bool> has_early_session = false;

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

/// MPI_Finalize starts by deleting the attributes of MPI_COMM_SELF, the newest first, and their
/// callbacks may communicate. The recorder's is the oldest, so the trace ends after theirs.
void end_with_last_attribute() {
  const auto on_delete = [](MPI_Comm /*comm*/, int /*key*/, void* /*value*/,
                            void* /*state*/) -> int {
    end_session();
    return MPI_SUCCESS;
  };
  int key = MPI_KEYVAL_INVALID;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, nullptr);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  PMPI_Comm_free_keyval(&key);
}

/// Null if it is to be recorded.
const char* reason_not_to_record(const char* folder, const trace::Header& header) {
  MPI_Comm parent = MPI_COMM_NULL;
  PMPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) return "it was spawned by another";
  return claim_folder(folder, header.rank, header.ranks) ? nullptr
                                                         : "only the first launch of a command is";
}

void open_recorder(Session& session, const char* folder) {
  trace::Header header{.rank = session.rank,
                       .clock = session.clock.counts_cpu_time() ? "cpu" : "wall",
                       .has_threads = session.has_threads,
                       .host = host_name(),
                       .ranks_per_core = session.clock.ranks_per_core()};
  PMPI_Comm_size(MPI_COMM_WORLD, &header.ranks);
  if (const char* reason = reason_not_to_record(folder, header)) {
    if (header.rank == 0) std::fprintf(stderr, "tryst: this launch is not recorded: %s\n", reason);
    return;
  }
  auto* recorder = new Recorder(folder, header, session.clock);
  session.recorder = recorder;
  recorder->journal.write({.function = "MPI_Init"});
  if (has_early_session) {
    recorder->journal.write({.kind = Event::Kind::unmodelled,
                             .function = "MPI_Session_init and any other call before MPI_Init"});
  }
  end_with_last_attribute();
  // A forked child would write into its parent's tail.
  pthread_atfork(nullptr, nullptr, [] { the_session = nullptr; });
  if (Thread* thread = this_thread()) recorder->journal.start(thread->caller);
}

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
  try {
    open_recorder(*session, folder);
  } catch (const std::exception& cause) {
    stop(*session, cause);
  }
  the_session = session;
  errno = error;
}

void end_session() {
  Call call("MPI_Finalize");
  if (!call) return;
  call.record_always([](Recorder& recorder, Visit& visit) {
    recorder.write_bare(visit, Event::Kind::end);
    the_session.load()->recorder = nullptr;
  });
}

void note_profiling_level(int level) {
  Call call("MPI_Pcontrol");
  if (!call || level > 1) return;
  call.forward([] { return MPI_SUCCESS; });
  call.record([&](Recorder& recorder, Visit& visit) {
    Event event{.kind = Event::Kind::region, .region = op::Region::profiled, .opens = level == 1};
    recorder.journal.write(visit, event);
  });
}

void note_early_session() { has_early_session = true; }

Call::Call(std::string_view function) : session_(the_session.load(std::memory_order_acquire)) {
  if (!session_ || !session_->recorder.load(std::memory_order_relaxed)) return;
  Thread* thread = this_thread();
  if (!thread) return;
  if (std::exchange(thread->is_in_mpi, true)) {
    ++thread->nested_calls;
    return;
  }
  thread_ = thread;
  thread->visit.begin(function, session_->clock.now());
  thread->visit.site = stacks::capture(function);
}

void Call::recover(Recorder& recorder) noexcept try {
  try {
    throw;
  } catch (const Unmodelled& call) {
    recorder.parts.clear();
    recorder.write_bare(thread_->visit, Event::Kind::unmodelled,
                        std::string(thread_->visit.function) + call.circumstance);
  }
} catch (const std::exception& cause) {
  stop(*session_, cause);
}

}  // namespace tryst::recorder
