#include "programs/mpi/link/link.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include <dlfcn.h>
#include <sys/prctl.h>

#include "traces/sites/capture/call_stacks.hpp"

namespace tryst::mpi {
namespace {

thread_local CallScope* current_call = nullptr;
/// It is never destroyed, since a program may call MPI from its own destructors.
Link* the_link = nullptr;

[[noreturn]] void refuse_to_run(const char* advice) {
  std::fprintf(stderr, "%s: %s\n", program_invocation_name, advice);
  std::exit(EXIT_FAILURE);
}

}  // namespace

CallScope::CallScope(const char* name) : name_(name), outer_(std::exchange(current_call, this)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): a hand-over that runs out of memory ends the rank
CallScope::~CallScope() {
  if (has_paused_) the_link->leave();
  current_call = outer_;
}

Link::Link(live::Attachment run, Rank rank)
    : rank_(rank),
      ranks_(run.roster->ranks),
      channel_(run, rank),
      parcels_(run.file, live::FileLayout{ranks_}.store_of(rank)),
      clock_(*run.roster, channel_.mailbox()) {}

Link& Link::connect() {
  if (the_link != nullptr) return *the_link;
  const char* number = std::getenv(live::rank_variable);
  const std::optional<live::Attachment> run = live::attach();
  if (number == nullptr || !run) {
    refuse_to_run("this program runs inside the simulator, as in: tryst run -n 4 -- PROGRAM");
  }
  const auto rank = static_cast<Rank>(std::strtol(number, nullptr, 10));
  if (run->roster->mailbox(rank).process != 0) {
    refuse_to_run("another process of this rank has called MPI_Init; a run has one MPI program");
  }
  // It may be the child of a script, and so not yet tied to the life of the run.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  return *(the_link = new Link(*run, rank));
}

Link::Phase Link::phase() { return the_link ? the_link->phase_ : Phase::before_init; }

Link& Link::open() {
  require(phase() == Phase::before_init, mpi_err_other, "MPI has been initialised already");
  Link& link = connect();
  link.phase_ = Phase::running;
  ++link.depth_;
  current_call->has_paused_ = true;
  link.ask(live::record::Begin());
  if (void* use = dlsym(RTLD_DEFAULT, "tryst_use_clock")) {
    reinterpret_cast<decltype(&tryst_use_clock)>(use)(&link);
  }
  return link;
}

Link& Link::running() {
  require(phase() == Phase::running, mpi_err_other, "MPI is not running");
  return *the_link;
}

Link& Link::enter() {
  running().pause_for_call();
  return *the_link;
}

void Link::pause_for_call() {
  if (std::exchange(current_call->has_paused_, true)) return;
  last_caller_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  if (!is_main_thread()) has_other_callers_ = true;
  if (depth_++ == 0) clock_.pause(current_call->entered_);
}

void Link::fail(const std::string& cause) {
  std::fflush(nullptr);
  Link& link = connect();
  link.channel_.log({link.site(), live::record::Failure{cause}});
  while (true) link.channel_.await_reply();
}

void Link::close() {
  std::fflush(nullptr);
  ask(live::record::End());
  phase_ = Phase::finalized;
}

/// A rank that never waits would otherwise run ahead without bound.
void Link::leave() {
  constexpr std::size_t longest_log = std::size_t{16} << 10;
  if (depth_ == 1 && current_call->has_logged_ && channel_.bytes_logged() > longest_log)
    hand_over();
  if (depth_ == 1) clock_.resume(current_call->site_);
  --depth_;
}

RequestSlot Link::open_slot(SlotActions actions) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<RequestSlot>(slots_.size()));
    slots_.emplace_back();
  }
  const RequestSlot slot = free_slots_.back();
  free_slots_.pop_back();
  slots_[slot] = std::move(actions);
  return slot;
}

void Link::close_slot(RequestSlot slot) {
  slots_[slot] = {};
  free_slots_.push_back(slot);
}

