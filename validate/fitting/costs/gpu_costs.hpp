#pragma once

#include "validate/fitting/costs/job_costs.hpp"

// What a fit to rows with their buffers on GPUs determines. All of `rows` take one path, and the
// values of the host that earlier rows have settled are marked as set.
namespace tryst {

/// Whether the machine leaves the key open, or only assumes its value.
bool is_guess(const Machine& machine, std::string_view key);

std::vector<JobCost> gpu_costs(const Machine& machine, std::span<const Row> rows);
std::vector<JobChoice> gpu_choices(const Machine& machine, std::span<const Row> rows);

}  // namespace tryst
