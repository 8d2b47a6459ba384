#include "protocols/calls/interpreter.hpp"

#include <algorithm>
#include <variant>

#include <fmt/format.h>

#include "sim/error.hpp"

namespace tryst {
namespace {

/// The position after the operations of the thread that starts at `first`.
std::uint32_t after_thread(const Batch& batch, std::uint32_t first) {
  while (!std::holds_alternative<op::EndThread>(batch.operations[first].call)) ++first;
  return first + 1;
}

}  // namespace

[[gnu::flatten]] bool Interpreter::resume(Thread& thread) try {
  if (thread.wakes_at != wake_ups_.now()) return false;
  thread.wakes_at = Time::max();
  if (thread.clock > wake_ups_.now()) {
    wake_ups_.resume_at(thread, thread.clock);
  } else if (thread.state == Thread::State::finalized) {
    serve_others(thread);
  } else {
    waits_.wake_up(thread);
    // Most wake-ups only read a packet, which needs no look at the call.
    thread.is_current = true;
    if (!thread.only_reads || is_threaded(thread) || waits_.wait(thread)) run(thread);
  }
  return true;
} catch (const OverflowError& error) {
  throw InputError(source_.where(thread.line),
                   fmt::format("rank {}: {}", thread.rank, error.what()));
}

[[gnu::flatten]] void Interpreter::run(Thread& thread) {
  Process& process = nodes_.process_of(thread);
  while (thread.state == Thread::State::running) {
    Batch* batch = process.batch.get();
    const bool goes_on = batch != nullptr && thread.next_operation < batch->operations.size()
                             ? step(thread, *batch)
                             : next_batch(thread, process);
    if (!goes_on) return;
  }
  if (process.has_work()) {
    serve_others(thread);
  } else {
    wake_ups_.park(thread);
  }
}

/// MPI_Finalize makes progress for as long as another rank may need it.
void Interpreter::serve_others(Thread& main) {
  results_[main.process] = result_of(main);
  main.has_outlived_result = true;
  waits_.wake_up(main);
  waits_.take_bearings(main);
  waits_.wait(main, [] { return false; });
}

bool Interpreter::step(Thread& thread, Batch& batch) {
  const Operation& operation = batch.operations[thread.next_operation];
  const bool has_threads = is_threaded(thread);
  waits_.take_bearings(thread);
  const bool may_run_ahead = may_run_ahead_ && !has_threads && thread.clock < guard_->horizon;
  if (!may_run_ahead && !waits_.catch_up(thread)) return false;
  if (thread.part == 0) {
    if (guard_->is_armed && guard_->preempts(thread, batch, operation)) return true;
    thread.attentive_since = thread.clock;
  }

  thread.move_to(operation.line);
  if (!(has_threads ? step_among_threads(thread, batch, operation)
                    : dispatch(thread, batch, operation))) {
    return false;
  }
  if (thread.idle > Time()) thread.blame(Reason::late_sender);
  observers_.notify<&Observer::returned>(thread, operation);
  thread.part = 0;
  ++thread.next_operation;
  return true;
}

bool Interpreter::step_among_threads(Thread& thread, Batch& batch, const Operation& operation) {
  const bool takes_lock = thread.polls_periodically || enters_library(operation);
  if (takes_lock) lock_.acquire(thread);
  const bool has_returned = dispatch(thread, batch, operation);
  if (takes_lock) lock_.release(thread);
  // What it leaves unread is for the rank's other threads.
  if (has_returned && nodes_.process_of(thread).has_work()) wake_ups_.alert(thread.process);
  return has_returned;
}

bool Interpreter::dispatch(Thread& thread, Batch& batch, const Operation& operation) {
  if (const auto* send = std::get_if<op::Send>(&operation.call))
    return execute(thread, batch, *send);
  if (const auto* recv = std::get_if<op::Recv>(&operation.call))
    return execute(thread, batch, *recv);
  return dispatch_other(thread, batch, operation);
}

bool Interpreter::dispatch_other(Thread& thread, Batch& batch, const Operation& operation) {
  return std::visit([&](const auto& call) { return this->execute(thread, batch, call); },
                    operation.call);
}

bool Interpreter::next_batch(Thread& thread, Process& process) {
  if (process.batch && process.batch->is_last) {
    finalize(thread);
    return true;
  }
  // A rank that never waits would otherwise put its whole run in the calendar.
  waits_.take_bearings(thread);
  if (!waits_.catch_up(thread)) return false;
  batches_.draw(process);
  has_seen_try_ = has_seen_try_ || process.batch->returns_failures;
  thread.next_operation = 0;
  return true;
}

void Interpreter::finalize(Thread& main) {
  main.state = Thread::State::finalized;
  main.attentive_since = main.clock;
  nodes_.process_of(main).batch.reset();
  ++ranks_finished_;
  observers_.notify<&Observer::finished>(main);
  regions_.finish(main);
}

void Interpreter::end_early(Thread& main) {
  batches_.drop(main.rank);
  finalize(main);
}

RankResult Interpreter::result_of(const Thread& main) {
  return main.has_outlived_result ? results_[main.process] : RankResult{main.clock, main.spent};
}

const Operation* Interpreter::operation_of(const Thread& thread) const {
  const Batch* batch = nodes_.processes[thread.process].batch.get();
  if (batch == nullptr || batch->operations.empty()) return nullptr;
  return &batch->operations[std::min<std::size_t>(thread.next_operation,
                                                  batch->operations.size() - 1)];
}

bool Interpreter::execute(Thread& main, Batch& batch, const op::Fork& call) {
  std::uint32_t next = main.next_operation + 1;
  if (!main.enters(1) || call.threads == 0) {
    // The threads' operations have been executed.
    for (int ended = 0; ended < call.threads; ++ended) next = after_thread(batch, next);
    main.next_operation = next - 1;
    return true;
  }
  main.pending = call.threads;
  main.has_forked = true;
  main.is_only_sender = false;
  std::vector<Thread>& team = nodes_.teams[main.process];
  team.assign(call.threads, {});
  for (std::uint16_t number = 1; Thread & thread : team) {
    static_cast<Processor&>(thread) = static_cast<const Processor&>(main);
    thread.thread = number++;
    thread.state = Thread::State::running;
    thread.next_operation = std::exchange(next, after_thread(batch, next));
    wake_ups_.resume_at(thread, thread.clock);
    observers_.notify<&Observer::follows>(thread, main);
  }
  return false;
}

/// The rank's time goes on from that of the thread that ends last, reasons and all.
bool Interpreter::execute(Thread& thread, Batch& /*batch*/, const op::EndThread& /*call*/) {
  Thread& main = nodes_.process_of(thread).main;
  thread.state = Thread::State::ended;
  if (--main.pending == 0) {
    main.has_forked = false;
    main.clock = thread.clock;
    main.spent = thread.spent;
    observers_.notify<&Observer::follows>(main, thread);
    wake_ups_.resume_at(main, main.clock);
  }
  return false;
}

}  // namespace tryst
