#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "collectives/selection/variant.hpp"
#include "sim/budget.hpp"
#include "study/scenario.hpp"

namespace tryst {

enum class Topic : std::uint8_t {
  offload,
  progress_thread,
  eager_limit,
  long_protocol,
  algorithm,
  mapping,
  gpu,
  nccl,
  // These need more than a job script.
  polling,
  bandwidth,
  latency,
};

inline constexpr auto topic_names = std::to_array<std::string_view>(
    {"offload", "progress_thread", "eager_limit", "long_protocol", "algorithm", "mapping", "gpu",
     "nccl", "polling", "bandwidth", "latency"});

constexpr std::string_view name_of(Topic topic) {
  return topic_names[static_cast<std::size_t>(topic)];
}

/// One change that a user could make.
struct Remedy {
  Topic topic = Topic::offload;
  /// Remedies with the same topic and subject, such as "allreduce", exclude each other.
  std::string subject;
  /// "Start a progress thread"
  std::string title;
  /// Sentences on how it works, and on what may go wrong.
  std::string mechanism;
  std::string risk;
  /// Lines of shell.
  std::vector<std::string> job_script;
  /// The options that make `tryst run` simulate it, if there are any.
  std::string run_options;
  std::function<void(Scenario&)> apply;
};

/// The remedy with lines that export the variables. It is simulated as `--env` would, so that the
/// lines are the very thing that was tried.
Remedy exporting(Remedy remedy, const Environment& variables);

/// The workload as the user runs it now.
struct Baseline {
  Scenario scenario;
  MpiStack stack = MpiStack::unspecified;
  RunResult result;
  /// The number of payloads by their size, rounded up to a power of two.
  std::map<Bytes, std::int64_t> sizes_between_nodes;
  std::map<Bytes, std::int64_t> sizes_within_nodes;
  /// Those in which some call names its algorithm, and so does not leave it to the library.
  std::set<CollectiveKind> named_collectives;
  /// Those that its calls take.
  std::set<DataPath> paths;
  /// What the user has said of the program.
  std::set<coll::Assumption> assumed;
  Budget budget;
};

struct Remedies {
  /// Why a topic is not tried.
  struct Lack {
    Topic topic = Topic::offload;
    std::string cause;
  };

  std::vector<Remedy> offered;
  std::vector<Lack> lacking;
  /// If set, it adds those that take long to find. The others are tried first.
  std::function<void(Remedies&)> search;
  /// Those that the budget left unfound.
  std::vector<Remedy> untried;
};

// Each adds what the baseline's library and NIC have, or says why there is nothing.
void offer_offload(const Baseline& baseline, Remedies& remedies);
void offer_progress_thread(const Baseline& baseline, Remedies& remedies);
void offer_eager_limits(const Baseline& baseline, Remedies& remedies);
void offer_long_protocol(const Baseline& baseline, Remedies& remedies);
void offer_algorithms(const Baseline& baseline, Remedies& remedies);
void offer_mappings(const Baseline& baseline, Remedies& remedies);
/// A part of the last: which NIC each rank takes.
void offer_nic_policies(const Baseline& baseline, Remedies& remedies);
/// These two add nothing for a workload with no buffer on a GPU.
void offer_gpu_transfers(const Baseline& baseline, Remedies& remedies);
void offer_nccl_methods(const Baseline& baseline, Remedies& remedies);
/// Twice the bandwidth, half the latency, and a program that polls.
void offer_outlook(const Baseline& baseline, Remedies& remedies);

}  // namespace tryst
