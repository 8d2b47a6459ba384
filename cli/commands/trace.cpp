#include <algorithm>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/inputs/trace_report.hpp"
#include "sim/text.hpp"
#include "study/trace_conversion.hpp"

namespace tryst::cli {
namespace {

struct TraceCommand {
  ScenarioRequest request;

  void declare_workload(Syntax& syntax) {
    add_workload_argument(syntax, request).required();
    add_scenario_options(syntax, request);
  }
};

struct TraceInfo : TraceCommand {
  bool json = false;

  void declare(Syntax& syntax) {
    declare_workload(syntax);
    add_json_flag(syntax, json);
  }

  ExitStatus run() const {
    const trace::Trace trace = trace_of(request);
    const trace::Summary summary = trace::summarise(trace);
    print_findings(json, {[&] { return trace_text(trace, summary); },
                          [&] { return trace_json(trace, summary); }});
    print_warnings(trace.warnings());
    return ExitStatus::done;
  }
};

struct TraceDump : TraceCommand {
  std::optional<std::int64_t> rank;

  void declare(Syntax& syntax) {
    declare_workload(syntax);
    syntax.option("--rank", "RANK", rank, "Only this rank's events");
  }

  ExitStatus run() const {
    const trace::Trace trace = trace_of(request);
    if (rank && (*rank < 0 || *rank >= trace.size())) {
      throw InputError({"--rank"}, fmt::format("rank {} is out of range: the trace has {}", *rank,
                                               counted(trace.size(), "rank")));
    }
    for (const trace::RankSurvey& survey : trace.ranks) {
      if (!rank || *rank == survey.header.rank) dump_rank(survey, print);
    }
    print_warnings(trace.warnings());
    return ExitStatus::done;
  }
};

struct TraceConvert : TraceCommand {
  std::string output;
  std::optional<trace::Format> format;

  static std::optional<trace::Format> format_named(std::string_view name) {
    const auto* known = std::ranges::find(trace::format_names, to_lower(name));
    if (known == trace::format_names.end()) return std::nullopt;
    return static_cast<trace::Format>(known - trace::format_names.begin());
  }

  void declare(Syntax& syntax) {
    declare_workload(syntax);
    syntax
        .output("-o,--output", "PATH", output, "A file for GOAL, and otherwise a folder",
                OutputKind::file_or_folder)
        .required();
    syntax.each("--to", "FORMAT", "tryst, goal, otf2 or simgrid (default: the output's extension)",
                [this](const std::string& text) {
                  format = format_named(text);
                  if (format) return;
                  throw InputError(fmt::format("\"{}\" is unknown; {}", text,
                                               suggest(text, trace::format_names)));
                });
  }

  ExitStatus run() const {
    const auto chosen = format ? format : format_named(output.substr(output.rfind('.') + 1));
    if (!chosen) {
      throw InputError({output},
                       "its extension names no format: add --to tryst, goal, otf2 or simgrid");
    }
    trace::check_destination(*chosen, output);
    print_warnings(convert_workload(request, *chosen, output));
    return ExitStatus::done;
  }
};

}  // namespace

void add_trace(Syntax& tryst) {
  Syntax& trace =
      tryst.group("trace", "Look into a trace, or convert one", "tryst trace info melt");
  trace.command<TraceInfo>("info", "Show a trace's calls, message sizes and traffic matrix",
                           "tryst trace info melt --json");
  trace.command<TraceDump>("dump", "Print a trace's events as text",
                           "tryst trace dump melt --rank 0");
  trace.command<TraceConvert>("convert", "Write a trace, or any other workload, in another format",
                              "tryst trace convert halo -n 64 -o halo.goal");
}

}  // namespace tryst::cli
