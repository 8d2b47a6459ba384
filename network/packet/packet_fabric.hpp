#pragma once

#include <cstdint>
#include <optional>

#include "network/idle_network.hpp"
#include "network/packet/load_reports.hpp"
#include "network/packet/source_route.hpp"
#include "network/packet/switch_events.hpp"

namespace tryst {

/// What all the shards of the packet model have in common.
struct PacketFabric {
  const IdleNetwork& idle;
  std::uint64_t seed = 0;
  /// A transfer takes this part of the latency to reach its switch, and the rest after its last.
  Time entry_latency;
  Time report_period;
  /// Only for a routing that looks at the load.
  std::optional<LoadReports> reports;
  LongRoutes long_routes;

  ReportTimes report_times() const { return {entry_latency, report_period}; }
};

/// A part of a transfer on its way. It goes from switch to switch by value.
struct FabricPacket {
  /// With the header.
  Bytes size;
  /// When its last byte is where its first is now.
  Time tail;
  NicId from = 0;
  NicId to = 0;
  /// As in its Consignment.
  std::uint32_t serial = 0;
  /// It is in the buffer of this virtual channel of this link.
  std::uint32_t channel = 0;
  LinkId link = 0;
  Lane lane = Lane::data;
  /// Its sender's congestion control counts it, and waits for an answer.
  bool is_counted = false;
  /// As its transfer is.
  bool is_reported = true;
  SourceRoute route;
};

}  // namespace tryst
