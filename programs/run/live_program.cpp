#include "programs/run/live_program.hpp"

#include <algorithm>
#include <csignal>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <sys/wait.h>

#include "programs/channel/encoding.hpp"
#include "sim/error.hpp"

namespace tryst::live {
namespace {

template <class Call>
const Call* awaited_as(const auto& state) {
  return state.awaited ? std::get_if<Call>(&*state.awaited) : nullptr;
}

/// An access is carried out when its batch has been executed, which must be before any call that
/// could tell another rank of it.
bool may_follow_access(const Record& record) {
  return std::holds_alternative<record::Access>(record.call) ||
         std::holds_alternative<record::Compute>(record.call);
}

}  // namespace

LiveProgram::LiveProgram(const ProgramCommand& command, double compute_scale,
                         const RunContext& context, SourceMap source, trace::SiteResolver& sites,
                         Findings& findings)
    : context_(context),
      source_(std::move(source)),
      sites_(sites),
      findings_(findings),
      processes_(command, context.localities, compute_scale),
      parcels_(static_cast<Rank>(context.localities.size())),
      collectives_(*context.communicators, source_,
                   [this](Rank rank, RequestSlot slot, std::vector<Parcel> inputs) {
                     return parcels_.hold(perform(rank, task::Combine{slot, std::move(inputs)}));
                   }),
      ranks_(context.localities.size()) {
  for (Rank rank = 0; rank < std::ssize(ranks_); ++rank) ranks_[rank].rank = rank;
  findings_.paces.resize(ranks_.size());
  *context.on_match = [this](const Match& match) { return note_match(match); };
}

void LiveProgram::next(Rank rank, Batch& batch) try {
  RankState& state = ranks_[rank];
  if (state.phase == Phase::before_init) processes_.start(rank);
  take_outcome(state, batch);
  batch.operations.clear();
  batch.requests.clear();
  batch.statuses.clear();
  batch.polls_per_test = 0;
  findings_.paces[rank].clear();
  fill(state, batch);
} catch (const RecordTooLong& error) {
  fail(ranks_[rank], fmt::format("failed: {}", error.what()));
}

void LiveProgram::take_outcome(RankState& state, const Batch& batch) {
  for (auto& [target, orders] : std::exchange(state.orders, {}))
    perform(target, task::Serve{std::move(orders)});
  state.answer.statuses = batch.statuses;
  const auto finish = [&](RequestSlot slot) {
    std::vector<HeldParcel> parts = collectives_.leave(state.rank, slot);
    if (!parts.empty()) deliver(state.rank, slot, std::move(parts));
  };
  if (const auto* wait = awaited_as<record::Wait>(state)) {
    for (std::size_t i = 0; i < wait->slots.size(); ++i) {
      if (batch.statuses[i].complete) finish(wait->slots[i]);
    }
  } else if (const auto* collective = awaited_as<record::Collective>(state)) {
    if (collective->arguments.form == Form::blocking) finish(collective->arguments.request);
  } else if (const auto* cancel = awaited_as<op::Cancel>(state)) {
    messages_.withdraw_receive(state.rank, cancel->request);
  } else if (const auto* create = awaited_as<record::Create>(state)) {
    state.answer.created = batch.created;
    if (batch.created != CommId::none && !create->keeps_members) {
      state.answer.members = members_of((*context_.communicators)[batch.created]);
    }
  }
  state.awaited.reset();
}

void LiveProgram::fill(RankState& state, Batch& batch) {
  while (true) {
    for (; state.records_taken < state.records.size(); ++state.records_taken) {
      Record& record = state.records[state.records_taken];
      if (!state.orders.empty() && !may_follow_access(record)) return;
      state.line = state.lines.at(record.site);
      state.calls = record.calls;
      translate(state, batch, record);
      state.awaited = std::move(record.call);
    }
    if (!batch.operations.empty()) return;
    state.awaited.reset();
    if (state.phase == Phase::finalizing) break;

    if (state.is_waiting) send_answer(state);
    Progress progress = processes_.await(state.rank);
    const std::int64_t ahead = progress.computed_nanoseconds - state.advanced_nanoseconds;
    if (progress.records.empty() && ahead > 0) {
      emit_compute(state, batch, {ahead * 1_ns}, 0);
      state.advanced_nanoseconds += ahead;
    }
    read_progress(state, std::move(progress));
  }
  batch.is_last = true;
  if (++ranks_finalized_ == ranks_.size()) let_all_end();
}

void LiveProgram::send_answer(RankState& state) {
  state.answer.now = context_.now();
  state.answer.released = parcels_.take_released(state.rank);
  state.being_read = std::exchange(state.to_read, {});
  state.is_waiting = false;
  processes_.answer(state.rank, std::exchange(state.answer, {}));
}

/// A failure ends the run at once, without waiting for its turn in simulated time.
void LiveProgram::read_progress(RankState& state, Progress progress) {
  state.records.erase(state.records.begin(),
                      state.records.begin() + std::exchange(state.records_taken, 0));
  std::uint32_t line = state.line;
  for (Record& record : progress.records) {
    if (record.site >= state.lines.size()) state.lines.resize(record.site + 1);
    if (const auto* site = std::get_if<record::NewSite>(&record.call)) {
      state.lines[record.site] = sites_.line_of(site->stack);
      continue;
    }
    line = state.lines[record.site];
    if (const auto* failure = std::get_if<record::Failure>(&record.call)) {
      throw RealRunError(fmt::format("{}: rank {} failed in {}: {}", to_string(source_.where(line)),
                                     state.rank, source_.site(line).call, failure->cause));
    }
    state.records.push_back(std::move(record));
  }
  if (progress.state == Mailbox::State::running) return;
  state.is_waiting = true;
  state.being_read.clear();
  if (progress.state != Mailbox::State::ended) return;
  state.line = line;
  const int status = processes_.exit_status(state.rank);
  // Its output is Tryst's, which would have ended in the same way.
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) std::raise(SIGPIPE);
  if (status != 0) fail(state, describe_end(status));
  if (state.phase == Phase::running) fail(state, "exited without calling MPI_Finalize");
  if (state.phase == Phase::before_init) {
    fail(state,
         "exited without calling MPI_Init of a library that Tryst can stand in for: Open MPI 4 or "
         "5, or one with MPICH's ABI, linked dynamically");
  }
}

