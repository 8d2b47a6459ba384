// Deaths, their detection, and the calls with which a program recovers.
#include "protocols/failures/failures.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "protocols/calls/interpreter.hpp"
#include "protocols/wire/turn.hpp"

namespace tryst {
namespace {

constexpr Packet death_notice{
    .name = "failure",
    .reader = Packet::Reader::flag,
    .in_transit = Reason::late_sender,
    .on_read = [](Turn& turn) { turn.engine().failures->hear_of_death(turn.agent()); }};

/// Takes back the work by which the strand had run ahead of `moment`, or has it wait until then.
void stop_clock(Strand& strand, Time moment) {
  const Reason meanwhile = strand.polls_periodically ? Reason::compute : Reason::late_sender;
  strand.idle_until(moment);
  strand.blame(meanwhile);
  for (const Reason reason : all_reasons) {
    const Time undone = std::min(strand.clock - moment, strand.spent[reason]);
    strand.spent[reason] -= undone;
    strand.clock -= undone;
  }
}

}  // namespace

Failures::Failures(Engine& engine, Interpreter& interpreter, Waits& waits)
    : engine_(engine),
      interpreter_(interpreter),
      waits_(waits),
      plain_resume_(engine.progress.resume_event()),
      detect_(engine.events.add_handler<&Failures::detect>(this)),
      review_(engine.events.add_handler<&Failures::review>(this)),
      casualties_(engine.communicators, engine.ranks()),
      hazard_(
          engine, [this](Rank rank) { return kill(rank); },
          [this] { return interpreter_.ranks_finished() == engine_.ranks(); }) {
  engine.failures = this;
  engine.progress.set_resume_handler(engine.events.add_handler<&Failures::resume>(this));
}

bool Failures::kill(Rank rank) {
  Strand& main = engine_.strands[rank];
  if (main.state != Strand::State::running) return false;
  const Time now = engine_.events.now();
  casualties_.add({rank, engine_.localities[rank].node, now});
  engine_.events.schedule(now + engine_.config.failures.detection_delay, detect_, 0);

  const auto halt = [&](Strand& strand) {
    engine_.progress.unpark(strand);
    strand.wakes_at = Time::max();
    strand.state = Strand::State::unused;
  };
  for (StrandId id = engine_.ranks(); id < engine_.strands.extent(); ++id) {
    if (engine_.strands[id].rank == rank) halt(engine_.strands[id]);
  }
  stop_clock(main, now);
  interpreter_.end_early(main);
  halt(main);

  engine_.progress.threads().stop(rank);
  Endpoint& endpoint = engine_.endpoints[rank];
  endpoint.latest_run = no_id;
  // The NIC's list is shared with the node's other ranks.
  for (const RequestId id : endpoint.posted.ids()) engine_.matcher->cancel(engine_.requests[id]);
  return true;
}

bool Failures::loses(const Message& message) const {
  // The receiver's NIC admits nothing else until it has this one.
  if (message.is_being_resent) return false;
  const Time way = message.is_within_node ? engine_.config.shared_memory.latency : message.latency;
  return casualties_.is_dead(reader_of(message)) ||
         casualties_.died_at(writer_of(message)) <= engine_.events.now() - way;
}

void Failures::detect(std::uint32_t /*token*/) {
  const Time now = engine_.events.now();
  if (!casualties_.detect_until(now - engine_.config.failures.detection_delay)) return;
  agreements_.regroup();
  for (Rank rank = 0; rank < engine_.ranks(); ++rank) {
    if (casualties_.is_dead(rank)) continue;
    const Agent detector{.clock = now, .rank = rank, .kind = Agent::Kind::nic};
    Message& notice = engine_.new_message({.envelope = {.source = rank}, .destination = rank});
    engine_.notify(&Observer::follows, detector, engine_.strands[rank]);
    engine_.transport.leave_notice(detector, notice, death_notice);
  }
}

void Failures::hear_of_death(Agent& agent) {
  revocations_.mend(agent);
  agreements_.resume(agent);
  review_soon(agent);
}

void Failures::revoke(Agent& agent, CommId comm) {
  if (revocations_.revoke(agent, comm)) review_soon(agent);
}

void Failures::review_soon(const Agent& agent) {
  engine_.events.schedule(std::max(agent.clock, engine_.events.now()), review_, agent.rank);
}

void Failures::review(std::uint32_t rank) { engine_.progress.alert(static_cast<Rank>(rank)); }

bool Failures::execute(Strand& strand, Process& process, const op::Recovery& call) {
  using Kind = op::Recovery::Kind;
  using Purpose = Agreements::Purpose;
  if (!waits_.catch_up(strand)) return false;
  if (call.kind == Kind::die) return !kill(strand.rank);
  is_expected_ = true;

  Status answer{.tag = 0, .complete = true};
  if (call.kind == Kind::revoke) {
    revoke(strand, call.comm);
  } else if (call.kind == Kind::is_revoked) {
    answer.cancelled = revocations_.is_revoked(call.comm, strand.rank);
  } else if (call.kind == Kind::ack_failed) {
    casualties_.acknowledge(call.comm, strand.rank);
  } else if (call.kind == Kind::agree) {
    if (!agree(strand, 1, call, Purpose::agree)) return false;
    answer.tag = agreements_.decision_of(strand.rank).flag;
    answer.cancelled = !agreements_.decision_of(strand.rank).is_complete;
  } else if (call.kind == Kind::shrink) {
    if (!agree(strand, 1, call, Purpose::find_survivors) ||
        !agree(strand, 2, call, Purpose::make_communicator)) {
      return false;
    }
    process.batch.created = agreements_.decision_of(strand.rank).created;
  }
  process.answer(strand, answer);
  return true;
}

bool Failures::agree(Strand& strand, std::uint8_t phase, const op::Recovery& call,
                     Agreements::Purpose purpose) {
  return waits_.wait_in_phase(strand, phase, [&] {
    waits_.watch_and_release(strand, agreements_.join(strand, call.comm, purpose, call.flag));
  });
}

void Failures::write_to(JobResult& result) const {
  result.deaths = casualties_.deaths();
  std::ranges::copy(hazard_.warnings(), std::back_inserter(result.warnings));
  if (result.deaths.empty()) return;

  if (std::ssize(result.deaths) == engine_.ranks()) {
    throw InputError({engine_.workload.file},
                     "no rank is left: " + death_of(result.deaths.back().rank));
  }
  if (is_expected_) return;
  Rank survivor = 0;
  while (casualties_.is_dead(survivor)) ++survivor;
  throw InputError({engine_.workload.file},
                   fmt::format("rank {} fails in MPI_Finalize (proc_failed): {}. Nothing in the "
                               "workload handles failures, so MPI aborts the job",
                               survivor, death_of(result.deaths.front().rank)));
}

std::string Failures::death_of(Rank rank) const {
  return fmt::format("rank {} died at {}", rank, to_string(casualties_.died_at(rank)));
}

}  // namespace tryst
