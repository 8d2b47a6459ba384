#include "machine/variables/environment.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "collectives/selection/variables.hpp"
#include "machine/stack.hpp"
#include "machine/variables/variable.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

const std::vector<KnownVariable>& known_variables() {
  static const std::vector<KnownVariable> all = [] {
    std::vector<KnownVariable> variables = collective_variables();
    variables.insert(variables.begin(), cray_variables().begin(), cray_variables().end());
    variables.insert(variables.begin(), protocol_variables().begin(), protocol_variables().end());
    variables.insert(variables.end(), gpu_variables().begin(), gpu_variables().end());
    return variables;
  }();
  return all;
}

/// As with `mpirun --mca`, Open MPI's parameters may go without their prefix.
const KnownVariable& find_variable(const std::string& name) {
  for (const std::string& spelling : {mpich::usual_name(name), name, "OMPI_MCA_" + name}) {
    const auto known = std::ranges::find(known_variables(), spelling, &KnownVariable::name);
    if (known != known_variables().end()) return *known;
  }
  throw InputError({"--env"}, fmt::format("unknown variable {}; {}", name,
                                          suggest(name, known_variable_names())));
}

/// Where a variable is given under several names, the library takes the highest.
int precedence_of(std::string_view given_name, const KnownVariable& known) {
  if (given_name == known.name) return 2;
  return given_name.starts_with("MPIR_PARAM_") ? 1 : 0;
}

bool has_reader(MpiStack stack, VariableReader reader) {
  using enum MpiStack;
  if (stack == unspecified) return true;
  switch (reader) {
    case VariableReader::open_mpi:
      return is_open_mpi(stack);
    case VariableReader::open_mpi_btl:
      return stack == openmpi_tcp;
    case VariableReader::mpich:
      return stack == mpich_ucx || stack == mpich_ofi || stack == cray_mpich;
    case VariableReader::cray_mpich:
      return stack == cray_mpich;
    case VariableReader::intel_mpi:
      return stack == intel_mpi;
    case VariableReader::ucx:
    case VariableReader::ucx_mlx5:
      return stack == openmpi_ucx || stack == mpich_ucx || stack == intel_mpi;
    case VariableReader::libfabric_cxi:
    case VariableReader::libfabric_rxm:
      return stack == mpich_ofi || stack == cray_mpich || stack == intel_mpi;
    case VariableReader::nccl:
      return true;
    case VariableReader::open_mpi_openib:
      break;
  }
  return false;
}

/// Empty if the machine reads such variables.
std::string why_unread(VariableReader reader, MpiStack stack, NicFamily family) {
  const auto lacks = [&](NicFamily needed) {
    return family != needed && family != NicFamily::unspecified;
  };
  if (reader == VariableReader::libfabric_cxi && lacks(NicFamily::cassini))
    return "it is for a Cassini NIC, which this machine does not have";
  if ((reader == VariableReader::ucx_mlx5 || reader == VariableReader::libfabric_rxm) &&
      lacks(NicFamily::connectx))
    return "it is for a ConnectX NIC, which this machine does not have";
  if (!has_reader(stack, reader))
    return fmt::format("this machine's library, {}, does not read it", label_of(stack));
  if (reader == VariableReader::ucx && family == NicFamily::cassini &&
      stack == MpiStack::unspecified)
    return "the library of a machine with a Cassini NIC does not read it";
  return {};
}

}  // namespace

std::vector<std::string_view> known_variable_names() {
  std::vector<std::string_view> names(known_variables().size());
  std::ranges::transform(known_variables(), names.begin(), &KnownVariable::name);
  return names;
}

void apply_environment(Machine& machine, const Environment& environment) {
  // By usual name: the spelling that counts, and its value.
  std::map<std::string_view, std::string> spellings;
  Environment values;
  for (const auto& [name, text] : environment) {
    const KnownVariable& known = find_variable(name);
    std::string& spelling = spellings[known.name];
    if (!spelling.empty() && precedence_of(spelling, known) > precedence_of(name, known)) continue;
    spelling = name;
    values[std::string(known.name)] = text;
  }

  const NicFamily family = family_of(machine);
  for (const auto& [name, text] : environment) {
    const KnownVariable& known = find_variable(name);
    VariableEffect effect{name, text};
    Variable variable(machine, values, known.name, effect);
    if (const std::string cause = why_unread(known.reader, machine.mpi_stack, family);
        !cause.empty()) {
      variable.pass_over(cause);
    } else if (spellings[known.name] != name) {
      variable.pass_over(fmt::format("{} is read in its place", spellings[known.name]));
    } else {
      located({fmt::format("--env {}={}", name, text)}, [&] { known.apply(variable); });
    }
    machine.environment.push_back(effect);
  }
}

Environment exported_variables(const Machine& machine) {
  if (!machine.rank_order.empty()) {
    throw InputError({fmt::format("--env {}", rank_order_variable)},
                     "a real run places its ranks through the launcher; give --map in its place");
  }
  Environment variables;
  for (const VariableEffect& effect : machine.environment) {
    const std::string_view usual = find_variable(effect.name).name;
    variables[usual.starts_with("OMPI_MCA_") ? std::string(usual) : effect.name] =
        usual == coll::open_mpi_rules_file ? std::filesystem::absolute(effect.value).string()
                                           : effect.value;
  }
  return variables;
}

}  // namespace tryst
