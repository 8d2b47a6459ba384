#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "mapping/placement.hpp"
#include "runner/plan.hpp"
#include "sim/error.hpp"
#include "validate/cases/timing.hpp"
#include "validate/rigs/samples.hpp"

namespace tryst {

/// A case that was timed elsewhere.
struct MeasuredCase {
  /// Its name leaves out what is only there to simulate a steady state.
  Case item;
  Rank ranks = 2;
  std::int32_t ranks_per_node = 1;
  /// Only if the file tells where each rank ran.
  Placement placement;
  /// Each is for one of the case's `messages`, as benchmarks report it.
  std::vector<Time> times;
  std::int64_t messages = 1;
  /// The times are the mean of the ranks' times, and not the slowest rank's.
  bool is_mean_of_ranks = false;
  Location where;
  /// A mapping file, which `place_cases` turns into `placement`.
  std::string mapping;
  /// Of the files that its samples are from.
  std::set<std::string> checksums;
  /// Those of the benchmark that set it apart from other cases of the same pattern.
  std::string options;
  /// It has several nodes, but no message leaves one.
  bool has_only_local_pairs = false;
  /// As `node.bind`. Empty leaves it to the machine.
  std::string bind;
  /// Above zero if the case ran on some ranks of a launch with so many on a node.
  std::int32_t launched_per_node = 0;

  DataPath path() const;
  bool is_within_node() const { return ranks <= ranks_per_node || has_only_local_pairs; }
  /// With its ranks, as in "allreduce size=8 -n 64 --ppn 32".
  std::string name() const;
  Timing timing() const;
};

/// Its own, or else that of ranks which fill one node after another.
Placement placement_of(const MeasuredCase& measured);

/// What CUDA's peer-to-peer test has found in one node.
struct PeerTest {
  /// By the two GPUs, and empty if it has no such table. From a GPU to itself, it is the memory's.
  std::vector<std::vector<double>> direct_gigabytes_per_second;
  std::vector<std::vector<double>> staged_gigabytes_per_second;
  /// That the CPU takes to start a copy.
  std::vector<std::vector<double>> launch_microseconds;
};

struct Measurements {
  /// In order of first appearance. Rows for the same case are its samples.
  std::vector<MeasuredCase> cases;
  /// Such as "osu_bw.out and 2 more files".
  std::string source;
  /// Each a full sentence.
  std::vector<std::string> warnings;
  /// The batch jobs among the files that also ran a live calibration's probes.
  std::vector<ProbedJob> jobs;
  std::vector<PeerTest> peer_tests;
  /// Keys of the base that those have found by behaviour. A fit must leave them as they are.
  std::set<std::string, std::less<>> settled_keys;

  void add(MeasuredCase measured);
  /// For a machine that has none. Throws InputError if nothing is left.
  void leave_out_gpus();
  /// Says it only once.
  void warn(std::string sentence);
};

/// What the user says about the tables that do not tell where they ran.
struct JobShape {
  std::optional<std::int64_t> ranks;
  std::optional<std::int32_t> ranks_per_node;
};

/// Reads the output of OSU, IMB, nccl-tests, CUDA's peer-to-peer test and batch jobs, and CSV
/// tables. Throws InputError.
Measurements read_measurements(const std::vector<std::string>& files, const JobShape& shape = {});

}  // namespace tryst
