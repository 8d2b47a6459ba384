#include <array>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/terminal/output.hpp"
#include "sim/text.hpp"
#include "validate/batch/batch_job.hpp"

namespace tryst::cli {
namespace {

BatchSystem parse_scheduler(const std::string& text) {
  constexpr std::array<std::string_view, 2> names{"slurm", "pbs"};
  if (equal_ignoring_case(text, names[0])) return BatchSystem::slurm;
  if (equal_ignoring_case(text, names[1])) return BatchSystem::pbs;
  throw InputError("\"" + text + "\" is unknown; " + suggest(text, names));
}

struct WriteBatchJob {
  BatchRequest request;
  std::string folder;

  void declare(Syntax& syntax) {
    syntax.option("WORKLOAD", "", request.workload,
                  "A built-in pattern, a .lua file or a trace (default: the cases for calibrate)");
    syntax
        .output("-o,--output", "FOLDER", folder, "The folder for job.sh and plan.json",
                OutputKind::folder)
        .required();
    syntax.each("--scheduler", "NAME", "slurm (default) or pbs",
                [this](const std::string& text) { request.scheduler = parse_scheduler(text); });
    syntax.flag("--suite", request.runs_suite, "Run the standard suite of validate");
    add_machine_options(syntax, request.machine);
    syntax.option("-n,--ranks", "RANKS", request.ranks,
                  "The number of ranks (default: 2; to calibrate, 4 nodes' worth)");
    syntax.option("--ppn", "N", request.ranks_per_node,
                  "Ranks per node (default: 1; to calibrate with no -n, one for each core)");
    syntax.option(
        "--map", "NAME|FILE", request.mapping,
        "Where ranks run: block (default), cyclic, folded, random, a file or a .lua script");
    add_bind_option(syntax, request.machine);
    add_parameter_option(syntax, request.parameters);
    add_seed_option(syntax, request.seed);
    add_mpi_option(syntax, request.mpi);
    syntax.option(
        "--budget", "TIME", request.budget,
        "How long to keep repeating the cases (default: " + to_string(request.budget) + ")");
  }

  ExitStatus run() const {
    print_warnings(write_batch_job(request, folder));
    print(fmt::format(
        "Wrote job.sh and plan.json. Next:\n  cd {} && {} job.sh\n  {}\n", shell_word(folder),
        request.scheduler == BatchSystem::slurm ? "sbatch" : "qsub", command_for_results(request)));
    return ExitStatus::done;
  }
};

}  // namespace

void add_batch(Syntax& tryst) {
  tryst.command<WriteBatchJob>(
      "batch", "Write a Slurm or PBS job that measures a cluster, for calibrate or validate",
      "tryst batch -o job --scheduler pbs");
}

}  // namespace tryst::cli
