#include <algorithm>

#include <fmt/format.h>

#include "collectives/selection/components.hpp"
#include "collectives/selection/open_mpi_rules.hpp"
#include "collectives/selection/selection.hpp"
#include "collectives/selection/variables.hpp"
#include "machine/variables/variable.hpp"
#include "sim/files/files.hpp"

namespace tryst {
namespace {

void add_to_selection(Variable& variable, std::string_view name, std::string_view value) {
  Machine& machine = variable.machine();
  const std::string start = fmt::format("{}=", name);
  std::erase_if(machine.collectives.variables,
                [&](const std::string& earlier) { return earlier.starts_with(start); });
  machine.collectives.variables.push_back(start + std::string(value));
  machine.provenance["collectives.variables"] = {.origin = Origin::env, .where = {"--env"}};
}

/// The rules replace the machine's table, but its HAN stays as it is, whatever their comments ask.
void keep_han(Variable& variable, std::string_view rules) {
  const bool is_on = coll::uses_han(variable.machine().collectives);
  for (const auto& [name, value] : coll::han_defaults(is_on)) {
    const bool matters = rules.find(name) != std::string_view::npos ||
                         (is_on && name == coll::han_priority_variable);
    if (matters && !variable.value_of(name)) add_to_selection(variable, name, value);
  }
}

void follow_rules_file(Variable& variable) {
  const std::string file(variable.text());
  const std::string rules = read_text(file);
  for (const coll::Rule& rule : coll::parse_open_mpi_rules(rules, file)) {
    const std::string forcing =
        coll::algorithm_variable(coll::Library::openmpi, rule.algorithm->kind);
    const std::string_view forced = variable.value_of(forcing).value_or("0");
    if (forced == "0" || forced == "ignore") continue;
    throw InputError(fmt::format(
        "Open MPI 4 would follow these rules, and Open MPI 5 {}; give only one", forcing));
  }
  keep_han(variable, rules);
  variable.set("collectives.selection", file);
  // Open MPI does not read the comment in which a file may ask for another radix.
  const coll::Algorithm& knomial = coll::find_algorithm(CollectiveKind::bcast, "knomial");
  const std::string radix = coll::radix_variable(coll::Library::openmpi, knomial);
  if (!variable.value_of(radix))
    add_to_selection(variable, radix, std::to_string(knomial.radix.standard));
}

void choose_algorithms(Variable& variable) {
  const coll::SelectionVariable& known = coll::check_variable(variable.name(), variable.text());
  if (known.is_dynamic && !coll::has_dynamic_rules(variable.environment())) {
    variable.pass_over(
        fmt::format("Open MPI reads it only with {}=1", coll::open_mpi_dynamic_rules));
    return;
  }
  if (known.name == coll::open_mpi_rules_file) {
    follow_rules_file(variable);
    return;
  }
  variable.set_if_unset("collectives.selection", name_of(known.library));
  add_to_selection(variable, variable.name(), variable.text());
  if (!known.forces) {
    variable.note({"collectives.variables", "without it", "with it"});
    return;
  }
  variable.note({fmt::format("the algorithm of {}", name_of(*known.forces)), "by the table",
                 std::string(variable.text())});
}

}  // namespace

std::vector<KnownVariable> collective_variables() {
  std::vector<KnownVariable> variables;
  for (const coll::SelectionVariable& variable : coll::selection_variables()) {
    const bool is_mpich = variable.library == coll::Library::mpich;
    variables.push_back({variable.name, is_mpich ? VariableReader::mpich : VariableReader::open_mpi,
                         choose_algorithms});
  }
  return variables;
}

}  // namespace tryst
