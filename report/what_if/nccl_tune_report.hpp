#pragma once

#include <string>

#include "report/what_if/tune_report.hpp"
#include "study/tune/nccl_tune.hpp"

namespace tryst {

std::string nccl_tune_text(const NcclTuning& tuning, const TuneDetails& details);
std::string nccl_tune_json(const NcclTuning& tuning, const TuneDetails& details);

}  // namespace tryst
