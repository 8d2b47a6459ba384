#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "study/sweep/file_digests.hpp"
#include "study/sweep/grid.hpp"
#include "study/sweep/workload_cache.hpp"

namespace tryst {

/// A hash of what is known to decide a run's result before it starts: its request, the files of its
/// workload, and the program itself.
using Fingerprint = std::uint64_t;

/// Of all in a request but its workload.
std::uint64_t digest_of_options(const ScenarioRequest& request);

/// Finds what the runs of a sweep depend on, by listening to what is read for them.
class SweepInputs {
 public:
  /// Loads each workload once. Throws InputError if an output would replace a file of the sweep's.
  /// `manner` is a digest of how the runs are made and drawn.
  SweepInputs(const SweepGrid& grid, WorkloadCache& workloads, std::uint64_t manner = 0);

  /// By point.
  const std::vector<Fingerprint>& fingerprints() const { return fingerprints_; }

  /// Calls `run`, and gives the files that it read beyond those in its fingerprint.
  FileDigests files_read_by(const std::string& workload, const std::function<void()>& run);

  /// Whether a run that read these would read the same now.
  bool are_current(const FileDigests& files);

 private:
  struct WorkloadFiles {
    FileDigests files;
    std::uint64_t digest = 0;
  };

  Fingerprint fingerprint_of(const ScenarioRequest& request, WorkloadCache& workloads);
  std::uint64_t digest_of_workload(const ScenarioRequest& request, WorkloadCache& workloads);

  FileDigester digester_;
  std::uint64_t program_;
  std::map<std::string, WorkloadFiles> workloads_;
  std::vector<Fingerprint> fingerprints_;
};

}  // namespace tryst
