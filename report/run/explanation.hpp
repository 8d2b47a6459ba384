#pragma once

#include <string>

#include "report/formats/json.hpp"
#include "study/scenario.hpp"

// The parts of a run's report that say why it took its time. Each text is empty or begins with a
// blank line.
namespace tryst {

std::string environment_text(const Machine& machine);
std::string offload_text(const Scenario& scenario, const JobResult& job);
std::string critical_path_text(const Scenario& scenario, const JobResult& job);

/// "late sender"
std::string label_of(Reason reason);

Json reasons_json(const TimeByReason& reasons);
/// Adds `environment`, `deaths`, `offload`, `overlap`, `critical_path` and `sites`, where the run
/// has them.
void add_explanation(Json& fields, const Scenario& scenario, const JobResult& job);

}  // namespace tryst
