#include "protocols/calls/interpreter.hpp"

#include <algorithm>
#include <variant>

#include <fmt/core.h>

#include "protocols/explain/deadlock.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

bool enters_library(const Operation& operation) {
  return !std::holds_alternative<op::Compute>(operation.call) &&
         !std::holds_alternative<op::DeviceCompute>(operation.call) &&
         !std::holds_alternative<op::Fork>(operation.call) &&
         !std::holds_alternative<op::EndThread>(operation.call);
}

}  // namespace

Interpreter::Interpreter(Engine& engine)
    : engine_(engine),
      program_(engine.workload.start({&engine.communicators, engine.options.seed,
                                      engine.options.limits, engine.options.hops})),
      processes_(engine.ranks()),
      results_(engine.ranks()),
      may_run_ahead_(engine.config.nic.matching == NicMatching::software &&
                     engine.config.mpi.eager_buffer == Bytes::max()) {
  engine.progress.set_resume_handler(engine.events.add_handler<&Interpreter::resume>(this));
  for (Rank rank = 0; rank < engine.ranks(); ++rank) new_strand(rank, engine.events.now());
  if (engine.config.failures.has_any()) reckon_with_failures();
}

void Interpreter::reckon_with_failures() {
  failures_ = std::make_unique<Failures>(engine_, *this, waits_);
  may_run_ahead_ = false;
}

Strand& Interpreter::new_strand(Rank rank, Time start) {
  const StrandId id = engine_.strands.acquire();
  Strand& strand = engine_.strands[id] = {};
  strand.id = id;
  strand.rank = rank;
  strand.clock = start;
  strand.state = Strand::State::running;
  engine_.progress.resume_at(strand, start);
  return strand;
}

[[gnu::flatten]] void Interpreter::resume(StrandId id) {
  Strand& strand = engine_.strands[id];
  if (strand.wakes_at != engine_.events.now()) return;
  strand.wakes_at = Time::max();
  if (strand.clock > engine_.events.now()) {
    engine_.progress.resume_at(strand, strand.clock);
    return;
  }
  waits_.wake_up(strand);
  // Most wake-ups only read a packet, which needs no look at the call.
  strand.is_current = true;
  if (strand.only_reads && !is_threaded(strand) && !waits_.wait(strand)) return;
  run(strand);
}

bool Interpreter::is_threaded(const Strand& strand) const {
  return strand.thread > 0 || engine_.progress.threads().is_running(strand.rank);
}

void Interpreter::run(Strand& strand) try {
  Process& process = processes_[strand.rank];
  while (strand.state == Strand::State::running) {
    const bool goes_on = strand.next_operation < process.batch.operations.size()
                             ? step(strand, process)
                             : next_batch(strand, process);
    if (!goes_on) return;
  }
  // MPI_Finalize makes progress for as long as another rank may need it.
  strand.is_current = strand.clock <= engine_.events.now();
  waits_.wait(strand, [] { return false; });
} catch (const SpinDetector::EndlessPolling&) {
  report_deadlock(fmt::format(
      "deadlock: the ranks have polled {} times, with no message on its way (a loop that does "
      "end needs a higher --limit idle_polls)",
      with_commas(engine_.options.limits.idle_polls)));
} catch (const OverflowError& error) {
  throw InputError({engine_.workload.file, strand.line},
                   fmt::format("rank {}: {}", strand.rank, error.what()));
}

