#include "tests/workload/fake_executor.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "tests/workload/transcript.hpp"

namespace tryst {
namespace {

constexpr Tag slow_tag = 99;

struct FakeRequest {
  Status status;
  bool is_persistent = false;
  bool is_active = false;
  int failures_left = 0;
  std::function<void()> on_start;
};

struct FakeRank {
  Batch batch;
  Transcript transcript;
  std::map<RequestSlot, FakeRequest> requests;
  std::optional<op::CreateCommunicator> creating;
  int threads_left = 0;
};

class FakeExecutor {
 public:
  FakeExecutor(const PatternSource& source, const FakeRun& run)
      : communicators_(run.ranks),
        program_(load_pattern(source, run.parameters).start(context_of(run, communicators_))),
        ranks_(run.ranks),
        run_(run) {
    result_.transcripts.resize(run.ranks);
    result_.operations.resize(run.ranks);
    result_.batches.resize(run.ranks);
  }

  FakeResult run() {
    for (bool moved = true; moved;) {
      moved = false;
      const auto count = static_cast<Rank>(ranks_.size());
      for (Rank turn = 0; turn < count; ++turn) {
        rank_ = run_.is_backwards ? count - 1 - turn : turn;
        if (me().batch.is_last || me().creating) continue;
        run_batch();
        moved = true;
      }
    }
    EXPECT_TRUE(std::ranges::all_of(ranks_, [](const FakeRank& r) { return r.batch.is_last; }));
    result_.is_balanced =
        std::ranges::all_of(unmatched_, [](const auto& e) { return e.second == 0; });
    for (const auto& [comm, calls] : collectives_) {
      result_.is_balanced &= std::ssize(calls) == communicators_[comm].size();
      for (const auto& [rank, kinds] : calls) result_.is_balanced &= kinds == calls.begin()->second;
    }
    result_.warnings = program_->warnings();
    return std::move(result_);
  }

 private:
  FakeRank& me() { return ranks_[rank_]; }

  void run_batch() {
    program_->next(rank_, me().batch);
    ++result_.batches[rank_];
    if (run_.keeps_transcripts) result_.transcripts[rank_] += me().transcript.of(me().batch);
    for (const Operation& operation : me().batch.operations) {
      EXPECT_GT(operation.line, 0);
      result_.operations[rank_].push_back(operation);
      std::visit([&](const auto& op) { apply(op); }, operation.call);
    }
    EXPECT_EQ(me().threads_left, 0);
  }

  void answer(const Status& status) {
    if (me().threads_left == 0 && !me().batch.ignores_statuses)
      me().batch.statuses.push_back(status);
  }

  void post(Form form, RequestSlot slot, const Status& status, std::function<void()> on_start) {
    const bool is_persistent = form == Form::persistent;
    if (!is_persistent) on_start();
    if (form == Form::blocking) return;
    FakeRequest request{status, is_persistent, !is_persistent, 0, std::move(on_start)};
    request.failures_left = status.tag == slow_tag ? 2 : 0;
    EXPECT_TRUE(me().requests.emplace(slot, request).second) << "slot " << slot << " is in use";
    result_.most_slots = std::max<std::size_t>(result_.most_slots, slot + 1);
  }

  static Status arrival(Rank peer, Tag tag, Bytes bytes) {
    return {bytes, peer == any_source ? 1 : peer, tag == any_tag ? 42 : tag, true};
  }

  void apply(const op::Send& send) {
    post(send.form, send.request, {.complete = true}, [this, send] {
      if (send.peer == no_peer) return;
      ++unmatched_[{send.comm, communicators_[send.comm].from_world(rank_), send.peer, send.tag}];
      ++result_.messages;
      result_.bytes += send.bytes;
    });
  }

  void apply(const op::Recv& recv) {
    const Status status = arrival(recv.peer, recv.tag, recv.bytes);
    if (recv.form == Form::blocking) answer(status);
    post(recv.form, recv.request, status, [this, recv] {
      if (recv.peer == no_peer) return;
      --unmatched_[{recv.comm, recv.peer, communicators_[recv.comm].from_world(rank_), recv.tag}];
    });
  }

