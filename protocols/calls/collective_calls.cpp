#include "protocols/calls/collective_calls.hpp"

#include <algorithm>
#include <utility>

#include "protocols/calls/call_names.hpp"
#include "sim/error.hpp"

namespace tryst {

ScheduleRunner::Plan CollectiveCalls::plan(const Thread& thread, const CollectiveCall& call,
                                           Context context, Form form) try {
  const Communicator& comm = factory_.communicators()[context.comm];
  const Rank rank = comm.from_world(thread.rank);
  Planner& planner = is_measured(thread.line) ? planner_ : *unreported_planner_;
  ScheduleRunner::Plan planned{.schedule = planner.plan(call, comm, rank, form),
                               .context = context,
                               .is_strided = call.stride > 1};
  if (schedules_.needs_working_sets()) {
    const BufferSizes buffers = user_buffer_sizes(call, comm, rank);
    planned.working_set = buffers.input + buffers.output;
  }
  return planned;
} catch (const InputError& error) {
  throw InputError(source_.where(thread.line), error.what());
}

ScheduleRunner::Plan CollectiveCalls::plan_on_gpu(Thread& thread, const CollectiveCall& call,
                                                  Context context, Form form) {
  gpu_.links().require_gpus(thread);
  const Rank rank = member(thread, context.comm);
  BufferSizes buffers = user_buffer_sizes(call, factory_.communicators()[context.comm], rank);
  const bool is_staged = gpu_.stages(call, buffers.input);
  ScheduleRunner::Plan planned = plan(thread, call, context, form);
  planned.is_on_gpu = !is_staged;
  if (!is_staged) return planned;
  if (call.kind == CollectiveKind::bcast && rank == call.root)
    std::swap(buffers.input, buffers.output);
  gpu_.stage_in(thread, buffers.input, buffers.output);
  planned.staged_result = buffers.output;
  return planned;
}

Request& CollectiveCalls::start(Thread& thread, const op::Collective& call, Context context) {
  if (call.call->path == DataPath::nccl) return streams_.launch(thread, *call.call, context);
  ScheduleRunner::Plan planned = call.call->path == DataPath::gpu
                                     ? plan_on_gpu(thread, *call.call, context, call.form)
                                     : plan(thread, *call.call, context, call.form);
  planned.call = call.call;
  return schedules_.start(thread, std::move(planned));
}

bool CollectiveCalls::run(Thread& thread, const op::Collective& call) {
  return waits_.wait_in_part(thread, 1, [&] {
    const Context context = join(thread, call);
    if (call.call->path == DataPath::host) [[likely]] {
      schedules_.start_blocking(thread, plan(thread, *call.call, context));
    } else if (call.call->path == DataPath::gpu) {
      schedules_.start_blocking(thread, plan_on_gpu(thread, *call.call, context, call.form));
    } else {
      Waits::watch_and_release(thread, &streams_.launch(thread, *call.call, context));
    }
  });
}

bool CollectiveCalls::barrier(Thread& thread, std::uint8_t part, CommId comm,
                              std::string_view purpose) {
  return waits_.wait_in_part(thread, part, [&] {
    const Context context = log_.join(thread, {barrier_, comm}, purpose);
    schedules_.start_blocking(thread, plan(thread, *barrier_, context));
  });
}

bool CollectiveCalls::run(Thread& thread, const op::RunStage& call) {
  return waits_.wait_in_part(thread, 1, [&] {
    int cpus = 1;
    for (const Step& step : call.stage->steps) cpus = std::max(cpus, step.cpu + 1);
    // Beside a progress thread too, arrivals are read while the steps compute.
    const bool has_own_cpus = cpus > 1 || progress_threads_.is_running(thread.process);
    if (has_own_cpus) thread.is_only_sender = false;
    schedules_.start_blocking(
        thread, {.first_stage = call.stage.get(), .own_cpus = has_own_cpus ? cpus : 0});
    waits_.take_bearings(thread);
  });
}

bool CollectiveCalls::create_communicator(Thread& thread, Batch& batch,
                                          const op::CreateCommunicator& call) {
  const bool is_over = waits_.wait_in_part(thread, 1, [&] {
    const op::Collective exchange{call.gathers_keys ? gather_keys_ : agree_on_context_,
                                  call.parent};
    const Context context = log_.join(thread, exchange, name_of_call(call));
    // The NIC serves accesses to a window by itself.
    if (call.is_window) thread.is_only_sender = false;
    factory_.enter(context, member(thread, call.parent), call);
    schedules_.start_blocking(thread, plan(thread, *exchange.call, context));
  });
  if (!is_over) return false;
  const Context context{call.parent, log_.calls_made(thread.process, call.parent)};
  batch.created = factory_.leave(context, member(thread, call.parent));
  return true;
}

Request& CollectiveCalls::start_duplicate(Thread& thread, Batch& batch,
                                          const op::CreateCommunicator& call) {
  const op::Collective agreement{agree_on_context_, call.parent, call.request, call.form};
  const Context context = log_.join(thread, agreement, name_of_call(call));
  batch.created = factory_.leave(context, member(thread, call.parent));
  return start(thread, agreement, context);
}

}  // namespace tryst
