#pragma once

#include <array>

#include "cli/options/syntax.hpp"

namespace tryst::cli {

void add_run(Syntax& tryst);
void add_sweep(Syntax& tryst);
void add_advise(Syntax& tryst);
void add_tolerance(Syntax& tryst);
void add_diagnose(Syntax& tryst);
void add_map(Syntax& tryst);
void add_jobs(Syntax& tryst);
void add_traffic(Syntax& tryst);
void add_record(Syntax& tryst);
void add_trace(Syntax& tryst);
void add_skeleton(Syntax& tryst);
void add_calibrate(Syntax& tryst);
void add_validate(Syntax& tryst);
void add_noise(Syntax& tryst);
void add_batch(Syntax& tryst);
void add_tune(Syntax& tryst);
void add_links(Syntax& tryst);
void add_machine(Syntax& tryst);
void add_patterns(Syntax& tryst);
void add_lessons(Syntax& tryst);
void add_completion(Syntax& tryst);
void add_manual(Syntax& tryst);

/// The import and export of `tryst machine`.
void add_machine_exchange(Syntax& machine);

/// In the order of the help.
inline constexpr std::array commands{
    add_run,      add_sweep,   add_advise,     add_tolerance, add_diagnose, add_map,
    add_jobs,     add_traffic, add_record,     add_trace,     add_skeleton, add_calibrate,
    add_validate, add_noise,   add_batch,      add_tune,      add_links,    add_machine,
    add_patterns, add_lessons, add_completion, add_manual,
};

}  // namespace tryst::cli
