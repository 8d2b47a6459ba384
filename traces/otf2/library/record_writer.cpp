#include "traces/otf2/library/record_writer.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "traces/model/matched_events.hpp"
#include "traces/otf2/library/errors.hpp"
#include "traces/otf2/library/rank_records.hpp"
#include "traces/otf2/library/volumes.hpp"

namespace tryst::trace::otf2 {
namespace {

OTF2_RegionRole role_of(const Event& event) {
  using enum Event::Kind;
  if (event.kind == send || event.kind == receive) return OTF2_REGION_ROLE_POINT2POINT;
  if (event.kind == collective || event.kind == create) return OTF2_REGION_ROLE_COLL_OTHER;
  if (event.kind == access || event.kind == synchronise) return OTF2_REGION_ROLE_RMA;
  if (event.kind != unmodelled) return OTF2_REGION_ROLE_FUNCTION;
  return event.function.starts_with("MPI_File") ? OTF2_REGION_ROLE_FILE_IO
                                                : OTF2_REGION_ROLE_COLL_OTHER;
}

/// Only its region tells a send's mode, which the name of MPI_Start does not.
std::string_view region_name(const Event& event) {
  if (event.kind != Event::Kind::send || event.mode == mode_of(event.function))
    return event.function;
  if (event.mode == SendMode::synchronous) return "MPI_Issend";
  return event.mode == SendMode::buffered ? "MPI_Ibsend" : event.function;
}

class RecordWriter {
 public:
  RecordWriter(const Trace& trace, Rank rank, OTF2_EvtWriter* writer, Used& used)
      : trace_(trace), rank_(rank), writer_(writer), used_(used) {}

  void write_all() {
    RankReader reader(trace_.ranks[rank_].file);
    for (Event event; reader.next(event);) {
      // Compute is the time between two calls, so the first needs one before it.
      if (reader.position() == 1 && !event.function.starts_with("MPI_Init")) {
        begin({.function = "MPI_Init"});
      }
      if (event.kind == Event::Kind::declare) continue;
      if (event.kind == Event::Kind::region) {
        pass_region(event);
        continue;
      }
      if (event.kind == Event::Kind::end) close_regions(event);
      begin(event);
      write_start(event);
      now_ += event.duration;
      write_end(event);
    }
    leave();
    for (const auto& [request, event] : posted_) give_up(event);
    used_.last_time = std::max(used_.last_time, now());
  }

 private:
  OTF2_TimeStamp now() const { return first_time + now_ / 1_ns; }

  OTF2_CommRef comm_of(const Event& event) const {
    return static_cast<OTF2_CommRef>(trace_.comm(rank_, event.comm).id());
  }

  void put(auto record, auto... fields) { check(record(writer_, nullptr, now(), fields...)); }

  void leave() {
    if (region_) put(OTF2_EvtWriter_Leave, *std::exchange(region_, {}));
  }

  OTF2_RegionRef number_of(std::string_view name, OTF2_RegionRole role) {
    auto region = used_.regions.find(name);
    if (region == used_.regions.end()) {
      const auto number = static_cast<OTF2_RegionRef>(used_.regions.size());
      region = used_.regions.emplace(name, Used::Region{number, role}).first;
    }
    return region->second.number;
  }

  /// OTF2's regions must nest, so one that closes takes those within it along.
  void pass_region(const Event& event) {
    leave();
    now_ += event.compute;
    const OTF2_RegionRef number = number_of(event.region, OTF2_REGION_ROLE_CODE);
    const auto depth = std::ranges::find(open_, number) - open_.begin();
    if (!event.opens) return close_to(depth);
    if (depth == std::ssize(open_)) put(OTF2_EvtWriter_Enter, open_.emplace_back(number));
  }

  void close_regions(Event& end) {
    leave();
    now_ += std::exchange(end.compute, {});
    close_to(0);
  }

  void close_to(std::ptrdiff_t depth) {
    for (; std::ssize(open_) > depth; open_.pop_back()) put(OTF2_EvtWriter_Leave, open_.back());
  }

  void begin(const Event& event) {
    const OTF2_RegionRef number = number_of(region_name(event), role_of(event));
    if (event.continues && region_ == number) return;
    leave();
    now_ += event.compute + event.polls.work;
    region_ = number;
    put(OTF2_EvtWriter_Enter, *region_);
    now_ += event.polls.spin;
  }

