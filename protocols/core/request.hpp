#pragma once

#include <cstdint>

#include "protocols/core/agent.hpp"
#include "protocols/core/envelope.hpp"
#include "protocols/core/ids.hpp"
#include "sim/units.hpp"

namespace tryst {

struct Protocol;

/// Why the NIC did not match a receive.
enum class Miss : std::uint8_t {
  none,
  below_threshold,
  derived_type,
  wildcard_source,
  interface_inactive,
  message_came_first,
  list_full,
  earlier_software_receive,
  software_mode,
};

/// An operation that has started and that somebody may wait for.
struct Request {
  enum class Kind : std::uint8_t {
    unused,
    send,
    receive,
    schedule,
    device,
    access,
    lock,
    agreement,
    /// It had failed before it could start: for the death of `peer`, or if none by a revoke.
    stillborn,
  };

  RequestId id = no_id;
  Rank rank = 0;
  /// A world rank, or any_source.
  Rank peer = no_peer;
  /// What a receive asks for and, once matched, what it got.
  Envelope envelope;
  Bytes bytes;
  Time posted_at;
  /// Of a send.
  const Protocol* protocol = nullptr;
  std::uint32_t line = 0;
  std::uint32_t buffer = 0;

  StrandId waiter = no_id;
  /// The schedule that it is a step of.
  RunId run = no_id;
  /// Its index there. The request of a whole schedule has its run here.
  std::uint32_t step = 0;
  /// Slots of a pipeline that still have fragments to carry.
  std::uint32_t open_parts = 0;

  Kind kind = Kind::unused;
  Miss miss = Miss::none;
  HiddenWildcards hidden;
  bool is_done : 1 = false;
  bool is_cancelled : 1 = false;
  bool is_strided : 1 = false;
  /// Nobody will ask for its status, so it is released on completion.
  bool is_detached : 1 = false;
  bool holds_nic_entry : 1 = false;
  bool awaits_nic_entry : 1 = false;
  bool lacked_eager_buffer : 1 = false;

  Envelope as_posted() const { return hidden.restore(envelope); }

  void start(const Agent& agent, Kind started_as) {
    rank = agent.rank;
    posted_at = agent.clock;
    line = agent.line;
    kind = started_as;
  }

  /// `member` is a rank of `comm`, or any_source.
  void address(const Communicator& comm, Context context, Rank member, Tag tag) {
    peer = member == any_source ? any_source : comm.to_world(member);
    envelope = {context, kind == Kind::receive ? peer : rank, tag};
  }
};

}  // namespace tryst
