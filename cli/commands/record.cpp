#include <algorithm>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/terminal/output.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"
#include "validate/launch/recording.hpp"

namespace tryst::cli {
namespace {

struct Record {
  Recording recording;

  void declare(Syntax& syntax) {
    syntax
        .output("-o,--output", "TRACE", recording.output, "The folder for the trace",
                OutputKind::file_or_folder)
        .required();
    add_mpi_option(syntax, recording.mpi);
    syntax.each("--clock", "NAME",
                "Measure compute in wall or cpu time (default: cpu where ranks outnumber cores)",
                [this](const std::string& text) {
                  recording.clock = to_lower(text);
                  if (recording.clock == "wall" || recording.clock == "cpu") return;
                  throw InputError(fmt::format("\"{}\" is neither wall nor cpu", text));
                });
    syntax.many("COMMAND", "", recording.command, "After --, the command that starts the program")
        .required();
  }

  /// The standard output is the program's.
  ExitStatus run() const {
    const trace::Trace trace = record_program(recording);
    std::int64_t events = 0;
    for (const trace::RankSurvey& rank : trace.ranks) events += rank.events;
    print_note(fmt::format("Recorded {} of {} in {}.\n", counted(events, "event"),
                           counted(trace.size(), "rank"), trace.name));
    const auto counts_cpu_time = [](const trace::RankSurvey& rank) {
      return rank.header.clock == "cpu";
    };
    if (recording.clock.empty() && std::ranges::any_of(trace.ranks, counts_cpu_time)) {
      print_note("Compute is in CPU time, since ranks outnumbered cores; --clock chooses.\n");
    }
    print_warnings(trace.warnings());
    return ExitStatus::done;
  }
};

}  // namespace

void add_record(Syntax& tryst) {
  tryst.command<Record>("record", "Run an MPI program, and write a trace of its calls",
                        "tryst record -o melt -- mpirun -n 8 lmp -in in.melt");
}

}  // namespace tryst::cli
