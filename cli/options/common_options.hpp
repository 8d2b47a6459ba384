#pragma once

#include <set>

#include "cli/options/syntax.hpp"
#include "collectives/selection/variant.hpp"
#include "sim/budget.hpp"
#include "study/scenario.hpp"

namespace tryst::cli {

void add_set_option(Syntax& syntax, MachineRequest& request);

/// -m, --set and --env.
void add_machine_options(Syntax& syntax, MachineRequest& request);

/// The same, for a command about a machine, which may also be given without -m.
void add_machine_argument(Syntax& syntax, MachineRequest& request);

/// WORKLOAD, which is returned so that a command can require it.
Option& add_workload_argument(Syntax& syntax, ScenarioRequest& request);

void add_parameter_option(Syntax& syntax, PatternParameters& parameters);
void add_seed_option(Syntax& syntax, std::uint64_t& seed);
void add_bind_option(Syntax& syntax, MachineRequest& request);

/// -n, --ppn, -p, --map, --bind and --allocation.
void add_job_options(Syntax& syntax, ScenarioRequest& request);

/// The machine's and the job's options, --seed and --limit.
void add_scenario_options(Syntax& syntax, ScenarioRequest& request);

/// Those that follow -n.
void add_launch_options(Syntax& syntax, ScenarioRequest& request);

void add_region_option(Syntax& syntax, ScenarioRequest& request);

/// --html.
void add_page_option(Syntax& syntax, std::string& file, std::string help);

void add_assume_option(Syntax& syntax, std::set<coll::Assumption>& assumed);

/// The time runs from when the option is read.
void add_budget_option(Syntax& syntax, Budget& budget);
void add_json_flag(Syntax& syntax, bool& json);

}  // namespace tryst::cli
