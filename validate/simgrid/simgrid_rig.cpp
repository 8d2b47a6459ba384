#include "validate/simgrid/simgrid_rig.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "sim/files/files.hpp"
#include "topology/export/export.hpp"
#include "validate/launch/child.hpp"

namespace tryst {
namespace {

std::filesystem::path simgrid_runner() { return runner_path("simgrid"); }

class SimGridFolder {
 public:
  SimGridFolder() : path_(std::filesystem::temp_directory_path() / "tryst-simgrid-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw InputError({path_}, "cannot make this folder");
  }
  SimGridFolder(const SimGridFolder&) = delete;
  SimGridFolder& operator=(const SimGridFolder&) = delete;
  ~SimGridFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string write(const std::string& name, std::string_view text) const {
    write_atomically(path_ + "/" + name, text);
    return path_ + "/" + name;
  }

 private:
  std::string path_;
};

/// smpirun's model, with what SMPI can be told of the machine's MPI library.
SimGridSettings simgrid_defaults(const MpiConfig& mpi) {
  const std::string first_long = std::to_string(std::min(mpi.eager_limit, 1_GiB).count() + 1);
  const auto cost = [](Time time) { return fmt::format("0:{}:0", time.seconds()); };
  return {{"network/model", "SMPI"},
          {"surf/precision", "1e-12"},
          {"smpi/simulate-computation", "no"},
          {"smpi/async-small-thresh", first_long},
          {"smpi/send-is-detached-thresh", first_long},
          {"smpi/os", cost(mpi.send_overhead)},
          {"smpi/ois", cost(mpi.send_overhead)},
          {"smpi/or", cost(mpi.recv_overhead)},
          // A loop of polls must take time, or it would never end.
          {"smpi/test", fmt::format("{}", std::max(mpi.poll_cost, 10_ns).seconds())},
          {"smpi/iprobe", fmt::format("{}", std::max(mpi.poll_cost, 10_ns).seconds())}};
}

Results results_of_simgrid(Child& child, Time timeout) {
  Results results;
  std::string chatter;
  bool has_ended = false;
  while (const auto line = child.read_line()) {
    if (!holds_record(*line)) {
      if (chatter.size() < 4000) chatter += "\n  | " + *line;
      continue;
    }
    const Record heard = parse_record(*line);
    add_record(results, heard);
    has_ended = std::holds_alternative<record::End>(heard);
  }
  if (child.has_timed_out())
    throw RealRunError(
        fmt::format("SimGrid did not end within {} (--timeout)", to_string(timeout)));
  if (child.finish() != 0 || !has_ended) throw RealRunError("SimGrid failed" + chatter);
  return results;
}

}  // namespace

bool has_simgrid_runner() { return std::filesystem::exists(simgrid_runner()); }

Measurement SimGridRig::measure(const Plan& plan, const WantedPlacement& wanted) {
  if (!has_simgrid_runner()) {
    throw InputError({"--on"},
                     "SimGrid was not found when Tryst was built: install libsimgrid-dev "
                     "and build again");
  }
  if (plan.has_threads) throw InputError({"--on"}, "under SimGrid a rank cannot have threads");

  const std::vector<NodeId> nodes = nodes_of(wanted.placement);
  const ExportedFabric platform =
      export_simgrid(*topology_of(machine_, nodes.back() + 1), machine_.network, nodes);
  Plan once = plan;
  once.sampling = {.rounds = 1, .repetitions = 1, .least_rounds = 1};
  std::string hosts;
  for (const Seat seat : wanted.placement) hosts += simgrid_host(seat.node) + "\n";

  // In this order, so that an interrupt takes effect once the process and the files are gone.
  const DeferredInterrupts interrupts;
  const SimGridFolder folder;
  std::vector<std::string> command{simgrid_runner(), "--log=root.thres:warning"};
  SimGridSettings settings = settings_;
  settings.merge(simgrid_defaults(machine_.protocols.mpi));
  for (const auto& [key, value] : settings)
    command.push_back(fmt::format("--cfg={}:{}", key, value));
  command.insert(command.end(),
                 {folder.write("platform.xml", platform.text),
                  folder.write("plan.json", format_plan(once)), folder.write("hosts", hosts)});
  Child child(command, timeout_, interrupts);
  return {results_of_simgrid(child, timeout_), wanted.placement, platform.notes};
}

}  // namespace tryst
