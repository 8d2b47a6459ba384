#pragma once

#include <string>

#include "report/formats/json.hpp"
#include "study/scenario.hpp"

// Where in the program a run spent its time.
namespace tryst {

/// "MPI_Wait in exchange (halo.c:12)", or as much of that as is known.
std::string label_of(const CallSite& site);
/// `call`, `function`, `file`, `line` and `wrapper`; null where they are not known.
Json site_json(const CallSite& site);

/// The table of sites, after a blank line: all of them, or else a compiled program's first few.
std::string sites_text(const Scenario& scenario, const JobResult& job, bool all);
Json sites_json(const Workload& workload, const Explanation& explanation);

}  // namespace tryst
