// The operations of each kind of record.

#include <algorithm>
#include <utility>

#include "programs/run/live_program.hpp"

namespace tryst::live {
namespace {

/// Whether what the call finds depends on when it is made.
bool is_a_race(const Record& record) {
  using Until = op::Wait::Until;
  if (const auto* receive = std::get_if<record::Receive>(&record.call)) {
    return receive->call.peer == any_source;
  }
  if (const auto* probe = std::get_if<op::Probe>(&record.call)) {
    return !probe->blocking || probe->peer == any_source;
  }
  if (const auto* wait = std::get_if<record::Wait>(&record.call)) {
    return !wait->blocking || wait->until == Until::any || wait->until == Until::some;
  }
  if (const auto* access = std::get_if<record::Access>(&record.call)) return access->is_exchange;
  return std::holds_alternative<op::Cancel>(record.call);
}

}  // namespace

void LiveProgram::emit_compute(const RankState& state, Batch& batch, op::Compute call,
                               std::uint32_t pace) {
  emit(state, batch, call);
  findings_.paces[state.rank].push_back(pace);
}

Rank LiveProgram::to_world(CommId comm, Rank peer) const {
  return peer == any_source ? peer : (*context_.communicators)[comm].to_world(peer);
}

void LiveProgram::take(RankState& state, Batch& batch, const record::Compute& call) {
  const Time duration = (call.nanoseconds - std::exchange(state.advanced_nanoseconds, 0)) * 1_ns;
  if (duration > Time()) {
    emit_compute(state, batch, {duration, call.polls > 0 ? duration / (call.polls + 1) : Time()},
                 call.pace);
  }
  batch.polls_per_test = static_cast<std::uint16_t>(call.is_spin ? call.polls + 1 : 0);
}

void LiveProgram::take(RankState& state, Batch& batch, const record::Profile& call) {
  static const auto name = std::make_shared<const std::string>(op::Region::profiled);
  emit(state, batch, op::Region{name, call.starts});
}

void LiveProgram::take(RankState& state, Batch& batch, const record::Send& call) {
  const op::Send& send = call.call;
  messages_.add_send({to_world(send.comm, send.peer), send.comm, state.rank, send.tag},
                     parcels_.hold(call.data));
  emit(state, batch, send);
}

void LiveProgram::take(RankState& state, Batch& batch, const record::Receive& call) {
  const op::Recv& receive = call.call;
  messages_.add_receive(
      {state.rank, receive.comm, to_world(receive.comm, receive.peer), receive.tag},
      {receive.request, call.may_truncate});
  emit(state, batch, receive);
}

void LiveProgram::take(RankState& state, Batch& batch, const record::Wait& call) {
  batch.requests = call.slots;
  emit(state, batch,
       op::Wait{{0, static_cast<std::uint32_t>(call.slots.size())}, call.until, call.blocking});
}

void LiveProgram::take(RankState& state, Batch& batch, const record::Collective& call) {
  const record::Collective::Arguments& given = call.arguments;
  const op::Collective collective{
      std::make_shared<CollectiveCall>(
          CollectiveCall{.kind = given.kind,
                         .root = given.root,
                         .size = given.size,
                         .sizes = call.sizes,
                         .receive_sizes = call.receive_sizes,
                         .element_size = given.element_size,
                         .stride = static_cast<std::uint16_t>(given.is_strided ? 2 : 1)}),
      given.comm, given.request, given.form};
  collectives_.enter(state.rank, collective, given.reduction, parcels_.hold(given.data),
                     state.line);
  emit(state, batch, collective);
}

void LiveProgram::take(RankState& state, Batch& batch, const record::Create& call) {
  emit(state, batch,
       op::CreateCommunicator{.membership = std::make_shared<Membership>(call.color, call.key),
                              .parent = call.parent,
                              .is_window = call.is_window,
                              .window_bytes = call.window_bytes,
                              .gathers_keys = call.gathers_keys,
                              .form = call.form,
                              .request = call.request});
}

void LiveProgram::take(RankState& state, Batch& /*batch*/, const record::Declare& call) {
  state.answer.created = declarations_.declare(state.rank, call);
}

void LiveProgram::take(RankState& state, Batch& batch, const record::Access& call) {
  if (call.order.bytes > 0)
    state.orders[to_world(call.call.window, call.call.target)].push_back(call.order);
  emit(state, batch, call.call);
}

void LiveProgram::translate(RankState& state, Batch& batch, const Record& record) {
  findings_.depends_on_timing |= is_a_race(record);
  std::visit(
      [&]<class Call>(const Call& call) {
        if constexpr (std::same_as<Call, record::Begin>) {
          state.phase = Phase::running;
        } else if constexpr (std::same_as<Call, record::End>) {
          state.phase = Phase::finalizing;
        } else if constexpr (std::is_assignable_v<decltype(Operation::call)&, Call>) {
          emit(state, batch, call);
        } else if constexpr (!std::same_as<Call, record::NewSite> &&
                             !std::same_as<Call, record::Failure>) {
          this->take(state, batch, call);
        }
      },
      record.call);
}

}  // namespace tryst::live
