#include "workload/path_parameters.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst {
namespace {

std::optional<bool> departs_from_default(const PatternParameters& parameters, std::string_view name,
                                         std::span<const std::string_view> choices) {
  const auto given = parameters.find(name);
  if (given == parameters.end()) return std::nullopt;
  const std::string value = to_lower(trim(given->second));
  if (std::ranges::count(choices, value) == 0) {
    throw InputError(fmt::format("-p {}: \"{}\" is not a choice; {}", name, given->second,
                                 suggest(value, choices)));
  }
  return value != choices.front();
}

}  // namespace

PathOptions path_options_in(const PatternParameters& parameters) {
  return {departs_from_default(parameters, "buffer", buffer_names),
          departs_from_default(parameters, "library", library_names)};
}

void set_path(PatternParameters& parameters, DataPath path) {
  parameters.erase("buffer");
  parameters.erase("library");
  if (path == DataPath::gpu) parameters["buffer"] = "gpu";
  if (path == DataPath::nccl) parameters["library"] = "nccl";
}

}  // namespace tryst
