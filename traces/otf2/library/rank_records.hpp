#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "traces/format/event.hpp"
#include "traces/otf2/library/definitions.hpp"
#include "traces/otf2/library/region_stack.hpp"
#include "traces/otf2/library/volumes.hpp"

namespace tryst::trace::otf2 {

/// An event whose `comm` is not yet set, and whose sizes are not if it is a collective.
struct Found {
  Event event;
  std::optional<OTF2_CommRef> comm;
  Volume volume;
  /// OTF2 describes a nonblocking receive or collective only when it completes.
  bool is_described = true;
};

SendMode mode_of(std::string_view function);

/// Where and when a record was written.
struct Stamp {
  OTF2_LocationRef thread = 0;
  OTF2_TimeStamp time = 0;
};

/// Gathers one rank's records into events. Its methods throw InputErrors with no location.
class RankRecords {
 public:
  using Sink = std::function<void(Found&)>;
  using Id = std::uint64_t;

  /// The calls' sites are added to `sites`, if the archive has any of the program's own regions.
  RankRecords(const Definitions& definitions, Rank rank, SiteTable& sites, Sink sink)
      : definitions_(definitions), rank_(rank), sites_(sites), sink_(std::move(sink)) {}

  void enter(Stamp at, OTF2_RegionRef region);
  void leave(Stamp at, OTF2_RegionRef region);
  void switch_measurement(Stamp at, OTF2_MeasurementMode mode);

  void send(Stamp at, std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
            std::uint64_t bytes);
  void isend(Stamp at, std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
             std::uint64_t bytes, Id id);
  void recv(Stamp at, std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
            std::uint64_t bytes);
  void collective(Stamp at, OTF2_CollectiveOp operation, OTF2_CommRef comm, std::uint32_t root,
                  std::uint64_t sent, std::uint64_t received);

  /// Posts a receive or a collective, which one of the next two describes.
  void post(Stamp at, Id id);
  void irecv(Stamp at, std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
             std::uint64_t bytes, Id id);
  void icollective(Stamp at, OTF2_CollectiveOp operation, OTF2_CommRef comm, std::uint32_t root,
                   std::uint64_t sent, std::uint64_t received, Id id);
  void complete(Stamp at, Id id);

  void finish();

 private:
  struct Thread {
    const Region* call = nullptr;
    OTF2_RegionRef region = 0;
    std::optional<OTF2_TimeStamp> since;
    std::uint32_t site = 0;
    bool has_event = false;
    /// A blocking send and receive in one call go together.
    std::vector<Found> blocking;
    std::vector<Completion> completions;
  };

  struct Request {
    RequestNumber number = 0;
    Found* undescribed = nullptr;
  };

  Time advance(Stamp at);
  Thread& in_call(Stamp at);
  RegionStack& stack_of(OTF2_LocationRef thread);
  bool is_main(Stamp at) const { return at.thread == definitions_.threads[rank_].front(); }
  void open_regions();
  void end_record(Stamp at);
  void end_call(Thread& thread, Time duration);
  void add_call_without_records(Thread& thread);
  Found& add(Thread& thread, Found found);
  void describe(Stamp at, Id id, Found found);
  Found message(Event::Kind kind, std::uint32_t peer, OTF2_CommRef comm, std::uint32_t tag,
                std::uint64_t bytes) const;
  Found collective_call(OTF2_CollectiveOp operation, OTF2_CommRef comm, std::uint32_t root,
                        std::uint64_t sent, std::uint64_t received) const;
  Rank member(const Comm& comm, std::uint32_t peer) const;
  void flush();

  const Definitions& definitions_;
  Rank rank_;
  SiteTable& sites_;
  Sink sink_;
  std::map<OTF2_LocationRef, Thread> threads_;
  std::map<OTF2_LocationRef, RegionStack> stacks_;
  Time compute_;
  bool is_measuring_ = true;
  /// Until the first call, it is not known whether the time is before MPI_Init.
  bool has_started_ = false;
  bool has_finalized_ = false;
  std::map<Id, Request> requests_;
  RequestNumber last_request_ = 0;
  /// From the oldest event that is not yet described.
  std::deque<Found> queue_;
};

}  // namespace tryst::trace::otf2
