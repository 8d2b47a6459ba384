#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/units.hpp"
#include "workload/rank.hpp"
#include "workload/site.hpp"

namespace tryst {

/// What a rank's time went on. The first four keep its CPU busy; the others are waiting.
enum class Reason : std::uint8_t {
  compute,
  overhead,
  copying,
  matching,
  late_sender,
  late_receiver,
  missing_progress,
  transfer,
  contention,
  noise,
};

inline constexpr auto reason_names = std::to_array<std::string_view>({
    "compute",
    "overhead",
    "copying",
    "matching",
    "late_sender",
    "late_receiver",
    "missing_progress",
    "transfer",
    "contention",
    "noise",
});

inline constexpr std::array all_reasons{
    Reason::compute,     Reason::overhead,      Reason::copying,          Reason::matching,
    Reason::late_sender, Reason::late_receiver, Reason::missing_progress, Reason::transfer,
    Reason::contention,  Reason::noise};

constexpr std::string_view name_of(Reason reason) {
  return reason_names[static_cast<std::size_t>(reason)];
}

constexpr bool is_waiting(Reason reason) { return reason >= Reason::late_sender; }

struct TimeByReason {
  std::array<Time, reason_names.size()> times{};

  Time& operator[](Reason reason) { return times[static_cast<std::size_t>(reason)]; }
  Time operator[](Reason reason) const { return times[static_cast<std::size_t>(reason)]; }
};

struct RankResult {
  Time finish;
  /// Sums to `finish`.
  TimeByReason reasons;
};

/// The payloads that one protocol carried.
struct ProtocolUse {
  std::string_view name;
  std::int64_t messages = 0;
  Bytes bytes;
};

/// Receives from one line that the NIC did not match, for one cause.
struct OffloadMiss {
  std::string_view cause;
  std::uint32_t line = 0;
  std::int64_t receives = 0;
};

struct OffloadResult {
  /// Of messages between nodes.
  std::int64_t receives = 0;
  std::int64_t offloaded = 0;
  /// Most frequent first.
  std::vector<OffloadMiss> misses;
};

/// A finite resource that ran out, and what came of it.
struct Shortage {
  /// The machine's key, such as "mpi.eager_buffer".
  std::string_view key;
  /// What has such a resource: "rank" or "node".
  std::string_view holder;
  /// `count` of this, such as "send", met with `effect`, such as "took the long protocol".
  std::string_view noun;
  std::string_view effect;
  std::int64_t count = 0;
  /// How many holders ran out, and the one that did so most often.
  std::int64_t places = 0;
  std::int32_t worst_place = 0;
};

/// The chain of work and messages that ends with the last rank's finish.
struct CriticalPath {
  struct Part {
    std::uint32_t line = 0;
    Reason reason = Reason::compute;
    Time time;
  };

  /// Longest first. They sum to the job's time; in a region, to the path's time within it.
  std::vector<Part> parts;
  /// How often the path moves to another rank, and the last few ranks on it, in order.
  std::int64_t crossings = 0;
  std::vector<Rank> last_ranks;

  Time length() const {
    Time sum;
    for (const Part& part : parts) sum += part.time;
    return sum;
  }
};

/// What all ranks did in the calls of one site.
struct SiteUse {
  CallSite site;
  std::int64_t calls = 0;
  /// Those sent or accessed, or given to a collective.
  Bytes bytes;
  /// By Reason. The sum over many ranks could pass the largest Time.
  std::array<double, reason_names.size()> seconds{};
  /// Its part of the critical path, with that of its messages.
  Time critical;
  /// The peers' sites, and the seconds of waiting that ended with each; the longest first.
  std::vector<std::pair<CallSite, double>> awaited;

  double seconds_of(Reason reason) const { return seconds[static_cast<std::size_t>(reason)]; }
  double time_s() const { return std::accumulate(seconds.begin(), seconds.end(), 0.0); }
  double waiting_s() const {
    double sum = 0;
    for (const Reason reason : all_reasons) sum += is_waiting(reason) ? seconds_of(reason) : 0;
    return sum;
  }
};

struct Explanation {
  CriticalPath critical_path;
  /// Of the time in which ranks had a payload on the network, the fraction that they computed.
  double overlap = 0;
  /// Those that waited most first.
  std::vector<SiteUse> sites;
};

struct Death {
  Rank rank = 0;
  std::int32_t node = 0;
  /// It is also the rank's finish.
  Time time;
};

/// Where in a run the region lies that it measures.
struct RegionResult {
  /// The last finish of the whole run.
  Time run_time;
  /// The first entry and the last exit of any rank.
  Time start;
  Time end;
  /// How many ranks enter it, and how often one does at most.
  Rank ranks = 0;
  std::int64_t visits = 0;
};

/// If the workload names a region, these are the figures of that: a rank's `finish` is its time in
/// the region, and a message counts if it was sent from there.
struct JobResult {
  /// The last rank's finish.
  Time time;
  std::vector<RankResult> ranks;

  /// Payloads, including those of collectives and RMA, but no control message and no resend.
  std::int64_t messages = 0;
  Bytes bytes;
  Bytes hop_bytes;
  /// Those that were used.
  std::vector<ProtocolUse> protocols;
  std::int64_t control_messages = 0;
  std::int64_t unexpected_messages = 0;
  /// Payloads that crossed the network twice.
  std::int64_t resent_messages = 0;

  std::vector<Shortage> shortages;

  /// In order of time.
  std::vector<Death> deaths;

  std::optional<RegionResult> region;
  /// Of all the regions that a rank opened.
  std::vector<std::string> region_names;

  /// Present if the NIC can match.
  std::optional<OffloadResult> offload;
  /// Present if asked for.
  std::optional<Explanation> explanation;
  /// Each a full sentence with its file and line, such as a message that was never received.
  std::vector<std::string> warnings;
};

}  // namespace tryst
