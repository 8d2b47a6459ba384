#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/units.hpp"
#include "workload/collective_call.hpp"
#include "workload/communicator.hpp"
#include "workload/rank.hpp"
#include "workload/schedule.hpp"

namespace tryst {

/// Names a request within a rank. The program numbers slots from 0, and may reuse one once its
/// request has completed in a Wait or, if it is persistent, has been freed.
using RequestSlot = std::uint32_t;

/// How a call relates to its request: MPI_Send, MPI_Isend or MPI_Send_init.
enum class Form : std::uint8_t { blocking, nonblocking, persistent };

enum class SendMode : std::uint8_t { standard, synchronous, buffered, ready };

/// Consecutive entries of `Batch::requests`, all different.
struct RequestList {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// The operations. A program checks what a rank can know alone (peers in range, epochs, the state
/// of its requests), so executors take them as valid. Peers are ranks of the call's communicator.
namespace op {

struct Compute {
  Time duration;
  /// If not zero, the rank polls MPI after each such stretch of the computation.
  Time poll_every;
  /// If not zero, one of this many threads polls MPI, and the others share its part of the work.
  std::int32_t helper_among = 0;
};

/// Work for the rank's GPU, which takes such jobs in order and leaves the CPU free.
struct DeviceCompute {
  Time duration;
  RequestSlot request = 0;
};

/// What sends and receives have in common.
struct PointToPoint {
  Bytes bytes;
  Rank peer = 0;
  Tag tag = 0;
  CommId comm = CommId::world;
  /// Unused in the blocking form.
  RequestSlot request = 0;
  /// Names the memory used, for the registration cache. 0 is one buffer per call site and peer.
  std::uint32_t buffer = 0;
  /// Above 1, a derived type: every `stride`th 4-byte element.
  std::uint16_t stride = 1;
  Form form = Form::blocking;
  SendMode mode : 2 = SendMode::standard;
  /// A replayed receive takes the message that it took when recorded, so `peer` and `tag` are that
  /// message's. These tell what it was posted with, which decides its cost and its offload.
  bool posted_any_source : 1 = false;
  bool posted_any_tag : 1 = false;
  /// NCCL has no tags, modes, derived types or wildcards.
  DataPath path : 2 = DataPath::host;
};

struct Send : PointToPoint {};

/// The blocking form answers with one status.
struct Recv : PointToPoint {};

/// Answers with one status, which is `complete` if there is a message.
struct Probe {
  Rank peer = 0;
  Tag tag = 0;
  CommId comm = CommId::world;
  bool blocking = true;
};

/// The wait and test calls. Answers with a status for each request listed, `complete` in those that
/// the call completed. All requests listed are active.
struct Wait {
  enum class Until : std::uint8_t {
    one,       ///< MPI_Wait, MPI_Test
    all,       ///< MPI_Waitall, MPI_Testall: completes all or none
    any,       ///< MPI_Waitany, MPI_Testany: completes the first listed that is done
    some,      ///< MPI_Waitsome, MPI_Testsome
    sendrecv,  ///< as `all`, for the receive and the send just posted
  };

  RequestList requests;
  Until until = Until::all;
  bool blocking = true;
};

/// Computes for `interval` between tests, until all requests are complete. Answers as a Wait.
struct PollUntil {
  RequestList requests;
  Time interval;
};

/// Starts persistent requests, in order.
struct Start {
  RequestList requests;
};

/// The request must still be waited for. Only a receive that has not matched is withdrawn.
struct Cancel {
  RequestSlot request = 0;
};

/// Frees a persistent request that is not active.
struct FreeRequest {
  RequestSlot request = 0;
};

struct Collective {
  std::shared_ptr<const CollectiveCall> call;
  CommId comm = CommId::world;
  RequestSlot request = 0;
  Form form = Form::blocking;
};

/// Runs steps that are given outright, as in a GOAL file, on the world communicator.
struct RunStage {
  std::shared_ptr<const Stage> stage;
};

/// Collective over `parent`. It ends its batch, and answers in `Batch::created`.
struct CreateCommunicator {
  std::shared_ptr<const Membership> membership;
  CommId parent = CommId::world;
  /// An RMA window is a communicator of its own, in which this rank exposes `window_bytes`.
  bool is_window = false;
  Bytes window_bytes;
  /// As in MPI_Comm_split, the ranks must learn each other's colours and keys. Other constructors
  /// only agree on a context.
  bool gathers_keys = false;
  /// The nonblocking form is MPI_Comm_idup: the copy has the parent's ranks and no graph, whatever
  /// `membership` says. It answers at once, and the request completes when the context is agreed.
  Form form = Form::blocking;
  RequestSlot request = 0;
};

/// MPI_Put, MPI_Get or MPI_Accumulate.
struct Access {
  enum class Kind : std::uint8_t { put, get, accumulate };

