#include "protocols/schedules/schedule_runner.hpp"

#include <utility>

namespace tryst {
namespace {

ScheduleRun::Extras& extras_of(ScheduleRun& run) {
  if (!run.extras) run.extras = std::make_unique<ScheduleRun::Extras>();
  return *run.extras;
}

[[gnu::noinline]] void replace_graph(ScheduleRun& run) {
  std::optional<StageGraph>& graph = extras_of(run).graph;
  graph.reset();
  if (!run.stage->dependencies.empty()) graph.emplace(*run.stage);
}

/// The step finishes with the request, or now if there is none.
void await_step(ScheduleRun& run, std::uint32_t step, Request* pending) {
  if (pending) {
    pending->run = run.id;
    pending->operand = step;
    pending->is_detached = true;
  } else {
    run.finish(step);
  }
}

}  // namespace

/// False if there is no stage.
bool ScheduleRunner::begin(ScheduleRun& run, const Stage* stage) {
  run.stage = stage;
  run.unstarted = run.unfinished = stage ? static_cast<std::uint32_t>(stage->steps.size()) : 0;
  if (stage && (run.graph() || !stage->dependencies.empty())) replace_graph(run);
  return stage != nullptr;
}

ScheduleRun& ScheduleRunner::create(Processor& processor, Plan plan) {
  constexpr std::uint32_t line_mask = (1U << 30) - 1;
  if (collective_setup_ > Time() && plan.context.call != 0)
    cpus_.spend(processor, collective_setup_, Reason::overhead);
  ScheduleRun& run = nodes_.runs.acquire();
  run.schedule = std::move(plan.schedule);
  run.context = plan.context;
  run.stalled = Time();
  run.request = no_id;
  run.line = processor.line & line_mask;
  run.is_strided = plan.is_strided;
  if (memory_.has_caches()) memory_.set_working_set(processor, plan.working_set);
  if (plan.call) extras_of(run).call = std::move(plan.call);
  if (plan.is_on_gpu) extras_of(run).is_on_gpu = true;
  if (plan.staged_result > 0_B) extras_of(run).staged_result = plan.staged_result;
  for (int cpu = 1; cpu <= plan.own_cpus; ++cpu) {
    extras_of(run).cpus.push_back({.rank = processor.rank,
                                   .process = processor.process,
                                   .thread = static_cast<std::uint16_t>(cpu)});
  }
  begin(run, plan.first_stage);
  return run;
}

Request& ScheduleRunner::start(Processor& processor, Plan plan) {
  Request& request = requests_.create(processor, Request::Kind::schedule);
  ScheduleRun& run = create(processor, std::move(plan));
  run.request = request.id;
  request.operand = run.id;
  request.envelope.context = run.context;
  advance(processor, run);
  return request;
}

void ScheduleRunner::start_blocking(Thread& main, Plan plan) {
  ScheduleRun& run = create(main, std::move(plan));
  main.awaited = run.id;
  ++main.pending;
  advance(main, run);
}

void ScheduleRunner::abandon(RunId id) const {
  ScheduleRun& run = nodes_.runs[id];
  run.schedule = {};
  run.extras.reset();
  run.unstarted = 0;
  // Steps may yet finish, and must not bring it to its end.
  ++run.unfinished;
}

void ScheduleRunner::advance_ready(Processor& processor, Process& process) {
  const std::uint32_t own_line = processor.line;
  process.ready.drain(nodes_.runs, [&](ScheduleRun& run) {
    run.is_ready = false;
    advance(processor, run);
  });
  processor.line = own_line;
}

[[gnu::flatten, gnu::noinline]] void ScheduleRunner::advance(Processor& processor,
                                                             ScheduleRun& run) {
  do {
    if (!(run.extras ? start_free_steps(processor, run) : start_in_turn(processor, run))) {
      requests_.mark_ready(nodes_.process_of(processor), run);
      return;
    }
    if (run.unfinished > 0) {
      if (run.unstarted == 0) run.schedule.give_up_steps(spare_steps_);
      return;
    }
  } while (begin(run, run.schedule.next(&spare_steps_)));
  end(processor, run);
}

bool ScheduleRunner::start_in_turn(Processor& processor, ScheduleRun& run) {
  if (run.unstarted == 0) return true;
  const Step* const end = std::to_address(run.stage->steps.end());
  for (const Step* step = end - run.unstarted; step != end; ++step) {
    if (Request* pending = perform(processor, run, *step)) {
      pending->run = run.id;
      pending->is_detached = true;
    } else {
      --run.unfinished;
    }
    if (step->kind == Step::Kind::compute) {
      run.unstarted = static_cast<std::uint32_t>(end - step - 1);
      return false;
    }
  }
  run.unstarted = 0;
  return true;
}

[[gnu::flatten]] bool ScheduleRunner::start_free_steps(Processor& processor, ScheduleRun& run) {
  if (!run.extras->cpus.empty()) start_on_own_cpus(processor, run);
  while (run.has_free_step()) {
    const std::uint32_t index = run.start_next();
    const Step& step = run.stage->steps[index];
    await_step(run, index,
               run.extras->is_on_gpu ? perform_on_gpu(processor, run, step)
                                     : perform(processor, run, step));
    if (step.kind == Step::Kind::compute) return false;
  }
  return true;
}

void ScheduleRunner::start_on_own_cpus(const Processor& processor, ScheduleRun& run) {
  while (run.has_free_step()) {
    const std::uint32_t index = run.start_next();
    const Step& step = run.stage->steps[index];
    Processor& cpu = run.extras->cpus[step.cpu];
    if (cpu.clock < processor.clock) {
      cpu.clock = processor.clock;
      observers_.notify<&Observer::follows>(cpu, processor);
    }
    Request* pending = perform(cpu, run, step);
    if (!pending && cpu.clock > processor.clock) {
      pending = &requests_.create(cpu, Request::Kind::device);
      protocols_.complete_at(cpu, *pending, cpu.clock);
    }
    await_step(run, index, pending);
  }
}

void ScheduleRunner::end(Processor& processor, ScheduleRun& run) {
  run.schedule = {};
  if (run.extras) {
    protocols_.gpu().stage(processor, run.extras->staged_result, GpuMemory::Direction::from_host);
    run.extras.reset();
  }
  nodes_.runs.release(run);
  if (memory_.has_caches()) memory_.set_working_set(processor, {});
  if (run.request == no_id) {
    requests_.complete_blocking_schedule(processor);
  } else {
    requests_.complete(processor, requests_[run.request]);
  }
}

Request* ScheduleRunner::perform(Processor& cpu, const ScheduleRun& run, const Step& step) {
  cpu.line = step.line != 0 ? step.line : run.line;
  switch (step.kind) {
    case Step::Kind::copy:
      memory_.copy_block(cpu, step.bytes);
      return nullptr;
    case Step::Kind::reduce:
      memory_.reduce(cpu, step.bytes);
      return nullptr;
    case Step::Kind::compute:
      cpus_.compute(cpu, step.duration);
      return nullptr;
    case Step::Kind::send:
      return protocols_.start_send(cpu, {.envelope = envelope_of(run, step),
                                         .bytes = step.bytes,
                                         .is_strided = run.is_strided,
                                         .is_relayed = step.from.buffer != Buffer::input});
    case Step::Kind::aggregate:
      return &switches_.send(cpu, run.context, step.tag, step.bytes);
    case Step::Kind::recv:
      break;
  }
  return receive(cpu, run, step, false);
}

Request* ScheduleRunner::perform_on_gpu(Processor& cpu, const ScheduleRun& run, const Step& step) {
  cpu.line = run.line;
  switch (step.kind) {
    case Step::Kind::copy:
      protocols_.gpu().copy(cpu, step.bytes);
      return nullptr;
    case Step::Kind::reduce:
      protocols_.gpu().reduce(cpu, step.bytes);
      return nullptr;
    case Step::Kind::send:
      return protocols_.start_gpu_send(
          cpu,
          {.envelope = envelope_of(run, step), .bytes = step.bytes, .is_strided = run.is_strided});
    case Step::Kind::recv:
      return receive(cpu, run, step, true);
    default:
      return perform(cpu, run, step);
  }
}

Request* ScheduleRunner::receive(Processor& cpu, const ScheduleRun& run, const Step& step,
                                 bool is_on_gpu) {
  Request& request = requests_.create(cpu, Request::Kind::receive);
  request.envelope = envelope_of(run, step);
  request.bytes = step.bytes;
  request.is_strided = run.is_strided;
  request.is_on_gpu = is_on_gpu;
  matcher_.post(cpu, request);
  return requests_.unless_done(request);
}

}  // namespace tryst
