#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/inputs/skeleton_report.hpp"
#include "sim/files/files.hpp"

namespace tryst::cli {
namespace {

struct MakeSkeleton {
  SkeletonRequest request;
  bool json = false;

  void declare(Syntax& syntax) {
    syntax.many("TRACE", "", request.traces, "Traces of one program on several numbers of ranks")
        .required();
    syntax.output("-o,--output", "PATTERN.lua", request.file, "The pattern to write").required();
    add_machine_options(syntax, request.scenario.machine);
    syntax.option("--ppn", "N", request.scenario.ranks_per_node,
                  "Ranks per node when the pattern is checked against the traces (default: 1)");
    add_seed_option(syntax, request.scenario.seed);
    add_json_flag(syntax, json);
  }

  ExitStatus run() const {
    const Skeleton skeleton = make_skeleton(request);
    write_atomically(request.file, skeleton.lua);
    print_findings(json, {[&] { return skeleton_text(skeleton, request.file); },
                          [&] { return skeleton_json(skeleton, request.file); }});
    print_warnings(skeleton.warnings);
    return ExitStatus::done;
  }
};

}  // namespace

void add_skeleton(Syntax& tryst) {
  tryst.command<MakeSkeleton>("skeleton",
                              "Turn traces on few ranks into a pattern for any number of ranks",
                              "tryst skeleton melt16 melt32 melt64 melt128 -o melt.lua");
}

}  // namespace tryst::cli
