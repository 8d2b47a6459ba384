#pragma once

#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "collectives/planner.hpp"
#include "traces/model/trace_builder.hpp"

namespace tryst::trace {

/// What the ranks of a capture share. Different ranks may be read at once.
struct Capture {
  TraceBuilder builder;
  Planner& planner;
  bool keeps_sites = false;
  const Communicators* communicators = nullptr;
  /// For the planner, which only neighbour collectives need.
  std::mutex planning;
};

/// Turns one rank's operations, and their answers, into events.
class RankCapture {
 public:
  RankCapture(Capture& capture, Rank rank) : capture_(capture), rank_(rank) {}

  /// `paces` has one for each Compute, or none.
  void read(const Batch& batch, std::span<const std::uint32_t> paces);
  /// `sites` is the workload's, if it has any.
  void finish(const SiteTable* sites);

  /// The ways in which the trace differs from the workload.
  const std::set<std::string_view>& changes() const { return changes_; }

 private:
  void take(const op::Compute& call);
  void take(const op::DeviceCompute& call);
  void take(const op::Send& call);
  void take(const op::Recv& call);
  void take(const op::Probe& call);
  void take(const op::Wait& call);
  void take(const op::PollUntil& call);
  void take(const op::Start& call);
  void take(const op::Cancel& call);
  void take(const op::FreeRequest& call);
  void take(const op::Collective& call);
  void take(const op::RunStage& call);
  void take(const op::CreateCommunicator& call);
  void take(const op::Access& call);
  void take(const op::Synchronise& call);
  void take(const op::Fork& call);
  void take(const op::EndThread& call);
  void take(const op::Region& call);
  [[noreturn]] static void take(const op::Recovery& call);

  void add(Event event) {
    event.site = site_;
    event.continues = continues_;
    event.pace = std::exchange(pace_, 0);
    capture_.builder.add(rank_, std::move(event));
  }
  void issue(Event event, Form form, RequestSlot slot);
  void add_stage(const Stage& stage, CommId comm, Tag first_tag, DataPath path);
  CommNumber number_of(CommId id);
  Status next_status();

  Capture& capture_;
  Rank rank_;
  const Batch* batch_ = nullptr;
  /// Of the operation that is being read.
  std::uint32_t site_ = 0;
  bool continues_ = false;
  /// Of the compute since the last event.
  std::uint32_t pace_ = 0;
  std::size_t statuses_read_ = 0;
  int threads_left_ = 0;
  std::map<CommId, CommNumber> comms_{{CommId::world, 0}};
  CommNumber last_comm_ = 0;
  std::map<RequestSlot, RequestNumber> requests_;
  std::map<RequestSlot, Operation> persistent_;
  std::set<std::string_view> changes_;
};

}  // namespace tryst::trace
