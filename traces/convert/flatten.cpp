#include "traces/convert/flatten.hpp"

#include <set>

#include "sim/error.hpp"
#include "traces/convert/linearise.hpp"

namespace tryst::trace {

class Flattener::Visitor {
 public:
  Visitor(Flattener& flattener, Rank rank, FlatRank& out, const Batch& batch)
      : flattener_(flattener), rank_(rank), out_(out), batch_(batch) {}

  void operator()(const op::Compute& call) { out_.step({.duration = call.duration}, {}); }
  void operator()(const op::Send& call) { message(Step::Kind::send, call); }
  void operator()(const op::Recv& call) { message(Step::Kind::recv, call); }

  void operator()(const op::Wait& call) {
    std::vector<RequestSlot> slots;
    for (const RequestSlot slot : batch_.slots(call.requests)) {
      if (active_.erase(slot) > 0) slots.push_back(slot);
    }
    if (!slots.empty()) out_.wait(slots);
  }

  void operator()(const op::Collective& call) {
    collective(*call.call, call.comm, slot_of(call.form, call.request));
  }

  void operator()(const op::CreateCommunicator& call) {
    collective(exchange_of(call), call.parent, slot_of(call.form, call.request));
  }

  void operator()(const op::Synchronise& call) {
    using enum op::Synchronise::Kind;
    if (call.kind == fence || call.kind == free) collective({}, call.window, {});
  }

  /// The writers name these among their losses. A cancelled receive has been left out.
  void operator()(const auto& /*other*/) {}

 private:
  const Communicator& comm_named(CommId id) const {
    return flattener_.replay_.trace.communicators[id];
  }

  std::optional<RequestSlot> slot_of(Form form, RequestSlot slot) {
    if (form == Form::blocking) return std::nullopt;
    active_.insert(slot);
    return slot;
  }

  void message(Step::Kind kind, const op::PointToPoint& call) {
    if (call.peer == no_peer || (kind == Step::Kind::recv && call.tag == unused_tag)) return;
    out_.step(
        {.kind = kind,
         .peer = call.peer == any_source ? any_source : comm_named(call.comm).to_world(call.peer),
         .tag = flattener_.tag_for(call.comm, 0, call.tag),
         .bytes = call.bytes},
        slot_of(call.form, call.request));
  }

  void collective(const CollectiveCall& call, CommId id, std::optional<RequestSlot> slot) {
    constexpr int most_under_way = 256;
    if (id == CommId::world && !slot && out_.collective(call)) return;
    const int context = slot ? 2 + nonblocking_calls_[id]++ % most_under_way : 1;
    const Communicator& comm = comm_named(id);
    std::vector<Stage> stages;
    Schedule schedule = flattener_.model_.planner.plan(call, comm, comm.from_world(rank_),
                                                       slot ? Form::nonblocking : Form::blocking);
    while (const Stage* stage = schedule.next()) {
      for (Step& step : stages.emplace_back(*stage).steps) {
        if (is_message(step)) {
          step.peer = comm.to_world(step.peer);
          step.tag = flattener_.tag_for(id, context, step.tag);
        } else if (step.kind != Step::Kind::compute) {
          step.duration = flattener_.model_.time_of(step);
          step.kind = Step::Kind::compute;
        }
      }
    }
    out_.schedule(std::move(stages), slot);
  }

  Flattener& flattener_;
  Rank rank_;
  FlatRank& out_;
  const Batch& batch_;
  std::set<RequestSlot> active_;
  std::map<CommId, int> nonblocking_calls_;
};

void Flattener::flatten(Rank rank, FlatRank& out) {
  RankReplay replay(replay_, rank, {});
  Batch batch;
  Visitor visitor(*this, rank, out, batch);
  auto joined = replay_.trace.ranks[rank].joined.begin();
  while (!batch.is_last) {
    replay.next(batch);
    for (const Operation& operation : batch.operations) {
      std::visit(visitor, operation.call);
      if (std::holds_alternative<op::CreateCommunicator>(operation.call)) batch.created = *joined++;
    }
  }
}

Tag Flattener::tag_for(CommId comm, int context, Tag tag) {
  if (tag == any_tag || (comm == CommId::world && context == 0)) return tag;
  const std::int64_t unused = replay_.trace.largest_tag + std::ssize(tags_) + 1;
  if (unused > INT32_MAX) {
    throw InputError({replay_.trace.name}, "its tags leave none free for its collectives");
  }
  return tags_.try_emplace({comm, context, tag}, static_cast<Tag>(unused)).first->second;
}

}  // namespace tryst::trace
