#include "cli/options/common_options.hpp"

#include "machine/binding.hpp"
#include "report/html/page.hpp"
#include "sim/text.hpp"
#include "study/program_runs.hpp"

namespace tryst::cli {

void add_set_option(Syntax& syntax, MachineRequest& request) {
  syntax.pairs(
      "--set", "KEY=VALUE", "Change a key of the machine, as in mpi.eager_limit=4KiB",
      [&request](const auto& key, const auto& text) { request.settings.emplace_back(key, text); });
}

void add_machine_options(Syntax& syntax, MachineRequest& request) {
  syntax.option("-m,--machine", "PRESET|FILE", request.name,
                "The machine (default: " + request.name + ")");
  add_set_option(syntax, request);
  syntax.pairs(
      "--env", "NAME=VALUE",
      "Change the machine as an MPI library's variable would, as in MPICH_ASYNC_PROGRESS=1",
      [&request](const auto& name, const auto& text) { request.environment[name] = text; });
}

void add_machine_argument(Syntax& syntax, MachineRequest& request) {
  syntax.option("MACHINE", "", request.name, "A preset or a machine file, as with -m");
  add_machine_options(syntax, request);
}

Option& add_workload_argument(Syntax& syntax, ScenarioRequest& request) {
  struct Given {
    ProgramRuns::Options options;
    bool has_options = false;
  };
  const auto given = std::make_shared<Given>();
  if (request.program) given->options.command = request.program->options().command;
  syntax.each(
      "--compute", "measured|none",
      "Whether a program's work between MPI calls takes its measured CPU time (default), or none",
      [given](const std::string& text) {
        constexpr std::array<std::string_view, 2> names{"measured", "none"};
        given->options.command.measures_compute = position_among(text, names) == 0;
        given->has_options = true;
      });
  syntax.output("--save-trace", "FOLDER", given->options.trace_folder,
                "Keep a program's run as a trace, to use as a WORKLOAD",
                OutputKind::file_or_folder);
  Option& workload = syntax.each("WORKLOAD", "",
                                 "A built-in pattern, a .lua file, a trace or a traffic matrix; "
                                 "or, after all options, -- PROGRAM [ARG...]",
                                 [&request](const std::string& text) {
                                   request.workload = text;
                                   request.program = nullptr;
                                 });
  workload.read_program = [&syntax, &request, given](std::vector<std::string> words) {
    const bool has_options = given->has_options || !given->options.trace_folder.empty();
    if (words.empty() && !has_options) return;
    if (words.empty() && !request.program)
      throw InputError("--compute and --save-trace are for a program, after --");
    live::ProgramCommand& command = given->options.command;
    if (!words.empty()) command.words = std::move(words);
    command.prints_to_stderr = command.prints_to_stderr || syntax.is_output_reserved();
    request.workload = command.text();
    request.program = std::make_shared<ProgramRuns>(given->options);
  };
  return workload;
}

void add_parameter_option(Syntax& syntax, PatternParameters& parameters) {
  syntax.pairs("-p,--param", "NAME=VALUE", "Set a parameter of the pattern, as in size=1MiB",
               [&parameters](const auto& name, const auto& text) { parameters[name] = text; });
}

void add_seed_option(Syntax& syntax, std::uint64_t& seed) {
  syntax.each("--seed", "N", "The seed of all random choices (default: 0)",
              [&seed](const auto& text) { seed = Codec<std::int64_t>::read({text}); });
}

void add_bind_option(Syntax& syntax, MachineRequest& request) {
  syntax.each("--bind", "NAME|FILE",
              "Which cores a node's ranks take: cores (in order), numa or sockets (one of each in "
              "turn), or those that a file lists",
              [&request](const std::string& text) {
                request.settings.emplace_back("node.bind", checked_binding(text));
              });
}

void add_job_options(Syntax& syntax, ScenarioRequest& request) {
  syntax.option("-n,--ranks", "RANKS", request.ranks,
                "The number of ranks (default: 16 nodes' worth)");
  add_launch_options(syntax, request);
}

void add_launch_options(Syntax& syntax, ScenarioRequest& request) {
  syntax.each("--ppn", "N", "Ranks per node (default: 1, or all if the machine is one computer)",
              [&request](const std::string& text) {
                request.ranks_per_node = Codec<std::int32_t>::read({text});
                request.states_ranks_per_node = true;
              });
  add_parameter_option(syntax, request.parameters);
  syntax.option(
      "--map", "NAME|FILE", request.mapping,
      "Where ranks run: block (default), cyclic, folded, random, a file or a .lua script");
  add_bind_option(syntax, request.machine);
  syntax.each("--allocation", "NODES",
              "The job's nodes: compact (default), scattered, by-group, round-robin, all, a box "
              "such as 4x4x2, or a list",
              [&request](const std::string& text) {
                if (text.empty()) throw InputError("it is empty");
                request.allocation = text;
              });
}

void add_scenario_options(Syntax& syntax, ScenarioRequest& request) {
  add_machine_options(syntax, request.machine);
  add_job_options(syntax, request);
  add_seed_option(syntax, request.seed);
  syntax.pairs(
      "--limit", "NAME=VALUE",
      "Change a limit: ranks, script_steps, script_operations, script_memory or idle_polls",
      [&request](const auto& name, const auto& text) { set_limit(request.limits, name, text); });
}

void add_region_option(Syntax& syntax, ScenarioRequest& request) {
  syntax.each("--region", "NAME",
              "Count only a part of the run: loop (the main loop), profiled (from MPI_Pcontrol), "
              "or a region of OTF2 or Lua",
              [&request](const std::string& text) {
                if (text.empty()) throw InputError("it is empty");
                request.region = text;
              });
}

void add_page_option(Syntax& syntax, std::string& file, std::string help) {
  Option& option = syntax.output("--html", "FILE", file, std::move(help));
  option.read = [read = option.read](const std::string& text) {
    check_pages_are_built();
    read(text);
  };
}

void add_assume_option(Syntax& syntax, std::set<coll::Assumption>& assumed) {
  syntax.each("--assume", "WHAT,...",
              "Also try algorithms that are safe only if this holds for your program: commutative "
              "(all its reductions are), same_datatypes (all ranks of a call give the same)",
              [&assumed](const std::string& text) {
                for (const std::string_view name : split_words(text, ", "))
                  assumed.insert(named_value<coll::Assumption>(name, coll::assumption_names));
              });
}

void add_budget_option(Syntax& syntax, Budget& budget) {
  syntax.each("--budget", "TIME", "Stop after this long, and tell what is left untried",
              [&budget](const std::string& text) { budget = Budget(Codec<Time>::read({text})); });
}

void add_json_flag(Syntax& syntax, bool& json) {
  syntax.each("--json", "", "Print JSON", [&syntax, &json](const std::string& /*text*/) {
    json = true;
    syntax.reserve_output();
  });
}

}  // namespace tryst::cli
