#include "validate/held_out.hpp"

#include "machine/trust_record.hpp"
#include "mapping/launch_line.hpp"
#include "study/trust/trust.hpp"
#include "workload/path_parameters.hpp"

namespace tryst {

HeldOutCase job_of_case(const Case& item, const Placement& placement) {
  // A user's own halo.lua is not the built-in one.
  const auto builtin =
      find_builtin_pattern(std::filesystem::path(item.source.file).stem().string());
  const bool is_builtin = builtin && builtin->text == item.source.text;
  const LaunchShape shape = shape_of(placement);
  if (!is_builtin) return {work_name("./" + item.source.file), shape.nodes, shape.ranks_per_node};
  const DataPath path = path_options_in(item.parameters).applied_to(DataPath::host);
  // NCCL runs the same kernel whether or not others are queued behind it.
  const auto collective = item.parameters.find("collective");
  const bool is_queued = path == DataPath::nccl && collective != item.parameters.end();
  return {on_path(is_queued ? collective->second : builtin->name, path), shape.nodes,
          shape.ranks_per_node};
}

std::vector<Check> checks_of_cases(std::vector<HeldOutCase> cases, const Machine& machine) {
  for (HeldOutCase& item : cases) {
    if (item.bind.empty()) item.bind = machine.node.bind;
  }
  return checks_from(cases);
}

void write_checked_machine(const std::filesystem::path& file, Machine machine,
                           const Validation& validation) {
  std::vector<HeldOutCase> cases;
  for (const Comparison& item : validation.cases) {
    if (!item.is_fitted) cases.emplace_back(item.job).error = item.error();
  }
  if (cases.empty()) {
    throw InputError({file},
                     "it is not written: the machine was fitted to every case, so none checks it");
  }
  add_checks(machine, checks_of_cases(cases, machine));
  write_machine(file, machine);
}

}  // namespace tryst
