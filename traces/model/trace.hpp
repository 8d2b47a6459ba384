#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "traces/format/rank_reader.hpp"
#include "traces/sites/site_resolver.hpp"
#include "workload/program.hpp"

namespace tryst::trace {

/// What is known of a rank after one pass over its events.
struct RankSurvey {
  static constexpr std::uint32_t no_pace = UINT32_MAX;

  RankFile file;
  Header header;
  std::int64_t events = 0;
  /// If the rank never reached MPI_Finalize: its last good event, and what follows that.
  std::string cut;
  /// Outside MPI: what its clock counted, and the wall time if the trace tells.
  double compute_s = 0;
  double outside_s = 0;
  /// The least of its events.
  std::uint32_t best_pace = no_pace;

  /// What became of receives that were cancelled, or that had a wildcard and completed far ahead.
  std::map<RequestNumber, Result> distant_results;
  /// No call makes a declared communicator, so a replay starts with splits of the world that do.
  std::vector<Creation> opening_splits;
  /// In Trace::communicators.
  std::map<CommNumber, CommId> comms{{0, CommId::world}};
  /// The same, for each opening split and each creation in turn.
  std::vector<CommId> joined;
};

/// The events of all ranks, checked, so that those who read them may take them as valid.
struct Trace {
  std::string name;
  std::vector<RankSurvey> ranks;
  Communicators communicators{1};
  /// Null if no event has a site.
  std::shared_ptr<const SiteTable> sites;
  /// Of a send or an RMA access.
  Bytes largest_message;
  Tag largest_tag = 0;
  /// By CollectiveKind: whether any rank calls it.
  std::bitset<collective_names.size()> collectives;
  bool has_mpi_sends = false;
  bool has_gpu_buffers = false;
  bool has_device_work = false;
  /// The calls that cannot be replayed, by function.
  std::map<std::string, std::int64_t, std::less<>> unmodelled;
  /// What else its reader could not honour, in full sentences.
  std::vector<std::string> remarks;

  Rank size() const { return static_cast<Rank>(ranks.size()); }
  const Communicator& comm(Rank rank, CommNumber number) const {
    return communicators[ranks[rank].comms.at(number)];
  }

  bool is_complete() const;
  /// Whether it was recorded, and so tells which message each receive got.
  bool is_recorded() const { return ranks.front().header.clock != "none"; }
  /// A line for each rank that is cut short, up to `most` of them.
  std::string describe_cuts(std::size_t most = 64) const;
  /// The remarks, what the clock missed, and the unmodelled calls.
  std::vector<std::string> warnings() const;
};

/// Reads every event once. There is a file for each rank, in order. Throws InputError.
Trace survey(std::string name, std::vector<RankFile> files);
Trace survey(std::string name, std::vector<RankFile> files, SiteResolver& resolver);

}  // namespace tryst::trace
