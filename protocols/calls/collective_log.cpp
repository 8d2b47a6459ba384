#include "protocols/calls/collective_log.hpp"

#include <utility>

namespace tryst {
namespace {

/// In a recorded gatherv or scatterv, only the root knows the other ranks' sizes.
bool has_own_sizes(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == alltoallv || kind == gatherv || kind == scatterv;
}

bool agree(const CollectiveCall& a, const CollectiveCall& b) {
  if (&a == &b) return true;
  if (has_own_sizes(a.kind)) {
    return a.kind == b.kind && a.root == b.root && a.algorithm == b.algorithm && a.path == b.path;
  }
  if (a.stride == b.stride) return a == b;
  CollectiveCall like_a = b;
  like_a.stride = a.stride;
  return a == like_a;
}

bool agree(const Caller& a, const CollectiveCall& call, Form form, std::string_view purpose) {
  return a.form == form && a.purpose == purpose && agree(*a.call, call);
}

}  // namespace

void Callers::compare(const Caller& caller) {
  const bool agrees = !first.call || agree(first, *caller.call, caller.form, caller.purpose);
  if (!first.call || caller.precedes(first)) {
    if (!agrees) dissenter = first;
    first = caller;
  } else if (!agrees && (!dissenter || caller.precedes(*dissenter))) {
    dissenter = caller;
  }
}

Context CollectiveLog::join(const Processor& processor, const op::Collective& call,
                            std::string_view purpose) {
  std::uint32_t& made =
      call.comm == CommId::world
          ? nodes_.process_of(processor).world_calls
          : calls_made_[pair_key(processor.process, static_cast<std::uint32_t>(call.comm))];
  const Context context{call.comm, ++made};
  std::size_t& position = positions_[key_of(context)];
  if (position == 0) {
    news_.push_back({context});
    position = news_.size();
  }

  Callers& callers = news_[position - 1];
  const bool adds_nothing = callers.count++ > 0 && !has_own_sizes(call.call->kind) &&
                            scheduler_.now() >= callers.first.time &&
                            agree(callers.first, *call.call, call.form, purpose);
  if (adds_nothing) return context;
  const Caller caller{call.call,           call.form,      purpose,
                      processor.rank,      processor.line, scheduler_.now(),
                      scheduler_.running()};
  callers.compare(caller);
  if (has_own_sizes(call.call->kind)) callers.with_own_sizes.push_back(caller);
  return context;
}

std::uint32_t CollectiveLog::calls_made(ProcessIndex process, CommId comm) const {
  if (comm == CommId::world) return nodes_.processes[process].world_calls;
  const std::uint32_t* made = calls_made_.find(pair_key(process, static_cast<std::uint32_t>(comm)));
  return made ? *made : 0;
}

}  // namespace tryst