Parcel LiveProgram::perform(Rank rank, const Reply& task) {
  const Parcel result = processes_.perform(rank, task);
  read_progress(ranks_[rank], processes_.look_at(rank));
  return result;
}

void LiveProgram::deliver(Rank rank, RequestSlot slot, std::vector<HeldParcel> parts) {
  RankState& state = ranks_[rank];
  state.answer.deliveries.push_back({slot, {parts.begin(), parts.end()}});
  std::ranges::move(parts, std::back_inserter(state.to_read));
}

bool LiveProgram::note_match(const Match& match) {
  auto [receive, data] = messages_.take(match);
  deliver(match.sent.receiver, receive.slot, {std::move(data)});
  return receive.may_truncate;
}

/// As in the libraries, no rank leaves MPI_Finalize before all have entered it.
void LiveProgram::let_all_end() {
  for (RankState& state : ranks_) {
    findings_.depends_on_nodes |= processes_.knows_node(state.rank);
    send_answer(state);
    processes_.await_stop(state.rank);
    read_progress(state, processes_.look_at(state.rank));
  }
}

void LiveProgram::fail(const RankState& state, const std::string& what) const {
  const bool has_place = state.phase == Phase::running && state.line != 0;
  throw RealRunError(fmt::format(
      "{}: rank {} {}{}", source_.file, state.rank, what,
      has_place ? fmt::format("\n  Its last call that involved the simulator was {}, at {}.",
                              source_.site(state.line).call, to_string(source_.site(state.line)))
                : ""));
}

}  // namespace tryst::live
