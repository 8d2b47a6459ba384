#include "runner/matches.hpp"

#include <algorithm>

namespace tryst {
namespace {

RequestList awaited_by(const Operation& operation) {
  if (const auto* wait = std::get_if<op::Wait>(&operation.call)) return wait->requests;
  if (const auto* poll = std::get_if<op::PollUntil>(&operation.call)) return poll->requests;
  return {};
}

}  // namespace

void MatchLog::read(const Batch& batch) {
  auto status = batch.statuses.begin();
  int open_threads = 0;
  for (const Operation& operation : batch.operations) {
    if (const auto* fork = std::get_if<op::Fork>(&operation.call)) open_threads = fork->threads;
    if (std::holds_alternative<op::EndThread>(operation.call)) --open_threads;
    if (open_threads > 0) continue;

    post(operation, batch);
    const auto* recv = std::get_if<op::Recv>(&operation.call);
    if (recv && recv->form == Form::blocking) complete(posted_++, *status++);
    if (std::holds_alternative<op::Probe>(operation.call)) ++status;
    for (const RequestSlot slot : batch.slots(awaited_by(operation))) {
      if (const auto found = receives_.find(slot); found != receives_.end()) {
        complete(found->second, *status);
      }
      ++status;
    }
  }
}

// A slot that has passed to another kind of request may stay listed: its statuses have no source.
void MatchLog::post(const Operation& operation, const Batch& batch) {
  if (const auto* recv = std::get_if<op::Recv>(&operation.call)) {
    if (recv->form == Form::nonblocking) receives_[recv->request] = posted_++;
    if (recv->form == Form::persistent) receives_[recv->request] = posted_;
  } else if (const auto* start = std::get_if<op::Start>(&operation.call)) {
    for (const RequestSlot slot : batch.slots(start->requests)) {
      if (receives_.contains(slot)) receives_[slot] = posted_++;
    }
  }
}

void MatchLog::complete(std::int64_t receive, const Status& status) {
  if (status.complete && !status.cancelled && status.source != no_peer) {
    matches_.push_back({receive, status.source, status.tag, status.bytes});
  }
}

std::vector<ReceivedMessage> MatchLog::matches() const {
  std::vector<ReceivedMessage> sorted = matches_;
  std::ranges::sort(sorted);
  return sorted;
}

}  // namespace tryst