  void write_start(const Event& event) {
    using enum Event::Kind;
    if (event.peer == no_peer) return;
    if (event.posts_request()) posted_[event.request] = event;
    if (event.kind == send && event.posts_request()) {
      put(OTF2_EvtWriter_MpiIsend, event.peer, comm_of(event), event.tag, event.bytes.count(),
          event.request);
    } else if (event.kind == send) {
      put(OTF2_EvtWriter_MpiSend, event.peer, comm_of(event), event.tag, event.bytes.count());
    } else if (event.posts_request()) {
      put(event.kind == receive ? OTF2_EvtWriter_MpiIrecvRequest
                                : OTF2_EvtWriter_NonBlockingCollectiveRequest,
          event.request);
    } else if (event.kind == collective || event.kind == create) {
      put(OTF2_EvtWriter_MpiCollectiveBegin);
    }
  }

  void write_end(const Event& event) {
    using enum Event::Kind;
    for (const Completion& completion : event.completions) write_completion(completion);
    if (event.peer == no_peer || event.posts_request()) return;
    if (event.kind == receive) put_received(OTF2_EvtWriter_MpiRecv, event);
    if (event.kind == collective || event.kind == create) {
      put_collective(OTF2_EvtWriter_MpiCollectiveEnd, event);
    }
  }

  void write_completion(const Completion& completion) {
    const auto entry = posted_.extract(completion.request);
    if (!entry) return;
    Event& event = entry.mapped();
    event.result = completion.result;
    const Result::Outcome outcome = event.result.outcome;
    if (outcome == Result::Outcome::cancelled) {
      put(OTF2_EvtWriter_MpiRequestCancelled, event.request);
    } else if (event.kind == Event::Kind::collective || event.kind == Event::Kind::create) {
      put_collective(OTF2_EvtWriter_NonBlockingCollectiveComplete, event, event.request);
    } else if (outcome == Result::Outcome::abandoned) {
      give_up(event);
    } else if (event.kind == Event::Kind::send) {
      put(OTF2_EvtWriter_MpiIsendComplete, event.request);
    } else {
      put_received(OTF2_EvtWriter_MpiIrecv, event, event.request);
    }
  }

  void give_up(const Event& posted) {
    if (posted.kind == Event::Kind::receive) ++used_.uncompleted_receives;
  }

  void put_received(auto record, const Event& event, auto... request) {
    const Sender sender = sender_of(event);
    if (sender.source == any_source || sender.tag == any_tag) {
      throw InputError(fmt::format(
          "OTF2 needs the message that each receive got, and that of a wildcard receive on rank {} "
          "is not known",
          rank_));
    }
    const bool is_matched = event.result.outcome == Result::Outcome::matched;
    put(record, sender.source, comm_of(event), sender.tag,
        std::max(is_matched ? event.result.bytes : event.bytes, 0_B).count(), request...);
  }

  void put_collective(auto record, const Event& event, auto... request) {
    if (event.kind == Event::Kind::create) {
      return put(record, OTF2_CollectiveOp{OTF2_COLLECTIVE_OP_CREATE_HANDLE}, comm_of(event),
                 OTF2_UNDEFINED_UINT32, 0, 0, request...);
    }
    const Communicator& comm = trace_.comm(rank_, event.comm);
    const Rank own = comm.from_world(rank_);
    const Volume volume = volume_of(call_of(event, comm, own), own, comm.size());
    put(record, operation_of(event.collective), comm_of(event),
        has_root(event.collective) ? event.peer : OTF2_UNDEFINED_UINT32, volume.sent.count(),
        volume.received.count(), request...);
  }

  const Trace& trace_;
  Rank rank_;
  OTF2_EvtWriter* writer_;
  Used& used_;
  Time now_;
  std::optional<OTF2_RegionRef> region_;
  /// The program's own regions.
  std::vector<OTF2_RegionRef> open_;
  std::map<RequestNumber, Event> posted_;
};

}  // namespace

void write_records(const Trace& trace, Rank rank, OTF2_EvtWriter* writer, Used& used) {
  RecordWriter(trace, rank, writer, used).write_all();
}

}  // namespace tryst::trace::otf2