  Bytes bytes;
  Rank target = 0;
  CommId window = CommId::none;
  std::uint16_t stride = 1;
  Kind kind = Kind::put;
  /// Both the origin's buffer and the window are.
  bool is_on_gpu = false;
};

/// The calls that open, complete and close RMA epochs.
struct Synchronise {
  enum class Kind : std::uint8_t { fence, lock_shared, lock_exclusive, unlock, flush, free };
  /// As the target: MPI_Win_lock_all, MPI_Win_unlock_all, MPI_Win_flush_all.
  static constexpr Rank all_targets = -1;

  CommId window = CommId::none;
  Rank target = all_targets;
  Kind kind = Kind::fence;
};

/// Starts threads, and goes on when all have ended. Their operations follow in the same batch,
/// one thread after another, each closed by an EndThread. They use no request in common, call no
/// collective and start no threads, and their calls give no answers.
struct Fork {
  std::int32_t threads = 0;
};

struct EndThread {};

/// Opens or closes a named part of the run, which takes no time. To open one that is open, or to
/// close one that is not, does nothing. It is not among a Fork's operations.
struct Region {
  /// The region of MPI_Pcontrol: level 1 opens it, and 0 or less closes it.
  static constexpr std::string_view profiled = "profiled";

  std::shared_ptr<const std::string> name;
  bool opens = true;
};

/// The calls of ULFM, and a rank's own death. Each ends its batch, and answers with one status.
struct Recovery {
  enum class Kind : std::uint8_t {
    revoke,
    is_revoked,  ///< answers in `cancelled`
    agree,       ///< `tag` is the flag; `cancelled` tells of a failure that is not acknowledged
    shrink,      ///< answers in `Batch::created`
    get_failed,  ///< the answer is in `Communicators::failed`
    ack_failed,
    die,
  };

  Kind kind = Kind::revoke;
  CommId comm = CommId::world;
  std::int32_t flag = 0;
};

}  // namespace op

/// The collective by which a library makes the communicator.
CollectiveCall exchange_of(const op::CreateCommunicator& call);

constexpr std::string_view name_of(op::Recovery::Kind kind) {
  constexpr std::array names{"revoke",     "is_revoked", "agree", "shrink",
                             "get_failed", "ack_failed", "die"};
  return names[static_cast<std::size_t>(kind)];
}

struct Operation {
  std::variant<op::Compute, op::DeviceCompute, op::Send, op::Recv, op::Probe, op::Wait,
               op::PollUntil, op::Start, op::Cancel, op::FreeRequest, op::Collective, op::RunStage,
               op::CreateCommunicator, op::Access, op::Synchronise, op::Fork, op::EndThread,
               op::Recovery, op::Region>
      call;
  /// In the workload's file or, if the workload has `sites`, the number of its site there. Compute
  /// then has that of the call which it comes before. It is below 2^29.
  std::uint32_t line = 0;
  /// How many of the program's calls it stands for: 0 if it goes on with that of the operation
  /// before it, and more for polls that are folded into one.
  std::uint32_t calls = 1;
};

/// Whether it is a call of MPI.
bool enters_library(const Operation& operation);

/// That of its data, or the host's if it moves none.
DataPath path_of(const Operation& operation);

/// Source, tag and bytes describe a received message; for other requests they are as here.
struct Status {
  Bytes bytes;
  Rank source = no_peer;
  Tag tag = any_tag;
  bool complete = false;
  bool cancelled = false;
};

/// Why a call could not succeed.
struct Failure {
  enum class Kind : std::uint8_t { none, proc_failed, revoked };

  Kind kind = Kind::none;
  /// The world rank that has died, if that is why.
  Rank rank = no_peer;

  explicit operator bool() const { return kind != Kind::none; }
};

constexpr const char* name_of(Failure::Kind kind) {
  return kind == Failure::Kind::revoked ? "revoked" : "proc_failed";
}

}  // namespace tryst