std::uint32_t Link::site() {
  std::uint32_t& number = current_call->site_;
  if (number == 0) number = stacks::capture(current_call->name_);
  if (number >= is_site_known_.size()) is_site_known_.resize(number + 1);
  if (number != 0 && !is_site_known_[number]) {
    is_site_known_[number] = true;
    channel_.log({number, live::record::NewSite{stacks::describe(number)}});
  }
  return number;
}

std::int64_t Link::log_compute() {
  const live::record::Compute compute = clock_.take_compute();
  if (compute.nanoseconds > 0) channel_.log({site(), compute});
  return compute.polls;
}

void Link::log_call(Call call, std::int64_t polls_before) {
  const bool is_operation = !std::holds_alternative<live::record::Declare>(call);
  if (is_operation) clock_.note_call();
  const bool continues = is_operation && std::exchange(current_call->has_logged_, true);
  channel_.log(
      {site(), std::move(call), continues ? 0 : static_cast<std::uint32_t>(polls_before + 1)});
}

void Link::log(Call call) {
  clock_.note_activity();
  log_compute();
  log_call(std::move(call));
}

live::Answer Link::ask(Call call) {
  log(std::move(call));
  return hand_over();
}

live::Answer Link::poll(Call call) {
  if (clock_.skips_poll()) return {};
  log_call(std::move(call), log_compute());
  live::Answer answer = hand_over();
  if (std::ranges::any_of(answer.statuses, &Status::complete)) {
    clock_.note_activity();
    return answer;
  }
  clock_.note_failed_poll();
  return {};
}

/// Only the simulator knows what noise or a progress thread makes of a long computation.
Time Link::time() {
  constexpr Nanoseconds longest_estimated = 10'000;
  Link& link = *the_link;
  if (link.last_caller_ != std::this_thread::get_id()) return link.clock_.read_aside();
  link.pause_for_call();
  const bool is_unsure =
      link.channel_.bytes_logged() > 0 || link.clock_.unlogged() > longest_estimated;
  if (is_unsure && link.phase_ == Phase::running) {
    link.log_compute();
    link.hand_over();
  }
  return link.clock_.read();
}

live::Answer Link::await_answer() {
  while (true) {
    live::Reply reply = channel_.await_reply();
    if (auto* answer = std::get_if<live::Answer>(&reply)) return std::move(*answer);
    if (const auto* combine = std::get_if<live::task::Combine>(&reply)) {
      channel_.mailbox().result = slots_[combine->slot].combine(combine->inputs);
    } else {
      std::ranges::for_each(std::get<live::task::Serve>(reply).orders, serve_);
    }
  }
}

/// What goes wrong here concerns an earlier call, or another rank's, so no handler can mend it.
live::Answer Link::hand_over() try {
  live::Answer answer = await_answer();
  clock_.note_answer(answer.now);
  for (const auto& [slot, parts] : answer.deliveries) slots_[slot].deliver(parts);
  for (const std::int64_t offset : answer.released) parcels_.release(offset);
  for (const auto& action : std::exchange(pending_, {})) action();
  return answer;
} catch (const Error& error) {
  fail(error.cause);
}

/// With several threads in MPI, none could read the clock without a lock.
bool Link::applies() const {
  return current_call == nullptr && is_main_thread() && !has_other_callers_;
}

std::int64_t Link::estimate() {
  const CallScope scope("clock_gettime");
  pause_for_call();
  return clock_.read().count() / 1000;
}

void Link::pass(std::int64_t nanoseconds) {
  constexpr std::int64_t day = 86'400'000'000'000;
  clock_.sleep(std::clamp<std::int64_t>(nanoseconds, 0, day));
}

void Link::sleep(std::int64_t nanoseconds) {
  const CallScope scope("sleep");
  pass(nanoseconds);
  time();
}

}  // namespace tryst::mpi
