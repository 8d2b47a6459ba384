#pragma once

#include <span>
#include <string>
#include <vector>

#include "validate/fitting/job/job_fit.hpp"

namespace tryst {

/// The keys of [gpu] that CUDA's peer-to-peer tests tell, but for those that the user has set.
std::vector<Assignment> values_in(std::span<const PeerTest> tests, const Machine& machine);

/// `gpu.links`, if the machine leaves it open: as the cases within one node show it, or else as is
/// usual for such links. Costs could make up for the wrong one, so it is no choice of the fit.
std::vector<Assignment> wiring_in(std::span<const MeasuredCase> cases, const Machine& machine);

/// Warns if NCCL may have summed in the GPUs' switch, which is not modelled.
void warn_of_nvls(std::span<const MeasuredCase> cases, const Machine& machine,
                  std::vector<std::string>& warnings);

/// nccl-tests times a collective with a root by the rate at which the root can queue them. A table
/// of such rows looks like one of whole calls, except that small sizes take no longer on more
/// ranks.
void leave_out_root_rates(std::vector<MeasuredCase>& cases, std::vector<std::string>& warnings);

/// Fits rows that all take one path from GPUs. It leaves the keys in `settled` as they are.
JobFit fit_gpu_jobs(Machine base, std::span<Row> rows, std::span<const std::string_view> settled);

}  // namespace tryst
