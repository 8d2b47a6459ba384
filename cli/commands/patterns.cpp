#include "cli/commands/commands.hpp"
#include "cli/terminal/output.hpp"
#include "report/inputs/pattern_report.hpp"
#include "sim/error.hpp"
#include "study/load_workload.hpp"

namespace tryst::cli {
namespace {

struct Patterns {
  std::optional<std::string> name;
  bool json = false;

  void declare(Syntax& syntax) {
    syntax.option("NAME", "", name, "Print this pattern's script");
    syntax.flag("--json", json, "Print the list as JSON");
  }

  ExitStatus run() const {
    if (name && json) throw InputError("--json is for the list; a pattern's script is Lua");
    if (name) {
      print(builtin_pattern_named(*name).text);
    } else {
      print_findings(json, {patterns_text, patterns_json});
    }
    return ExitStatus::done;
  }
};

}  // namespace

void add_patterns(Syntax& tryst) {
  tryst.command<Patterns>("patterns", "List the built-in patterns, or print one to copy",
                          "tryst patterns halo > my_halo.lua");
}

}  // namespace tryst::cli
