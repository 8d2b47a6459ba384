#include "collectives/selection/selection.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include <fmt/format.h>

#include "collectives/selection/components.hpp"
#include "collectives/selection/open_mpi_rules.hpp"
#include "collectives/selection/variables.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst::coll {
namespace {

/// What a file in a library's own form tells it.
struct Orders {
  Library library = Library::openmpi;
  Table rules;
  Environment variables;
};

std::string_view without_comment(std::string_view line) {
  return trim(line.substr(0, line.find('#')));
}

std::string_view first_statement(std::string_view text) {
  for (const std::string_view line : split_lines(text)) {
    if (!without_comment(line).empty()) return without_comment(line);
  }
  return {};
}

/// "NAME=VALUE", perhaps with quotes. Returns the library that reads it.
Library add_assignment(std::string_view assignment, Environment& variables) {
  const std::size_t sign = assignment.find('=');
  if (sign == std::string_view::npos)
    throw InputError(fmt::format("\"{}\" is not of the form NAME=VALUE", assignment));
  const std::string name = mpich::usual_name(assignment.substr(0, sign));
  std::string_view value = assignment.substr(sign + 1);
  if (value.size() > 1 && (value[0] == '"' || value[0] == '\'') && value.back() == value[0])
    value = value.substr(1, value.size() - 2);
  if (name == open_mpi_rules_file) throw InputError("name that file itself as the selection");
  variables[name] = value;
  return check_variable(name, value).library;
}

/// A line of a shell script.
Library add_statement(std::string_view line, Environment& variables) {
  const std::vector<std::string_view> words = split_words(line);
  if (words.size() == 2 && words[0] == "unset") {
    const std::string name = mpich::usual_name(words[1]);
    variables.erase(name);
    return name.starts_with("MPIR_CVAR_") ? Library::mpich : Library::openmpi;
  }
  if (words.size() != (words[0] == "export" ? 2 : 1))
    throw InputError("each line must be of the form export NAME=VALUE");
  return add_assignment(words.back(), variables);
}

Orders orders_in_script(std::string_view text, const std::string& file) {
  Orders orders;
  Location where{file};
  bool is_first = true;
  for (const std::string_view line : split_lines(text)) {
    ++where.line;
    if (without_comment(line).empty()) continue;
    const Library library =
        located(where, [&] { return add_statement(without_comment(line), orders.variables); });
    if (!is_first && library != orders.library)
      throw InputError(where, "the file has variables of both Open MPI and MPICH");
    orders.library = library;
    is_first = false;
  }
  const auto is_idle = [&](const SelectionVariable& variable) {
    return variable.is_dynamic && orders.variables.contains(variable.name);
  };
  if (!has_dynamic_rules(orders.variables) && std::ranges::any_of(selection_variables(), is_idle)) {
    throw InputError({file}, fmt::format("Open MPI ignores these variables without {}=1",
                                         open_mpi_dynamic_rules));
  }
  return orders;
}

Orders orders_in_rules(std::string_view text, const std::string& file) {
  Orders orders{Library::openmpi, parse_open_mpi_rules(text, file)};
  const std::string mark = fmt::format("{}export ", needed_variable_mark);
  Location where{file};
  for (const std::string_view line : split_lines(text)) {
    ++where.line;
    if (!line.starts_with(mark)) continue;
    located(where, [&] { add_assignment(trim(line.substr(mark.size())), orders.variables); });
  }
  return orders;
}

/// Nothing if the file is not in a library's form.
std::optional<Orders> orders_in(std::string_view text, const std::string& file) {
  const std::string_view first = first_statement(text);
  if (first.empty()) return std::nullopt;
  if (first.starts_with('{')) {
    throw InputError({file},
                     "a library's JSON is not read; give a selection table, Open MPI's rules in "
                     "numbers, or variables");
  }
  if (std::isdigit(static_cast<unsigned char>(first[0])) != 0 || first.starts_with("rule-file-"))
    return orders_in_rules(text, file);
  for (const std::string_view start : {"export ", "unset ", "OMPI_", "MPIR_", "MPICH_"}) {
    if (first.starts_with(start)) return orders_in_script(text, file);
  }
  return std::nullopt;
}

std::string text_of(const CollectiveConfig& config) {
  if (config.selection_text) return *config.selection_text;
  if (config.holds_table()) return config.selection;
  std::error_code ignored;
  if (std::filesystem::exists(config.selection, ignored)) return read_text(config.selection);
  throw InputError(
      fmt::format("the selection table \"{}\" is not mpich, openmpi, openmpi3, openmpi5 or a file",
                  config.selection));
}

/// Orders that give HAN its priority are taken to be for Open MPI 5.
std::string_view defaults_beside(const Orders& orders) {
  const bool is_for_5 =
      orders.library == Library::openmpi &&
      number_in(Library::openmpi, value_or(orders.variables, han_priority_variable, "0")) > 0;
  return is_for_5 ? open_mpi_5_table : name_of(orders.library);
}

/// They come before the library's defaults, but after a user's own rules.
void add_switch_rules(Table& table) {
  const Location where{"switch_reduction.limit"};
  table.insert(std::ranges::find_if(table, is_built_in),
               {parse_rule("barrier switch", where), parse_rule("allreduce switch", where)});
}

bool is_rule_of_han(const Rule& rule) { return is_han(rule.algorithm->name); }

}  // namespace

Selection load_selection(const CollectiveConfig& config) {
  std::optional<Table> defaults = built_in_table(config.selection);
  Orders orders;
  if (!defaults) {
    const std::string text = text_of(config);
    const std::optional<Orders> read = orders_in(text, config.selection_name());
    if (read) {
      orders = *read;
    } else {
      defaults = parse_table(text, config.selection_name());
    }
  }
  for (const std::string& assignment : config.variables)
    located({"collectives.variables"}, [&] { add_assignment(assignment, orders.variables); });
  if (!defaults) defaults = built_in_table(defaults_beside(orders));
  if (config.switches.is_on()) add_switch_rules(*defaults);
  if (orders.rules.empty() && orders.variables.empty() &&
      std::ranges::none_of(*defaults, is_rule_of_han))
    return {std::move(*defaults)};

  const bool has_rules = !orders.rules.empty();
  Table table = std::move(orders.rules);
  table.insert(table.end(), defaults->begin(), defaults->end());
  // Open MPI's rules are for tuned, which gets only what HAN leaves.
  if (has_rules && std::ranges::any_of(table, is_rule_of_han)) {
    std::ranges::stable_partition(
        table, [](const Rule& rule) { return outranks_tuned(rule.algorithm->name); });
  }
  apply_variables(orders.variables, table);
  apply_components(orders.variables, *defaults);
  std::erase_if(*defaults, is_rule_of_han);
  return {table, defaults};
}

bool uses_han(const CollectiveConfig& config) {
  return std::ranges::any_of(load_selection(config).table, is_rule_of_han);
}

}  // namespace tryst::coll
