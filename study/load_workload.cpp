#include "study/load_workload.hpp"

#include <filesystem>
#include <vector>

#include <fmt/format.h>

#include "programs/run/program_command.hpp"
#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "study/traffic_workload.hpp"
#include "traces/chakra/chakra.hpp"
#include "traces/formats.hpp"
#include "traces/goal/reader.hpp"

namespace tryst {
namespace {

/// In lower case, and without ".gz".
std::string extension_of(const std::filesystem::path& file) {
  const std::string last = to_lower(file.extension().string());
  return last == ".gz" ? to_lower(file.stem().extension().string()) : last;
}

Workload load_schedule(const std::filesystem::path& file, const Limits& limits) {
  // Looking inside a pipe would use up its text.
  std::error_code ignored;
  if (extension_of(file) == ".goal" || std::filesystem::is_fifo(file, ignored) ||
      looks_like_goal(file)) {
    return read_goal(file, limits);
  }
  return read_traffic_workload(file);
}

}  // namespace

BuiltinPattern builtin_pattern_named(const std::string& name) {
  if (const auto pattern = find_builtin_pattern(name)) return *pattern;
  std::vector<std::string_view> names;
  for (const BuiltinPattern& pattern : builtin_patterns()) names.push_back(pattern.name);
  throw InputError(fmt::format("there is no pattern \"{}\"; {} `tryst patterns` lists them", name,
                               suggest(name, names)));
}

Workload load_workload(const std::string& name, const PatternParameters& parameters,
                       const Limits& limits) {
  std::error_code ignored;
  const bool is_file =
      name.find_first_of("./") != std::string::npos || std::filesystem::exists(name, ignored);
  if (!is_file || find_builtin_pattern(name)) {
    return load_pattern(builtin_pattern_named(name).source(), parameters);
  }
  if (extension_of(name) == ".lua") return load_pattern({name, read_text(name)}, parameters);

  if (!std::filesystem::is_directory(name, ignored)) live::refuse_program_file(name);
  if (chakra::is_chakra(name)) return chakra::load(name, parameters, limits);
  if (trace::is_trace(name)) return trace::load_replay(name, parameters, limits);

  Workload schedule = load_schedule(name, limits);
  if (!parameters.empty()) {
    throw InputError({name}, fmt::format("-p {} is for a pattern; this file has no parameters",
                                         parameters.begin()->first));
  }
  return schedule;
}

}  // namespace tryst
