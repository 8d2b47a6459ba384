#pragma once

#include <string>

#include "report/formats/json.hpp"
#include "study/scenario.hpp"

namespace tryst {

/// What a report holds beyond its short form.
struct RunDetails {
  bool per_rank = false;
  /// Each collective's algorithm. A fall-back is shown in any case.
  bool algorithms = false;
  /// Every call site.
  bool sites = false;
};

/// The warnings are left to the caller, since they belong on stderr.
std::string run_text(const Scenario& scenario, const RunResult& result, const RunDetails& details);

std::string run_json(const Scenario& scenario, const RunResult& result, const RunDetails& details);
/// The same fields, for a document that holds several runs.
Json run_fields(const Scenario& scenario, const RunResult& result, const RunDetails& details);

}  // namespace tryst
