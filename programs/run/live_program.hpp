#pragma once

#include <map>
#include <optional>
#include <vector>

#include "programs/run/collective_data.hpp"
#include "programs/run/declarations.hpp"
#include "programs/run/live_workload.hpp"
#include "programs/run/message_data.hpp"
#include "programs/run/rank_processes.hpp"
#include "traces/sites/site_resolver.hpp"

namespace tryst::live {

/// Turns the records of a running program into operations, and what the simulator makes of those
/// into answers. A rank goes on only when its call has returned in simulated time.
class LiveProgram final : public Program {
 public:
  LiveProgram(const ProgramCommand& command, double compute_scale, const RunContext& context,
              SourceMap source, trace::SiteResolver& sites, Findings& findings);

  void next(Rank rank, Batch& batch) override;

 private:
  enum class Phase : std::uint8_t { before_init, running, finalizing };

  struct RankState {
    Rank rank = 0;
    Phase phase = Phase::before_init;
    /// Its records have all been read, and it wants an answer once they have been executed.
    bool is_waiting = false;
    std::vector<Record> records;
    std::size_t records_taken = 0;
    /// By the rank's own numbers for its sites.
    std::vector<std::uint32_t> lines{0};
    /// Of the record that is being translated.
    std::uint32_t line = 0;
    std::uint32_t calls = 1;
    /// Compute that the simulator has been given before the rank recorded it.
    std::int64_t advanced_nanoseconds = 0;

    /// The record that the batch ends in, if its outcome matters here.
    std::optional<decltype(Record::call)> awaited;
    /// The batch's accesses, by their target's rank in the world.
    std::map<Rank, std::vector<Parcel>> orders;
    Answer answer;
    /// What the next answer delivers, and what the last one did.
    std::vector<HeldParcel> to_read;
    std::vector<HeldParcel> being_read;
  };

  void take_outcome(RankState& state, const Batch& batch);
  void fill(RankState& state, Batch& batch);
  void send_answer(RankState& state);
  void read_progress(RankState& state, Progress progress);
  Parcel perform(Rank rank, const Reply& task);
  void deliver(Rank rank, RequestSlot slot, std::vector<HeldParcel> parts);
  bool note_match(const Match& match);
  void let_all_end();
  [[noreturn]] void fail(const RankState& state, const std::string& what) const;

  void emit(const RankState& state, Batch& batch, auto call) {
    batch.operations.push_back({std::move(call), state.line, state.calls});
  }
  void emit_compute(const RankState& state, Batch& batch, op::Compute call, std::uint32_t pace);
  Rank to_world(CommId comm, Rank peer) const;

  /// Adds the record's operations to the batch.
  void translate(RankState& state, Batch& batch, const Record& record);
  void take(RankState& state, Batch& batch, const record::Compute& call);
  void take(RankState& state, Batch& batch, const record::Profile& call);
  void take(RankState& state, Batch& batch, const record::Send& call);
  void take(RankState& state, Batch& batch, const record::Receive& call);
  void take(RankState& state, Batch& batch, const record::Wait& call);
  void take(RankState& state, Batch& batch, const record::Collective& call);
  void take(RankState& state, Batch& batch, const record::Create& call);
  void take(RankState& state, Batch& batch, const record::Declare& call);
  void take(RankState& state, Batch& batch, const record::Access& call);

  RunContext context_;
  SourceMap source_;
  trace::SiteResolver& sites_;
  Findings& findings_;
  RankProcesses processes_;
  ParcelKeeper parcels_;
  MessageData messages_;
  CollectiveData collectives_;
  Declarations declarations_{context_};
  std::vector<RankState> ranks_;
  std::size_t ranks_finalized_ = 0;
};

}  // namespace tryst::live
