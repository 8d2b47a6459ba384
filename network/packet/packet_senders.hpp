#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "network/packet/congestion_control.hpp"
#include "network/packet/packet_links.hpp"
#include "network/packet/switch_routers.hpp"
#include "sim/containers/flat_map.hpp"
#include "sim/containers/paged_array.hpp"
#include "sim/containers/pool.hpp"
#include "sim/resource.hpp"

namespace tryst {

/// The sending side of one shard's NICs. A NIC starts transfers a gap apart, and the data between
/// two ports one transfer at a time. It sends a packet of each started transfer in turn, and of
/// control and data in turn.
class PacketSenders {
 public:
  using Index = std::uint32_t;

  PacketSenders(const IdleNetwork& idle, SwitchScheduler scheduler, PacketLinks& links,
                SwitchRouters& routers);

  void submit(const Consignment& consignment);
  void start(Index index);
  void after_injection(NicId from);
  /// Sends a packet, if the NIC is idle and has one for which there is room.
  void serve(NicId from);

  void receive(const Feedback& feedback);
  void resume(std::uint64_t nics);

 private:
  static constexpr Index none = ~Index{0};

  /// A transfer that has not all left.
  struct Outgoing {
    Bytes unsent;
    NicId from = 0;
    NicId to = 0;
    std::uint32_t serial = 0;
    /// The next in the line in which it waits.
    Index behind = none;
    /// Control has none.
    Index stream = none;
    /// Only if that is due with the last byte.
    Index notice = none;
    /// Of its next packet.
    bool is_counted = false;
    bool is_reported = true;
    /// `unsent`, as the routers were last told it.
    Bytes announced;
    /// The place of its last byte in its stream.
    Bytes end;
    /// When it may start, and then when it did.
    Time earliest;
  };

  struct Line {
    Index front = none;
    Index back = none;

    bool is_empty() const { return front == none; }
  };

  /// The data between two ports, for as long as there is any.
  struct Stream {
    std::uint64_t ports = 0;
    Index leaving = none;
    Line waiting;
    Bytes submitted;
    /// Of the transfers with a buffer, by how much of the stream must have left.
    std::multimap<Bytes, Index> notices;
  };

  /// What a sender is to be told when its transfer counts as sent.
  struct Notice {
    Parcel parcel;
    LpId sender = 0;
  };

  struct Nic {
    SerialResource gate;
    Line data;
    Line control;
    /// The transfer whose packet is leaving.
    Index sending = none;
    Lane last_lane = Lane::data;
  };

  /// A pair of NICs that congestion control has slowed.
  struct Throttle {
    CongestionWindow window;
    Line held;
  };

  void append(Line& line, Index index);
  Index take_first(Line& line) { return std::exchange(line.front, outgoing_[line.front].behind); }
  Bytes payload_of(const Outgoing& transfer) const;

  void give_notice(Index notice);
  bool join_stream(Index index, const Transfer& transfer);
  void start_when_due(Index index);
  void announce(Outgoing& transfer);
  void offer(Index index);
  void release_held(std::uint64_t nics, Throttle& throttle);
  bool try_to_send(Nic& nic, Lane lane);
  void give_due_notices(Stream& stream);
  void finish(Index index);

  const IdleNetwork& idle_;
  SwitchScheduler scheduler_;
  PacketLinks& links_;
  SwitchRouters& routers_;
  PagedArray<Nic> nics_;
  Pool<Outgoing> outgoing_;
  Pool<Stream> streams_;
  Pool<Notice> notices_;
  /// In all the streams. Most runs have none, and need not look.
  std::size_t stream_notices_ = 0;
  FlatMap<Index> stream_of_ports_;
  FlatMap<Throttle> throttles_;
};

}  // namespace tryst