bool Interpreter::step(Strand& strand, Process& process) {
  const Operation& operation = process.batch.operations[strand.next_operation];
  const bool has_threads = is_threaded(strand);
  strand.is_current = strand.clock <= engine_.events.now();
  if (has_threads || !may_run_ahead_) {
    if (!waits_.catch_up(strand)) return false;
    if (failures_ && failures_->preempts(strand, process, operation)) return true;
  }

  strand.line = operation.line;
  if (strand.phase == 0) strand.attentive_since = strand.clock;
  const bool takes_lock = has_threads && (strand.polls_periodically || enters_library(operation));
  if (takes_lock) engine_.lock.acquire(strand);
  const bool has_returned =
      std::visit([&](const auto& call) { return execute(strand, process, call); }, operation.call);
  if (takes_lock) engine_.lock.release(strand);
  if (!has_returned) return false;
  if (engine_.options.on_return && strand.thread == 0) [[unlikely]] {
    engine_.options.on_return(strand.rank, operation, strand.clock);
  }

  strand.blame(Reason::late_sender);
  engine_.notify(&Observer::returned, strand, operation);
  strand.phase = 0;
  ++strand.next_operation;
  // What it leaves unread is for the rank's other threads.
  if (has_threads && engine_.endpoints[strand.rank].has_work()) engine_.progress.alert(strand.rank);
  return true;
}

bool Interpreter::next_batch(Strand& strand, Process& process) {
  if (process.batch.is_last) {
    finalize(strand);
    return true;
  }
  // A rank that never waits would otherwise put its whole run in the event queue.
  strand.is_current = strand.clock <= engine_.events.now();
  if (!waits_.catch_up(strand)) return false;
  program_->next(strand.rank, process.batch);
  strand.next_operation = 0;
  return true;
}

void Interpreter::finalize(Strand& strand) {
  strand.state = Strand::State::finalized;
  strand.attentive_since = strand.clock;
  results_[strand.rank] = {strand.clock, strand.spent};
  processes_[strand.rank] = {};
  ++ranks_finished_;
  engine_.notify(&Observer::finished, strand);
}

void Interpreter::end_early(Strand& strand) {
  program_->drop(strand.rank);
  finalize(strand);
}

bool Interpreter::execute(Strand& strand, Process& process, const op::Recovery& call) {
  if (!failures_) reckon_with_failures();
  return failures_->execute(strand, process, call);
}

bool Interpreter::execute(Strand& strand, Process& process, const op::Fork& call) {
  if (!strand.enters(1) || call.threads == 0) {
    // The threads' operations have been executed.
    for (int ended = 0; ended < call.threads;) {
      const Operation& skipped = process.batch.operations[++strand.next_operation];
      if (std::holds_alternative<op::EndThread>(skipped.call)) ++ended;
    }
    return true;
  }
  strand.pending = call.threads;
  std::uint32_t first = strand.next_operation + 1;
  for (int number = 1; number <= call.threads; ++number) {
    Strand& thread = new_strand(strand.rank, strand.clock);
    thread.thread = static_cast<std::uint16_t>(number);
    thread.next_operation = first;
    thread.spent = strand.spent;
    engine_.notify(&Observer::follows, thread, strand);
    while (!std::holds_alternative<op::EndThread>(process.batch.operations[first++].call)) {
    }
  }
  return false;
}

/// The rank's time goes on from that of the thread that ends last, reasons and all.
bool Interpreter::execute(Strand& thread, Process& /*process*/, const op::EndThread& /*call*/) {
  Strand& main = engine_.strands[thread.rank];
  thread.state = Strand::State::unused;
  engine_.strands.release(thread.id);
  if (--main.pending == 0) {
    main.clock = thread.clock;
    main.spent = thread.spent;
    engine_.notify(&Observer::follows, main, thread);
    engine_.progress.resume_at(main, main.clock);
  }
  return false;
}

void Interpreter::report_deadlock(std::string_view cause) const {
  const auto operation_of = [&](const Strand& strand) -> const Operation* {
    const std::vector<Operation>& operations = processes_[strand.rank].batch.operations;
    if (operations.empty()) return nullptr;
    return &operations[std::min<std::size_t>(strand.next_operation, operations.size() - 1)];
  };
  engine_.notify(&Observer::deadlocked, engine_, operation_of);
  throw DeadlockError(fmt::format("{}\n{}", cause, describe_deadlock(engine_, operation_of)));
}

}  // namespace tryst
