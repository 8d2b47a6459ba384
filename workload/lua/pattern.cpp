#include "workload/pattern.hpp"

#include <algorithm>
#include <iterator>
#include <memory>

#include "generated/patterns.hpp"
#include "sim/text.hpp"
#include "workload/lua/parameters/declarations.hpp"
#include "workload/lua/parameters/tokens.hpp"
#include "workload/lua/pattern_program.hpp"
#include "workload/lua/sandbox.hpp"
#include "workload/path_parameters.hpp"

namespace tryst {
namespace {

/// Whether it names `print`, or a way to any global. No built-in pattern takes such a way to print.
bool may_print(std::string_view text) {
  const bool is_builtin = std::ranges::count(embedded::patterns, text, &EmbeddedFile::text) > 0;
  return std::ranges::any_of(lua::tokenise(text), [&](const lua::Token& token) {
    const std::string_view word = token.text;
    return word == "print" || (!is_builtin && (word == "_G" || word == "_ENV" || word == "load"));
  });
}

/// Every script has these for all its calls, unless it has a parameter of that name itself.
std::vector<DeclaredParameter> path_parameters_beside(const std::vector<DeclaredParameter>& own) {
  std::vector<DeclaredParameter> added{{"buffer", "host", "host or gpu"},
                                       {"library", "mpi", "mpi or nccl"}};
  std::erase_if(added, [&](const DeclaredParameter& parameter) {
    return std::ranges::count(own, parameter.name, &DeclaredParameter::name) > 0;
  });
  return added;
}

/// Takes them out of `parameters`. A script that works out its names keeps what is no such value.
DataPath take_usual_path(PatternParameters& parameters, const lua::Declarations& declared) {
  PatternParameters taken;
  for (const DeclaredParameter& parameter : path_parameters_beside(declared.parameters)) {
    const auto given = parameters.find(parameter.name);
    if (given == parameters.end()) continue;
    const bool is_path = std::ranges::count(buffer_names, given->second) > 0 ||
                         std::ranges::count(library_names, given->second) > 0;
    if (is_path || declared.is_complete) taken.insert(parameters.extract(given));
  }
  return path_options_in(taken).applied_to(DataPath::host);
}

}  // namespace

Workload load_pattern(const PatternSource& source, const PatternParameters& given) {
  lua::check_syntax(source);
  const lua::Declarations declared = lua::find_declarations(source.text);
  PatternParameters parameters = given;
  const DataPath path =
      located({source.file}, [&] { return take_usual_path(parameters, declared); });
  if (declared.is_complete) {
    const std::vector<DeclaredParameter> known = declared_parameters(source);
    std::vector<std::string_view> names(known.size());
    std::ranges::transform(known, names.begin(), &DeclaredParameter::name);
    lua::check_parameter_names(parameters, names, source.file);
  }
  std::vector<std::string> warnings;
  if (trim(source.text).empty()) warnings.push_back(source.file + ": the script is empty");
  return {.file = source.file,
          .start =
              [source, parameters, path,
               check_later = !declared.is_complete](const RunContext& context) {
                return std::make_unique<lua::PatternProgram>(source, parameters, check_later, path,
                                                             context);
              },
          .warnings = warnings,
          .may_print = may_print(source.text)};
}

std::vector<DeclaredParameter> declared_parameters(const PatternSource& source) {
  std::vector<DeclaredParameter> all = lua::find_declarations(source.text).parameters;
  std::ranges::move(path_parameters_beside(all), std::back_inserter(all));
  return all;
}

std::vector<BuiltinPattern> builtin_patterns() {
  std::vector<BuiltinPattern> patterns;
  for (const auto& [name, text] : embedded::patterns) {
    const std::string_view first_line = text.substr(0, text.find('\n'));
    patterns.push_back({name, trim(first_line.substr(first_line.find(' '))), text});
  }
  return patterns;
}

std::optional<BuiltinPattern> find_builtin_pattern(std::string_view name) {
  for (const BuiltinPattern& pattern : builtin_patterns()) {
    if (pattern.name == name) return pattern;
  }
  return std::nullopt;
}

}  // namespace tryst
