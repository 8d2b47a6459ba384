#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "workload/operation.hpp"

// What a rank's process and the simulator tell each other.
namespace tryst::live {

/// Packed data in the run's shared file. It belongs to the rank in whose part of the file it lies.
struct Parcel {
  std::int64_t offset = 0;
  std::int64_t bytes = 0;

  /// As much of those bytes as it has.
  Parcel part(std::int64_t from, std::int64_t count) const {
    from = std::min(from, bytes);
    return {offset + from, std::min(count, bytes - from)};
  }
};

/// From a rank. One that needs an answer is the last before the rank hands over.
namespace record {

/// MPI_Init and MPI_Finalize.
struct Begin {};
struct End {};

struct Failure {
  std::string cause;

  static auto fields(auto& self) { return std::tie(self.cause); }
};

/// What the record's site stands for, as from stacks::describe.
struct NewSite {
  std::string stack;

  static auto fields(auto& self) { return std::tie(self.stack); }
};

/// MPI_Pcontrol.
struct Profile {
  bool starts = false;
};

struct Compute {
  std::int64_t nanoseconds = 0;
  /// Tests and probes within it that the rank failed by itself, to save hand-overs.
  std::int64_t polls = 0;
  /// The rank did nothing between its polls.
  bool is_spin = false;
  /// As of a trace's event, over all the compute since the rank's last call.
  std::uint32_t pace = 0;
};

struct Send {
  op::Send call;
  Parcel data;
};

/// Its data is delivered to `call.request`, in the blocking form too.
struct Receive {
  op::Recv call;
  bool may_truncate = false;
};

struct Wait {
  std::vector<RequestSlot> slots;
  op::Wait::Until until = op::Wait::Until::all;
  bool blocking = true;

  static auto fields(auto& self) { return std::tie(self.slots, self.until, self.blocking); }
};

struct Collective {
  /// As in CollectiveCall and op::Collective.
  struct Arguments {
    CollectiveKind kind = CollectiveKind::barrier;
    Rank root = 0;
    Bytes size;
    Bytes element_size{1};
    bool is_strided = false;
    CommId comm = CommId::world;
    RequestSlot request = 0;
    Form form = Form::blocking;
    /// Which predefined operation, if any.
    std::uint8_t reduction = 0;
    /// All that the rank gives, in the order of those that it is for.
    Parcel data;
  };

  Arguments arguments;
  std::vector<Bytes> sizes;
  std::vector<Bytes> receive_sizes;

  static auto fields(auto& self) {
    return std::tie(self.arguments, self.sizes, self.receive_sizes);
  }
};

/// As in op::CreateCommunicator.
struct Create {
  CommId parent = CommId::world;
  std::int32_t color = 0;
  std::int32_t key = 0;
  bool gathers_keys = false;
  /// The rank knows that they are the parent's.
  bool keeps_members = false;
  bool is_window = false;
  Bytes window_bytes;
  Form form = Form::blocking;
  RequestSlot request = 0;
};

/// A communicator that takes no time to make. Its members each ask for it in the same words.
struct Declare {
  std::vector<Rank> members;
  /// If set, it is the one other communicator with the members of this.
  CommId twin_of = CommId::none;

  static auto fields(auto& self) { return std::tie(self.members, self.twin_of); }
};

struct Access {
  op::Access call;
  /// For the target to read, and to put what is fetched in.
  Parcel order;
  /// It reads and changes the target in one step, so what it reads depends on who comes first.
  bool is_exchange = false;
};

}  // namespace record

struct Record {
  /// The rank's own number for where the call was made.
  std::uint32_t site = 0;
  std::variant<record::Begin, record::End, record::Failure, record::NewSite, record::Profile,
               record::Compute, record::Send, record::Receive, op::Probe, record::Wait, op::Cancel,
               record::Collective, record::Create, record::Declare, record::Access, op::Synchronise>
      call;
  /// As in Operation.
  std::uint32_t calls = 1;

  static auto fields(auto& self) { return std::tie(self.site, self.call, self.calls); }
};

/// The data for a receive or a collective, to be read end to end before the next hand-over.
struct Delivery {
  RequestSlot slot = 0;
  std::vector<Parcel> parts;

  static auto fields(auto& self) { return std::tie(self.slot, self.parts); }
};

/// Lets a rank go on.
struct Answer {
  Time now;
  std::vector<Status> statuses;
  std::vector<Delivery> deliveries;
  /// The offsets of the rank's parcels that nobody needs any more.
  std::vector<std::int64_t> released;
  CommId created = CommId::none;
  std::vector<Rank> members;

  static auto fields(auto& self) {
    return std::tie(self.now, self.statuses, self.deliveries, self.released, self.created,
                    self.members);
  }
};

/// Work for a rank that waits, and goes on waiting. It takes no simulated time.
namespace task {

/// Makes a collective's result from what the ranks gave, and leaves it in Mailbox::result.
struct Combine {
  RequestSlot slot = 0;
  std::vector<Parcel> inputs;

  static auto fields(auto& self) { return std::tie(self.slot, self.inputs); }
};

/// Carries out other ranks' RMA accesses.
struct Serve {
  std::vector<Parcel> orders;

  static auto fields(auto& self) { return std::tie(self.orders); }
};

}  // namespace task

using Reply = std::variant<Answer, task::Combine, task::Serve>;

}  // namespace tryst::live
