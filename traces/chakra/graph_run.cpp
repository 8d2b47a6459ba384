#include "traces/chakra/graph_run.hpp"

#include <algorithm>

namespace tryst::chakra {
namespace {

/// The trace gives the size of a rank's input, where a call takes that of one block.
Bytes call_size_of(const Node& node, Rank ranks) {
  using enum CollectiveKind;
  const bool is_divided = node.collective == alltoall || node.collective == reduce_scatter ||
                          node.collective == scatter;
  return is_divided ? (node.size + Bytes(ranks - 1)) / ranks : node.size;
}

}  // namespace

GraphRun::GraphRun(const Execution& execution, const Communicators& communicators, Rank rank)
    : execution_(execution),
      communicators_(communicators),
      rank_(rank),
      graph_(rank % execution.graphs.size()),
      nodes_(execution.graphs[graph_].nodes) {
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    unmet_.push_back(nodes_[node].predecessors);
    if (unmet_.back() == 0) mark_free(node);
  }
}

void GraphRun::mark_free(std::uint32_t node) {
  const bool takes_cpu = nodes_[node].kind == Node::Kind::cpu &&
                         nodes_[node].duration.scaled(execution_.compute_scale) > Time();
  (takes_cpu ? for_cpu_ : to_start_).insert(node);
}

void GraphRun::release(std::uint32_t node, bool at_start) {
  for (const auto [successor, follows_start] : nodes_[node].successors) {
    if (follows_start == at_start && --unmet_[successor] == 0) mark_free(successor);
  }
}

void GraphRun::next(Batch& batch) {
  const bool has_news = read_answers(batch);
  batch = {};
  if (rounds_done_ < execution_.groups.rounds()) return create_next_group(batch);

  start_free_nodes(batch);
  // More may have ended than were asked about.
  const bool may_compute = !has_news || kernels_.empty();
  if (may_compute && !for_cpu_.empty()) {
    const std::uint32_t index = for_cpu_.extract(for_cpu_.begin()).value();
    const Node& node = nodes_[index];
    batch.operations.push_back(
        {op::Compute{node.duration.scaled(execution_.compute_scale)}, node.number});
    release(index, false);
    start_free_nodes(batch);
  }
  const bool is_idle = kernels_.empty() && calls_.empty();
  if (!is_idle) ask_for_completions(batch, for_cpu_.empty());
  batch.is_last = is_idle && for_cpu_.empty();
}

void GraphRun::create_next_group(Batch& batch) {
  const auto* group = execution_.groups.joined(rounds_done_++, graph_);
  const Membership membership{.color = group != nullptr ? group->second : -1, .key = rank_};
  batch.operations.push_back({op::CreateCommunicator{std::make_shared<Membership>(membership)}});
}

bool GraphRun::read_answers(const Batch& batch) {
  if (batch.created != CommId::none)
    groups_[execution_.groups.joined(rounds_done_ - 1, graph_)->first] = batch.created;
  std::set<RequestSlot> complete;
  for (std::size_t i = 0; i < batch.statuses.size(); ++i) {
    if (batch.statuses[i].complete) complete.insert(batch.requests[i]);
  }
  const auto finishes = [&](const Started& started) {
    if (!complete.contains(started.slot)) return false;
    release(started.node, false);
    spare_slots_.push_back(started.slot);
    return true;
  };
  while (!kernels_.empty() && finishes(kernels_.front())) kernels_.pop_front();
  std::erase_if(calls_, finishes);
  return !complete.empty();
}

void GraphRun::start_free_nodes(Batch& batch) {
  while (!to_start_.empty()) {
    const std::uint32_t index = to_start_.extract(to_start_.begin()).value();
    const Node& node = nodes_[index];
    release(index, true);
    if (node.kind == Node::Kind::cpu) {
      release(index, false);
      continue;
    }
    if (spare_slots_.empty()) spare_slots_.push_back(slots_made_++);
    const Started started{index, spare_slots_.back()};
    spare_slots_.pop_back();
    batch.operations.push_back(operation_for(node, started.slot));
    node.kind == Node::Kind::gpu ? kernels_.push_back(started) : calls_.push_back(started);
  }
}

CommId GraphRun::communicator_of(const std::string& group) const {
  const auto found = groups_.find(group);
  return found == groups_.end() ? CommId::world : found->second;
}

Operation GraphRun::operation_for(const Node& node, RequestSlot slot) const {
  if (node.kind == Node::Kind::gpu)
    return {op::DeviceCompute{node.duration.scaled(execution_.compute_scale), slot}, node.number};
  if (node.kind == Node::Kind::collective) {
    const CommId comm = communicator_of(node.group);
    const CollectiveCall call{.kind = node.collective,
                              .size = call_size_of(node, communicators_[comm].size()),
                              .path = execution_.path};
    return {op::Collective{std::make_shared<CollectiveCall>(call), comm, slot, Form::nonblocking},
            node.number};
  }
  const op::PointToPoint message{.bytes = node.size,
                                 .peer = static_cast<Rank>(node.peer),
                                 .comm = communicator_of(Groups::of_messages),
                                 .request = slot,
                                 .form = Form::nonblocking,
                                 .path = execution_.path};
  if (node.kind == Node::Kind::send) return {op::Send{message}, node.number};
  return {op::Recv{message}, node.number};
}

void GraphRun::ask_for_completions(Batch& batch, bool blocks) {
  constexpr std::size_t most_kernels = 16;
  for (std::size_t i = 0; i < std::min(kernels_.size(), most_kernels); ++i)
    batch.requests.push_back(kernels_[i].slot);
  for (const Started& call : calls_) batch.requests.push_back(call.slot);
  const RequestList all{0, static_cast<std::uint32_t>(batch.requests.size())};
  const Started& oldest = calls_.empty() ? kernels_.front() : calls_.front();
  batch.operations.push_back(
      {op::Wait{all, op::Wait::Until::some, blocks}, nodes_[oldest.node].number});
}

}  // namespace tryst::chakra
