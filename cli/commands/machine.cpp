#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "machine/checks.hpp"
#include "machine/settings.hpp"
#include "report/inputs/machine_report.hpp"

namespace tryst::cli {
namespace {

struct MachineList {
  bool json = false;

  void declare(Syntax& syntax) { add_json_flag(syntax, json); }

  ExitStatus run() const {
    print_findings(json, {presets_text, presets_json});
    return ExitStatus::done;
  }
};

struct MachineShow {
  MachineRequest request;
  bool json = false;

  void declare(Syntax& syntax) {
    add_machine_argument(syntax, request);
    add_json_flag(syntax, json);
  }

  ExitStatus run() const {
    const Machine machine = load_machine(request);
    check_machine(machine);
    print_findings(
        json, {[&] { return describe_machine(machine); }, [&] { return machine_json(machine); }});
    print_warnings(unread_settings(machine));
    return ExitStatus::done;
  }
};

struct MachineKeys {
  static void declare(Syntax& /*syntax*/) {}

  static ExitStatus run() {
    print(machine_keys_page());
    return ExitStatus::done;
  }
};

}  // namespace

void add_machine(Syntax& tryst) {
  Syntax& machine = tryst.group("machine", "List, show, import and export machines",
                                "tryst machine show dragonfly");
  machine.command<MachineList>("list", "List the presets", "tryst machine list");
  machine.command<MachineShow>("show",
                               "Print a machine as a machine file, with each value's origin",
                               "tryst machine show torus --set topology.dims=8,8,8 > mine.toml");
  machine.command<MachineKeys>("keys", "Explain every key of a machine file",
                               "tryst machine keys | grep eager");
  add_machine_exchange(machine);
}

}  // namespace tryst::cli
