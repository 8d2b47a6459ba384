#include "cli/options/launch_options.hpp"

#include <algorithm>
#include <array>

#include "sim/error.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/formats/host_list.hpp"
#include "sim/text.hpp"

namespace tryst::cli {

void add_mpi_option(Syntax& syntax, std::string& mpi) {
  syntax.each("--mpi", "NAME", "The library: openmpi or mpich (default: that of mpicc)",
              [&mpi](const std::string& text) {
                constexpr std::array<std::string_view, 2> names{"openmpi", "mpich"};
                mpi = to_lower(text);
                if (std::ranges::count(names, mpi) == 0) {
                  throw InputError("\"" + text + "\" is unknown; " + suggest(text, names));
                }
              });
}

void add_launcher_options(Syntax& syntax, Launcher& launcher) {
  syntax.each("--launcher", "CMD",
              "The command that starts the ranks, as in '" + std::string(srun_launcher) +
                  "'; it may also use {hostfile} (default: the local mpirun)",
              [&launcher](const std::string& text) {
                if (trim(text).empty()) throw InputError("the command is empty");
                launcher.command = text;
                for (const auto word : split_words(text)) note_if_file(std::string(word));
              });
  add_mpi_option(syntax, launcher.mpi);
  syntax.each("--hosts", "LIST", "The hosts of node 0, 1, ..., for {hostfile}, as in nid[01-04]",
              [&launcher](const std::string& text) { launcher.hosts = expand_host_list(text); });
  syntax.option("--timeout", "TIME", launcher.timeout,
                "End a launch that takes longer (default: 2 minutes beyond the budget, and more "
                "for long cases)");
}

void add_launch_options(Syntax& syntax, Launcher& launcher, Sampling& sampling) {
  add_launcher_options(syntax, launcher);
  syntax.option(
      "--budget", "TIME", sampling.budget,
      "How long to keep repeating the cases (default: " + to_string(sampling.budget) + ")");
}

}  // namespace tryst::cli
