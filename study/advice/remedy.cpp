#include "study/advice/remedy.hpp"

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst {

Remedy exporting(Remedy remedy, const Environment& variables) {
  for (const auto& [name, value] : variables) {
    remedy.job_script.push_back(export_line(name, value));
    remedy.run_options += fmt::format(" --env {}={}", name, shell_word(value));
  }
  remedy.run_options.erase(0, 1);
  remedy.apply = [variables](Scenario& scenario) {
    MachineRequest& request = scenario.request.machine;
    for (const auto& [name, value] : variables) request.environment[name] = value;
    scenario.machine = load_machine(request);
  };
  return remedy;
}

}  // namespace tryst
