#include "validate/batch/batch_job.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "machine/checks.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "validate/batch/batch_plan.hpp"
#include "validate/batch/job_folder.hpp"
#include "validate/launch/launcher.hpp"
#include "validate/measurements/job_output.hpp"

namespace tryst {
namespace {

/// The lines of a job script that differ between schedulers.
struct SchedulerLines {
  std::string directives;
  std::string_view submit_folder;
  std::string_view job_id;
  std::string launcher;
  std::string_view hint;
};

SchedulerLines slurm_lines(const BatchPlan& batch, const std::string& limit) {
  const LaunchShape& shape = batch.shape;
  std::string size = fmt::format("#SBATCH --nodes={}\n", shape.nodes);
  if (!batch.counts_cores) {
    size += fmt::format("#SBATCH --ntasks={}\n#SBATCH --ntasks-per-node={}\n", shape.ranks,
                        shape.ranks_per_node);
  }
  if (!batch.hosts.empty())
    size += fmt::format("#SBATCH --nodelist={}\n", fmt::join(batch.hosts, ","));
  return {fmt::format("#SBATCH --job-name=tryst\n{}#SBATCH --exclusive\n#SBATCH --time={}", size,
                      limit),
          "SLURM_SUBMIT_DIR", "SLURM_JOB_ID",
          batch.counts_cores
              ? fmt::format("srun -N {0} -n $(({0} * cores)) --ntasks-per-node=$cores "
                            "--distribution=block",
                            shape.nodes)
              : srun_line(shape, Distribution::block),
          "Where the MpiDefault of Slurm is none, srun needs --mpi=pmix or --mpi=pmi2: submit "
          "with SLURM_MPI_TYPE=pmix, or with TRYST_LAUNCHER=mpirun."};
}

SchedulerLines pbs_lines(const BatchPlan& batch, const std::string& limit) {
  const LaunchShape& shape = batch.shape;
  const std::string cores = fmt::format("ncpus={0}:mpiprocs={0}", shape.ranks_per_node);
  std::vector<std::string> chunks;
  chunks.reserve(batch.hosts.size());
  for (const std::string& host : batch.hosts)
    chunks.push_back(fmt::format("1:{}:host={}", cores, host));
  if (chunks.empty()) chunks.push_back(fmt::format("{}:{}", shape.nodes, cores));
  return {fmt::format(R"(#PBS -N tryst
#PBS -l select={}
#PBS -l place=scatter:excl
#PBS -l walltime={}
#PBS -j oe)",
                      fmt::join(chunks, "+"), limit),
          "PBS_O_WORKDIR", "PBS_JOBID", fmt::format("mpiexec -n {}", shape.ranks),
          "If mpiexec is not that of the runner, name the right one in TRYST_LAUNCHER."};
}

SchedulerLines scheduler_lines(const BatchRequest& request, const BatchPlan& batch) {
  for (const std::string& host : batch.hosts) {
    if (!is_host_name(host))
      throw InputError({"--map"}, fmt::format("\"{}\" is no host name for a job script", host));
  }
  const std::int64_t minutes = request.budget / 60_s + (batch.plan.calibrates ? 20 : 10);
  const std::string limit = fmt::format("{:02}:{:02}:00", minutes / 60, minutes % 60);
  return request.scheduler == BatchSystem::slurm ? slurm_lines(batch, limit)
                                                 : pbs_lines(batch, limit);
}

/// Slurm may count hardware threads, and may keep some cores for the system.
constexpr std::string_view counting_of_cores = R"sh(cores=$("$runner" --count-cores)
[ "$cores" -le "${SLURM_CPUS_ON_NODE:-$cores}" ] || cores=$SLURM_CPUS_ON_NODE
)sh";

std::string job_script(const BatchRequest& request, const Machine& machine, const BatchPlan& batch,
                       const std::filesystem::path& folder) {
  const std::vector<MpiLibrary> libraries = mpi_libraries();
  const std::string_view usual = libraries.empty() ? "mpich" : libraries.front().name;
  const SchedulerLines lines = scheduler_lines(request, batch);
  return fmt::format(
      R"sh(#!/bin/sh
# Add your account, queue and modules below.
{}
set -eu
{}{}plan=$(cat plan.json)
job=${{{}:-$$}}
runner={}
runner=${{TRYST_RUNNER:-$runner}}
{}launcher=${{TRYST_LAUNCHER:-{}}}
{{
  printf '%s%s\n' '{}' "$plan"
  $launcher "$runner"{} plan.json
}} >"results-$job.out" || {{
  echo {} >&2
  exit 1
}}
)sh",
      lines.directives, export_lines(exported_variables(machine)),
      lines_to_enter(folder, lines.submit_folder, format_plan(batch.plan) + "\n"), lines.job_id,
      shell_word(runner_path(request.mpi.empty() ? usual : request.mpi).string()),
      batch.counts_cores ? counting_of_cores : "", lines.launcher, job_plan_mark,
      runner_options(batch.plan), shell_word(fmt::format("The launch failed. {}", lines.hint)));
}

/// The options that give the same machine in any folder.
std::string machine_options(const MachineRequest& request, const Machine& machine) {
  const auto anywhere = [](const std::string& path) {
    return std::filesystem::absolute(path).lexically_normal().string();
  };
  std::string text;
  const auto add = [&](std::string_view option, std::string_view name, std::string_view value) {
    text += fmt::format(" {} {}", option, shell_word(fmt::format("{}={}", name, value)));
  };
  if (request.name != default_preset) {
    const bool is_preset = std::ranges::count(preset_names(), machine.name) > 0;
    text += " -m " + shell_word(is_preset ? machine.name : anywhere(request.name));
  }
  Machine blank;
  const ParameterTable keys = parameters_of(blank);
  for (const auto& [key, value] : request.settings)
    add("--set", key, keys.at(key).names_a_file({value}) ? anywhere(value) : value);
  for (const auto& [name, value] : exported_variables(machine)) add("--env", name, value);
  return text;
}

}  // namespace

std::string command_for_results(const BatchRequest& request) {
  const bool calibrates = request.calibrates();
  std::string_view command = calibrates ? "calibrate -o cluster.toml" : "validate";
  if (!calibrates && request.machine.name == default_preset) command = "validate -m cluster.toml";
  return fmt::format("tryst {}{} --from results-*.out", command,
                     machine_options(request.machine, load_machine(request.machine)));
}

std::vector<std::string> write_batch_job(const BatchRequest& request,
                                         const std::filesystem::path& folder) {
  const Machine machine = load_machine(request.machine);
  const BatchPlan batch = plan_batch(request, machine);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError({folder}, "cannot make this folder: " + error.message());
  const std::string script = job_script(request, machine, batch, folder);
  std::vector<std::string> warnings = unread_settings(machine);
  warnings.insert(warnings.end(), batch.warnings.begin(), batch.warnings.end());
  for (const char* name : {"plan.json", "job.sh"}) claim_output(folder / name, "-o");
  write_job_file(folder / "plan.json", format_plan(batch.plan) + "\n", warnings);
  write_job_file(folder / "job.sh", script, warnings);
  return warnings;
}

}  // namespace tryst
