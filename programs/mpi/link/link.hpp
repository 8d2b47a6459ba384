#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "programs/channel/simulated_clock.hpp"
#include "programs/mpi/link/channel.hpp"
#include "programs/mpi/link/parcel_store.hpp"
#include "programs/mpi/link/rank_clock.hpp"

namespace tryst::mpi {

/// Marks the MPI call that this thread is in.
class CallScope {
 public:
  explicit CallScope(const char* name);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope();

 private:
  friend class Link;

  const char* name_;
  CallScope* outer_;
  Nanoseconds entered_ = Stopwatch::wall_time();
  /// A call that never needs the simulator is part of the compute around it.
  bool has_paused_ = false;
  bool has_logged_ = false;
  std::uint32_t site_ = 0;
};

/// What is to be done with the data of a receive or a collective.
struct SlotActions {
  std::function<void(std::span<const Parcel>)> deliver;
  std::function<Parcel(std::span<const Parcel>)> combine;
};

/// This rank's connection to the simulator. The rank logs its calls and runs on, until it needs an
/// answer and hands over.
class Link final : private live::SimulatedClock {
 public:
  using Call = decltype(live::Record::call);
  enum class Phase : std::uint8_t { before_init, running, finalized };

  static Phase phase();
  /// MPI_Init.
  static Link& open();
  /// Throws unless MPI is running.
  static Link& running();
  /// The same, for a call whose time from now on is not compute.
  static Link& enter();
  /// The rank's simulated clock, from MPI_Init on.
  static Time time();
  /// Ends the run.
  [[noreturn]] static void fail(const std::string& cause);

  Rank rank() const { return rank_; }
  Rank ranks() const { return ranks_; }
  std::int32_t node() const {
    channel_.mailbox().knows_node = true;
    return channel_.mailbox().node;
  }
  bool is_main_thread() const { return std::this_thread::get_id() == main_thread_; }
  ParcelStore& parcels() { return parcels_; }

  RequestSlot open_slot(SlotActions actions = {});
  void close_slot(RequestSlot slot);
  void after_next_answer(std::function<void()> action) { pending_.push_back(std::move(action)); }
  void serve_by(void (*serve)(Parcel order)) { serve_ = serve; }

  void log(Call call);
  live::Answer ask(Call call);
  /// For a test or a probe. It has no statuses if it has failed.
  live::Answer poll(Call call);
  /// MPI_Finalize.
  void close();

 private:
  friend class CallScope;

  Link(live::Attachment run, Rank rank);
  static Link& connect();

  bool applies() const override;
  std::int64_t estimate() override;
  void pass(std::int64_t nanoseconds) override;
  void sleep(std::int64_t nanoseconds) override;

  void pause_for_call();
  void leave();
  std::uint32_t site();
  /// Gives the polls that it had.
  std::int64_t log_compute();
  void log_call(Call call, std::int64_t polls_before = 0);
  live::Answer hand_over();
  live::Answer await_answer();

  Rank rank_;
  Rank ranks_;
  Phase phase_ = Phase::before_init;
  std::thread::id main_thread_ = std::this_thread::get_id();
  std::atomic<std::thread::id> last_caller_ = main_thread_;
  std::atomic<bool> has_other_callers_ = false;
  /// A callback may call MPI within a call.
  int depth_ = 0;
  std::vector<bool> is_site_known_;
  Channel channel_;
  ParcelStore parcels_;
  RankClock clock_;

  std::deque<SlotActions> slots_;
  std::vector<RequestSlot> free_slots_;
  std::vector<std::function<void()>> pending_;
  void (*serve_)(Parcel order) = nullptr;
};

}  // namespace tryst::mpi
