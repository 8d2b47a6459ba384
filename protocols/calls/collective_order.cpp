#include "protocols/calls/collective_order.hpp"

#include <string>

#include <fmt/format.h>

#include "protocols/core/engine.hpp"
#include "protocols/explain/call_names.hpp"

namespace tryst {
namespace {

bool agree(const CollectiveCall& a, const CollectiveCall& b) {
  if (&a == &b) return true;
  // Where each rank has sizes of its own, they are compared as the messages match.
  // In a recorded gatherv or scatterv, only the root knows the other ranks' sizes.
  using enum CollectiveKind;
  const bool has_own_sizes = a.kind == alltoallv || a.kind == neighbor_alltoallv ||
                             a.kind == gatherv || a.kind == scatterv;
  return has_own_sizes ? a.kind == b.kind && a.root == b.root && a.algorithm == b.algorithm
                       : a == b;
}

}  // namespace

Context CollectiveOrder::join(const Agent& agent, const op::Collective& call,
                              std::string_view purpose) {
  const Communicator& comm = engine_.communicators[call.comm];
  const auto index = static_cast<std::uint32_t>(call.comm);
  if (index >= calls_made_.size()) calls_made_.resize(index + 1);
  calls_made_[index].resize(comm.size());
  const std::uint64_t key = pair_key(index, calls_made_[index][comm.from_world(agent.rank)]++);

  Instance& instance = open_[key];
  const auto caller = [&] { return Caller{call.call, call.form, purpose, agent.rank, agent.line}; };
  if (instance.absent == 0) {
    const auto context = static_cast<std::uint32_t>(Context::first_collective) | instances_++;
    instance = {caller(), static_cast<Context>(context), comm.size()};
  } else if (instance.first.purpose != purpose || instance.first.form != call.form ||
             !agree(*instance.first.call, *call.call)) {
    reject(instance.first, caller());
  }
  const Context context = instance.context;
  if (--instance.absent == 0) open_.erase(key);
  return context;
}

void CollectiveOrder::reject(const Caller& first, const Caller& second) const {
  const auto describe = [&](const Caller& caller) {
    return fmt::format("rank {} calls {} at {}", caller.rank,
                       caller.purpose.empty() ? describe_collective(*caller.call, caller.form)
                                              : std::string(caller.purpose),
                       to_string(engine_.at(caller.line)));
  };
  throw InputError(engine_.at(second.line),
                   fmt::format("the ranks disagree on a collective: {}, but {}", describe(first),
                               describe(second)));
}

}  // namespace tryst
