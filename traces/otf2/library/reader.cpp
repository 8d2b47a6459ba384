#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "traces/model/trace_builder.hpp"
#include "traces/otf2/library/archive.hpp"
#include "traces/otf2/otf2.hpp"

namespace tryst::trace {
namespace otf2 {
namespace {

/// A rank's view of a communicator that it uses.
struct Seat {
  CommNumber number = 0;
  std::vector<Rank> members;
  Rank rank = 0;
  std::size_t collectives = 0;
};

/// A collective's arguments need the records of all its ranks, so the archive is read twice.
class Importer {
 public:
  Importer(const std::filesystem::path& anchor, const Limits& limits) : anchor_(anchor) {
    Archive archive(anchor);
    check_rank_count(std::ssize(archive.definitions().threads), limits);
    ranks_ = static_cast<Rank>(archive.definitions().threads.size());
    read(archive, [&](Rank /*rank*/, const Found& found, Seat* seat, bool /*is_new*/) {
      if (found.event.function == "MPI_Probe" || found.event.function == "MPI_Mprobe") ++probes_;
      if (found.event.kind != Event::Kind::collective) return;
      solver_of(found, *seat).add(found.event, found.volume, seat->rank, size_of(*seat));
      has_estimates_ |= found.event.collective == CollectiveKind::alltoallv;
    });
  }

  bool has_estimates() const { return has_estimates_; }
  std::int64_t probes() const { return probes_; }

  TraceBuilder convert() {
    Archive archive(anchor_);
    TraceBuilder builder(
        anchor_,
        {.ranks = ranks_, .clock = archive.definitions().is_own ? Header::settled_clock : "wall"},
        described_by(sites_));
    read(archive, [&](Rank rank, Found& found, Seat* seat, bool is_new) {
      if (is_new && seat->number != 0) builder.add(rank, declaration_of(*seat));
      if (seat) found.event.comm = seat->number;
      if (found.event.kind == Event::Kind::collective) {
        solver_of(found, *seat).solve(found.event, seat->rank, size_of(*seat));
      }
      builder.add(rank, std::move(found.event));
    });
    return builder;
  }

 private:
  static Rank size_of(const Seat& seat) { return static_cast<Rank>(seat.members.size()); }

  static Event declaration_of(const Seat& seat) {
    return {.kind = Event::Kind::declare,
            .function = "MPI_Comm_group",
            .continues = true,
            .creation = {seat.number, size_of(seat), seat.rank, seat.number},
            .members = seat.members};
  }

  static Seat seat_in(const Definitions& definitions, OTF2_CommRef comm, Rank rank) {
    Seat seat{comm == definitions.world ? 0 : static_cast<CommNumber>(comm + 1),
              definitions.comms.at(comm).members};
    if (seat.members.empty()) seat.members = {rank};
    seat.rank = static_cast<Rank>(std::ranges::find(seat.members, rank) - seat.members.begin());
    if (seat.rank < size_of(seat)) return seat;
    throw InputError(fmt::format("rank {} uses communicator {}, and is not in it", rank, comm));
  }

  void read(Archive& archive, auto&& take) const {
    for (Rank rank = 0; rank < ranks_; ++rank) {
      std::map<OTF2_CommRef, Seat> seats;
      archive.read_rank(rank, *sites_, [&](Found& found) {
        if (!found.comm) return take(rank, found, nullptr, false);
        const auto [seat, is_new] = seats.try_emplace(*found.comm);
        if (is_new) seat->second = seat_in(archive.definitions(), *found.comm, rank);
        take(rank, found, &seat->second, is_new);
      });
    }
  }

  /// All ranks' MPI_COMM_SELF have one number, so the first member is part of the key.
  VolumeSolver& solver_of(const Found& found, Seat& seat) {
    return solvers_[{*found.comm, seat.members.front(), seat.collectives++}];
  }

  std::filesystem::path anchor_;
  Rank ranks_ = 0;
  std::shared_ptr<SiteTable> sites_ = std::make_shared<SiteTable>();
  std::map<std::tuple<OTF2_CommRef, Rank, std::size_t>, VolumeSolver> solvers_;
  bool has_estimates_ = false;
  std::int64_t probes_ = 0;
};

}  // namespace
}  // namespace otf2

Trace read_otf2(const std::filesystem::path& anchor, const Limits& limits) {
  auto importer = located({anchor}, [&] { return otf2::Importer(anchor, limits); });
  Trace trace = located({anchor}, [&] { return importer.convert(); }).finish();
  if (importer.has_estimates()) {
    trace.remarks.push_back(
        trace.name +
        ": OTF2 has only each rank's totals in an alltoallv, so the sizes between pairs are "
        "estimated from those.");
  }
  if (importer.probes() > 0) {
    trace.remarks.push_back(fmt::format(
        "{}: OTF2 does not tell which message a probe found, so a replay lacks the wait in {}.",
        trace.name, counted(importer.probes(), "probe")));
  }
  return trace;
}

}  // namespace tryst::trace
