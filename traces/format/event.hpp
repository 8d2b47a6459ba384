#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/units.hpp"
#include "workload/operation.hpp"

namespace tryst::trace {

/// Each rank numbers its own requests from 1, in the order of posting. A blocking call has 0.
using RequestNumber = std::int64_t;

/// Each rank numbers its own communicators and windows from 1. The world is 0.
using CommNumber = std::int32_t;

/// Messages that stand for other calls have the tags from here to 2^23 - 2, and none has the tag
/// after those. Every MPI library in use allows them.
inline constexpr Tag first_reserved_tag = (1 << 23) - 1024;
inline constexpr Tag unused_tag = (1 << 23) - 1;

/// As the size of a receive's buffer: the trace does not tell.
inline constexpr Bytes unknown_size{-1};

/// The function of an unmodelled event that follows a collective which was called in place.
inline constexpr std::string_view in_place_name = "MPI_IN_PLACE";

/// How a request or a probe ended.
struct Result {
  enum class Outcome : std::uint8_t {
    unknown,    ///< it completed, and there is no more to tell
    matched,    ///< with the message that the other fields describe
    cancelled,  ///< it never matched
    abandoned,  ///< it was freed while active
  };

  Outcome outcome = Outcome::unknown;
  Rank source = 0;
  Tag tag = 0;
  Bytes bytes;
};

struct Completion {
  RequestNumber request = 0;
  Result result;
};

/// What lay between the polls of a run in which all found nothing.
struct Polls {
  /// A gap up to this long is taken for the loop around a poll, and a longer one for work.
  static constexpr Time longest_spin{1'000'000};

  std::int64_t count = 1;
  Time spin;
  Time work;
  /// How many gaps `work` sums.
  std::int64_t stretches = 0;
};

/// What a rank brings to a new communicator or window.
struct Creation {
  CommNumber number = 0;
  /// Zero if the rank joins none.
  Rank size = 0;
  Rank rank = 0;
  /// Tells it from the others that the same call makes or, if declared, that have the same members.
  std::int32_t color = 0;
  bool is_window = false;
  /// As in op::CreateCommunicator.
  bool gathers_keys = false;
};

/// One MPI call, or a part of one. Peers and roots are ranks of `comm`.
struct Event {
  enum class Kind : std::uint8_t {
    local,       ///< a call that involves no other rank
    unmodelled,  ///< a call that cannot be replayed
    send,
    receive,
    probe,     ///< one that found a message
    polls,     ///< tests and probes that found nothing
    complete,  ///< a wait, or a test that succeeded
    collective,
    create,   ///< a communicator or window, made by all ranks of `comm`
    declare,  ///< a communicator that is known only by its `members`
    access,
    synchronise,
    end,     ///< MPI_Finalize
    region,  ///< as op::Region
    device,  ///< as op::DeviceCompute
  };

  Kind kind = Kind::local;
  /// Such as "MPI_Isend". A reader's is valid for as long as the reader.
  std::string_view function;
  /// It belongs to the same call as an earlier event.
  bool continues = false;
  /// The rank had entered the call, and not returned, when its events stopped. It has no results.
  bool is_unfinished = false;
  std::int32_t thread = 0;
  /// Where the call was made, as a number in Trace::sites; 0 if that is not known.
  std::uint32_t site = 0;
  /// Before the call.
  Time compute;
  /// The part of `compute` in which the system had taken the thread's core away.
  Time interrupted;
  /// The nanoseconds that the core took, around `compute`, for a fixed piece of work; or 0.
  std::uint32_t pace = 0;
  /// The thread gave up its core within `compute`, and `interrupted` is not known.
  bool has_slept = false;
  /// Of the call, where it was recorded. A replay does not use it.
  Time duration;
  /// Of the end: the wall time that the rank spent outside MPI, whatever its clock counted.
  Time outside;
  /// Of a job for the GPU.
  Time device_work;

  CommNumber comm = 0;
  RequestNumber request = 0;
  /// As posted. Of a collective, the root; of RMA, the target.
  Rank peer = 0;
  Tag tag = 0;
  Bytes bytes;
  /// The size of the datatype.
  Bytes element{1};
  bool is_strided = false;
  DataPath path = DataPath::host;
  /// Equal for equal addresses, or 0.
  std::uint32_t buffer = 0;
  /// Of a probe or a blocking receive.
  Result result;

  SendMode mode = SendMode::standard;
  op::Wait::Until until = op::Wait::Until::one;
  /// The completion or probe was by a call that does not block.
  bool is_poll = false;
  CollectiveKind collective = CollectiveKind::barrier;
  /// For the recorder alone: a file tells it by an event of `in_place_name`.
  bool is_in_place = false;
  /// As in CollectiveCall. A recorded call names none.
  std::string_view algorithm;
  std::int32_t radix = 0;
  Bytes segment;
  op::Access::Kind access = op::Access::Kind::put;
  op::Synchronise::Kind synchronisation = op::Synchronise::Kind::fence;
  /// Valid as `function` is.
  std::string_view region;
  bool opens = false;
  Polls polls;
  Creation creation;

  std::vector<Completion> completions;
  /// As in CollectiveCall. In gatherv and scatterv only the root has them, and others have `bytes`.
  std::vector<Bytes> sizes;
  std::vector<Bytes> receive_sizes;
  /// World ranks.
  std::vector<Rank> members;

  bool posts_request() const { return request != 0; }
  bool moves_data() const {
    return kind == Kind::send || kind == Kind::receive || kind == Kind::collective ||
           kind == Kind::access;
  }
  bool has_wildcard() const {
    return kind == Kind::receive && peer != no_peer && (peer == any_source || tag == any_tag);
  }
};

/// The first line of a rank's file.
struct Header {
  static constexpr int newest_format = 2;
  static constexpr std::string_view magic = "tryst-trace";
  /// As the clock: a real one, from whose times nothing more is to be taken out.
  static constexpr const char* settled_clock = "settled";

  Rank rank = 0;
  Rank ranks = 1;
  /// What compute was measured by: "wall", "cpu", or "none" for a trace that was converted.
  std::string clock = "none";
  /// Threads could call MPI at once, so each blocking call is a posting and a wait.
  bool has_threads = false;
  std::string host = "unknown";
  /// How many ranks took turns on each core of the host, rounded up.
  std::int32_t ranks_per_core = 1;
};

inline std::string file_name_of(Rank rank) { return "rank" + std::to_string(rank) + ".tryst"; }

}  // namespace tryst::trace
