#pragma once

#include "study/nccl_setting.hpp"
#include "study/trust/trust.hpp"
#include "study/tune/tune.hpp"

namespace tryst {

struct NcclTrial {
  /// The simplest that makes the library run so.
  NcclSetting setting;
  /// What ran, such as "ring_ll128", and on how many channels.
  std::string method;
  int channels = 0;
  Time time;
};

struct NcclCase {
  CollectiveKind kind = CollectiveKind::allreduce;
  Rank ranks = 0;
  Bytes size;
  NcclTrial standard;
  /// Each way to run it once, fastest first. The default is among them.
  std::vector<NcclTrial> trials;

  double speedup_of(const NcclTrial& trial) const {
    return trial.time > Time() ? standard.time.seconds() / trial.time.seconds() : 1;
  }
};

struct NcclTuning {
  std::string machine;
  std::vector<NcclCase> cases;
  /// The cases that the budget left.
  std::int64_t untried = 0;
  /// The one setting that is best in the geometric mean of the cases.
  NcclSetting best;
  Environment variables;
  double mean_speedup = 1;
  double least_speedup = 1;
  Trust trust;
  std::set<std::string> warnings;
};

/// Tries NCCL's algorithms and protocols, and the request's radices as numbers of channels. Throws
/// InputError.
NcclTuning tune_nccl(const TuneRequest& request);

}  // namespace tryst
