#include "report/lessons/lessons.hpp"

#include "cli/commands/commands.hpp"
#include "cli/terminal/output.hpp"

namespace tryst::cli {
namespace {

struct LessonsCommand {
  LessonsRequest request;

  void declare(Syntax& syntax) {
    syntax
        .option("SOURCE", "", request.source,
                "A lesson in Markdown, or a folder of them. Its blocks marked `sh sliders` are run "
                "with bash")
        .required();
    syntax.option(
        "--files", "FOLDER", request.files,
        "The programs and machines that those commands use (default: beside the lessons)");
    syntax
        .output("-o,--output", "FOLDER", request.output, "Write a page for each lesson here",
                OutputKind::folder)
        .required();
  }

  ExitStatus run() const {
    write_lessons(
        request, [](const std::filesystem::path& page) { print("Wrote " + page.string() + "\n"); });
    return ExitStatus::done;
  }
};

}  // namespace

void add_lessons(Syntax& tryst) {
  tryst.command<LessonsCommand>("lessons", "Turn lessons in Markdown into pages with sliders",
                                "tryst lessons docs/lessons --files examples/lessons -o pages");
}

}  // namespace tryst::cli
