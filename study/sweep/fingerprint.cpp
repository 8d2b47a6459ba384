#include "study/sweep/fingerprint.hpp"

#include <exception>
#include <filesystem>

#include "sim/files/file_guard.hpp"
#include "study/program_runs.hpp"

namespace tryst {
namespace {

void add_pairs(Digest& digest, const auto& pairs) {
  digest.add(pairs.size());
  for (const auto& [name, text] : pairs) digest.add(name).add(text);
}

bool names_a_file(const std::string& value) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(value, ignored);
}

/// Whatever fails here fails again in a run, which reports it.
void try_reading(const std::function<void()>& read) try { read(); } catch (const std::exception&) {
  check_claims();
}

/// So that an output which would replace one is refused before any run.
void note_named_files(const SweepGrid& grid) {
  const ScenarioRequest& base = grid.base();
  try_reading([&] { load_machine(base.machine); });
  for (const std::string& value : {base.mapping, base.allocation}) note_if_file(value);
  for (const auto& [name, value] : base.parameters) note_if_file(value);
  for (const SweepAxis& axis : grid.axes()) {
    for (const std::string& value : axis.values) {
      if (!names_a_file(value)) continue;
      note_input(value);
      if (axis.key == "machine") try_reading([&] { load_machine(MachineRequest{value}); });
    }
  }
}

}  // namespace

std::uint64_t digest_of_options(const ScenarioRequest& request) {
  Digest digest;
  digest.add(request.machine.name);
  digest.add(request.program && request.program->options().command.measures_compute ? 1 : 0);
  add_pairs(digest, request.parameters);
  add_pairs(digest, request.machine.settings);
  add_pairs(digest, request.machine.environment);
  digest.add(request.ranks.value_or(-1)).add(request.ranks_per_node).add(request.seed);
  digest.add(request.states_ranks_per_node && request.ranks_per_node == 1 ? 1 : 0);
  digest.add(request.mapping).add(request.allocation).add(request.region);
  // A file that has the name of a list of nodes is read in its place.
  digest.add(names_a_file(request.allocation) ? 1 : 0);
  for (const NodeId node : request.taken) digest.add(node);
  const Limits& limits = request.limits;
  digest.add(limits.ranks).add(limits.script_steps).add(limits.script_memory.count());
  return digest.add(limits.script_operations).add(limits.idle_polls).value();
}

SweepInputs::SweepInputs(const SweepGrid& grid, WorkloadCache& workloads, std::uint64_t manner)
    : program_(Digest().add(digester_.digest_of_program()).add(manner).value()),
      fingerprints_(grid.size()) {
  note_named_files(grid);
  for (std::size_t point = 0; point < grid.size(); ++point) {
    try {
      fingerprints_[point] = fingerprint_of(grid.request_at(point), workloads);
    } catch (const InputError& error) {
      check_claims();
      fingerprints_[point] = Digest().add(error.what()).value();
    }
  }
}

FileDigests SweepInputs::files_read_by(const std::string& workload,
                                       const std::function<void()>& run) {
  const auto loaded = workloads_.find(workload);
  const FileDigests none;
  const FileDigests& covered = loaded == workloads_.end() ? none : loaded->second.files;
  FileDigests files;
  const InputListener listener([&](const std::filesystem::path& path) {
    const std::uint64_t digest = digester_.digest_of(path);
    const auto known = covered.find(path);
    if (known == covered.end() || known->second != digest) files.emplace(path, digest);
  });
  run();
  return files;
}

bool SweepInputs::are_current(const FileDigests& files) {
  if (!digester_.are_unchanged(files)) return false;
  for (const auto& [path, digest] : files) note_input(path);
  return true;
}

Fingerprint SweepInputs::fingerprint_of(const ScenarioRequest& request, WorkloadCache& workloads) {
  Digest digest;
  digest.add(program_).add(request.workload).add(digest_of_workload(request, workloads));
  return digest.add(digest_of_options(request)).value();
}

std::uint64_t SweepInputs::digest_of_workload(const ScenarioRequest& request,
                                              WorkloadCache& workloads) {
  const auto [entry, is_new] = workloads_.try_emplace(request.workload);
  WorkloadFiles& workload = entry->second;
  if (!is_new) return workload.digest;
  workload.files =
      files_read_by(request.workload, [&] { try_reading([&] { workloads.load(request); }); });
  Digest digest;
  add_pairs(digest, workload.files);
  return workload.digest = digest.value();
}

}  // namespace tryst
