#include "validate/launch/launcher.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "generated/mpi_libraries.hpp"
#include "mapping/launch_line.hpp"
#include "sim/error.hpp"
#include "sim/files/installation.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// All traffic stays in shared memory or on the loopback interface. The user's own variables still
/// choose the transport.
std::string local_command(const MpiLibrary& library) {
  // A package that may be installed anywhere names it from the prefix. An absolute path stays.
  const std::string mpirun = shell_word(installed_path(library.mpirun).string());
  if (library.name == "mpich") {
    return "UCX_TLS=${UCX_TLS:-self,sm} " + mpirun + " -iface lo -bind-to core -n {n}";
  }
  return "OMPI_MCA_pml=${OMPI_MCA_pml:-ob1} OMPI_MCA_btl=${OMPI_MCA_btl:-self,vader} " + mpirun +
         " --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo"
         " --mca btl_tcp_if_include lo -n {n}";
}

/// A name in braces is ours, unless it is the shell's ${name}.
std::string fill_in(std::string_view text, const std::map<std::string_view, std::string>& values) {
  std::string filled;
  while (!text.empty()) {
    const std::size_t close = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", 1);
    if (text.front() != '{' || filled.ends_with('$') || close == 1 || close >= text.size() ||
        text[close] != '}') {
      filled += text.front();
      text.remove_prefix(1);
      continue;
    }
    const auto value = values.find(text.substr(1, close - 1));
    if (value == values.end()) {
      throw InputError(
          {"--launcher"},
          fmt::format("{} is unknown: there are {{n}}, {{nodes}}, {{ppn}} and {{hostfile}}",
                      text.substr(0, close + 1)));
    }
    filled += value->second;
    text.remove_prefix(close + 1);
  }
  return filled;
}

}  // namespace

bool Launcher::can_place_ranks() const {
  return std::ranges::any_of(std::array{"{nodes}", "{ppn}", "{hostfile}"}, [&](const char* name) {
    return command.find(name) != std::string::npos;
  });
}

std::vector<MpiLibrary> mpi_libraries() { return {TRYST_MPI_LIBRARIES}; }

MpiLibrary chosen_library(std::string_view name) {
  for (const MpiLibrary& library : mpi_libraries()) {
    if (name.empty() || name == library.name) return library;
  }
  throw InputError(fmt::format(
      "this needs {}, which was not found when Tryst was built: install {} and build again",
      name.empty() ? "an MPI library" : name,
      name == "mpich" ? "mpich and libmpich-dev" : "openmpi-bin and libopenmpi-dev"));
}

std::filesystem::path runner_path(std::string_view library) {
  return installed_path(fmt::format("bin/tryst-runner-{}", library));
}

std::string launch_command(const Launcher& launcher, const Placement& placement,
                           const std::filesystem::path& hostfile) {
  const MpiLibrary library = chosen_library(launcher.mpi);
  const std::string text = launcher.command.empty() ? local_command(library) : launcher.command;
  std::string exports;
  for (const auto& [name, value] : launcher.environment) exports += export_line(name, value) + "; ";
  return exports +
         fill_in(text.substr(0, text.find_last_not_of(" \t\r\n") + 1),
                 {{"n", std::to_string(placement.size())},
                  {"nodes", std::to_string(nodes_of(placement).size())},
                  {"ppn", std::to_string(most_ranks_on_a_node(placement))},
                  {"hostfile", shell_word(hostfile.string())}}) +
         " " + shell_word(installed_file(runner_path(library.name)).string());
}

std::string hostfile_text(const Launcher& launcher, const Placement& placement) {
  std::string text;
  for (const Seat seat : placement) {
    if (!launcher.hosts.empty() && seat.node >= std::ssize(launcher.hosts)) {
      throw InputError({"--hosts"},
                       fmt::format("the placement uses node {}, but there are only {}", seat.node,
                                   counted(std::ssize(launcher.hosts), "host")));
    }
    text += (launcher.hosts.empty() ? "localhost" : launcher.hosts[seat.node]) + "\n";
  }
  return text;
}

std::int32_t most_ranks_on_a_node(const Placement& placement) {
  return static_cast<std::int32_t>(shape_of(placement).ranks_per_node);
}

}  // namespace tryst