  void apply(const op::Collective& collective) {
    post(collective.form, collective.request, {.complete = true}, [this, collective] {
      collectives_[collective.comm][rank_].push_back(collective.call->kind);
    });
  }

  void apply(const op::DeviceCompute& job) {
    post(Form::nonblocking, job.request, {.complete = true}, [] {});
  }

  void apply(const op::Probe& probe) {
    answer(probe.tag == slow_tag ? Status() : arrival(probe.peer, probe.tag, 64_B));
  }

  void apply(const op::Wait& wait) {
    using enum op::Wait::Until;
    const auto slots = me().batch.slots(wait.requests);
    const auto is_slow = [&](RequestSlot slot) { return me().requests.at(slot).failures_left > 0; };
    const bool takes_some = wait.until == any || wait.until == some;
    const bool any_slow = std::ranges::any_of(slots, is_slow);
    const bool passes_slow = !wait.blocking || (takes_some && !std::ranges::all_of(slots, is_slow));
    bool may_complete = takes_some || wait.blocking || !any_slow;
    for (const RequestSlot slot : slots) {
      FakeRequest& request = me().requests.at(slot);
      EXPECT_TRUE(request.is_active);
      const bool is_held = passes_slow && request.failures_left-- > 0;
      answer(may_complete && !is_held ? request.status : Status());
      if (!may_complete || is_held) continue;
      may_complete = wait.until != any;
      request.is_active = false;
      if (!request.is_persistent) me().requests.erase(slot);
    }
  }

  void apply(const op::PollUntil& poll) { apply(op::Wait{poll.requests}); }

  void apply(const op::Start& start) {
    for (const RequestSlot slot : me().batch.slots(start.requests)) {
      FakeRequest& request = me().requests.at(slot);
      EXPECT_FALSE(std::exchange(request.is_active, true));
      request.on_start();
    }
  }

  void apply(const op::Cancel& cancel) { me().requests.at(cancel.request).status.cancelled = true; }
  void apply(const op::FreeRequest& op) { EXPECT_EQ(me().requests.erase(op.request), 1); }
  void apply(const op::Recovery& call) { answer({.tag = call.flag, .complete = true}); }
  static void apply(const op::Region& /*region*/) {}
  void apply(const op::Fork& fork) { me().threads_left = fork.threads; }
  void apply(const op::EndThread& /*end*/) { --me().threads_left; }

  void apply(const op::CreateCommunicator& create) {
    me().creating = create;
    const Communicator& parent = communicators_[create.parent];
    std::vector<Membership> memberships;
    for (Rank member = 0; member < parent.size(); ++member) {
      const auto& theirs = ranks_[parent.to_world(member)].creating;
      if (!theirs || theirs->parent != create.parent) return;
      memberships.push_back(*theirs->membership);
    }
    const std::vector<CommId> joined = communicators_.create(create.parent, memberships);
    for (Rank member = 0; member < parent.size(); ++member) {
      ranks_[parent.to_world(member)].creating.reset();
      ranks_[parent.to_world(member)].batch.created = joined[member];
    }
  }

  void apply(const auto& /*other*/) {}

  Communicators communicators_;
  std::unique_ptr<Program> program_;
  std::vector<FakeRank> ranks_;
  FakeRun run_;
  Rank rank_ = 0;
  std::map<std::tuple<CommId, Rank, Rank, Tag>, int> unmatched_;
  std::map<CommId, std::map<Rank, std::vector<CollectiveKind>>> collectives_;
  FakeResult result_;
};

}  // namespace

RunContext context_of(const FakeRun& run, const Communicators& communicators) {
  return {.communicators = &communicators,
          .seed = run.seed,
          .limits = run.limits,
          .shards = run.shards,
          .shard_of = [shards = run.shards](Rank rank) { return rank % shards; }};
}

FakeResult execute(const PatternSource& source, const FakeRun& run) {
  return FakeExecutor(source, run).run();
}

}  // namespace tryst
