#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "machine/exchange/exchange.hpp"
#include "report/inputs/machine_report.hpp"
#include "sim/files/files.hpp"

namespace tryst::cli {
namespace {

struct MachineImport {
  std::string file;
  std::string output;
  ImportOptions options;
  MachineRequest base{.name = ""};
  bool json = false;

  void declare(Syntax& syntax) {
    syntax.option("FILE", "", file, "A file that describes a network, or lstopo's XML of a node")
        .required();
    syntax.output("-o,--output", "FILE", output, "The machine file to write (default: print it)");
    syntax.option(
        "--format", "FORMAT", options.format,
        fmt::format("{} (default: recognised from the file)", fmt::join(import_formats(), ", ")));
    syntax.option("-m,--machine", "PRESET|FILE", base.name,
                  "Take from this machine what the file does not say");
    add_set_option(syntax, base);
    syntax.option("--name", "NAME", options.name,
                  "If the file has several networks, the name of a topology, ring, torus, cluster, "
                  "zone or switch in the one to take");
    syntax.flag("--by-host", options.by_host,
                "ibnetdiscover: adapters with one host name make one node");
    syntax.flag("--as-graph", options.as_graph,
                "Cray: keep each cable where it is, even in a regular Aries network");
    syntax.flag("--json", json, "Print the counts as JSON");
  }

  ExitStatus run() const {
    const ImportedMachine imported = import_machine(
        file, options, base.name.empty() ? Machine() : load_machine(base.name), base.settings);
    if (!output.empty()) write_machine(output, imported.machine);
    if (json) {
      print(import_json(imported));
    } else if (output.empty()) {
      print("# " + import_text(imported) + machine_file_text(imported.machine, "."));
    } else {
      print(output + ": " + import_text(imported));
    }
    print_warnings(imported.warnings);
    return ExitStatus::done;
  }
};

struct MachineExport {
  MachineRequest request;
  std::string output;
  std::string format;

  void declare(Syntax& syntax) {
    add_machine_argument(syntax, request);
    syntax.output("-o,--output", "FILE", output, "The file to write (default: print it)");
    syntax.option("--format", "FORMAT", format,
                  "dot, graphml or simgrid (default: by .dot, .graphml or .xml)");
  }

  ExitStatus run() const {
    const ExportedFabric exported = export_machine(load_machine(request), format, output);
    if (output.empty()) {
      print(exported.text);
    } else {
      write_atomically(output, exported.text);
    }
    print_warnings(exported.notes);
    return ExitStatus::done;
  }
};

}  // namespace

void add_machine_exchange(Syntax& machine) {
  machine.command<MachineImport>(
      "import",
      "Make a machine file from hwloc, Slurm, ibnetdiscover, Cray, GraphML, DOT or SimGrid",
      "tryst machine import /etc/slurm/topology.conf -m puhti -o cluster.toml");
  machine.command<MachineExport>("export",
                                 "Write a machine's network as DOT, GraphML or a SimGrid platform",
                                 "tryst machine export torus --set topology.dims=4,4 -o torus.dot");
}

}  // namespace tryst::cli
