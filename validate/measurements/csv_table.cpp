#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "machine/sections/config.hpp"
#include "sim/formats/cells.hpp"
#include "sim/text.hpp"
#include "validate/cases/suite.hpp"
#include "validate/measurements/readers.hpp"
#include "workload/path_parameters.hpp"

namespace tryst {
namespace {

constexpr std::array<std::string_view, 6> csv_columns{"pattern", "algorithm", "ranks",
                                                      "ppn",     "size",      "time_s"};
constexpr std::array<std::string_view, 4> optional_columns{"map", "bind", "buffer", "library"};

std::vector<std::string> csv_names(const Cells& cells) {
  std::vector<std::string> names;
  for (const std::string_view cell : cells) {
    names.push_back(to_lower(cell));
    std::ranges::replace(names.back(), ' ', '_');
  }
  return names;
}

bool is_csv_header(const std::vector<std::string>& names) {
  return std::ranges::count_if(csv_columns, [&](std::string_view column) {
           return std::ranges::count(names, column) > 0;
         }) >= 3;
}

/// A row's cells by the name of their column. Errors have no location.
class CsvRow {
 public:
  CsvRow(const std::vector<std::string>& names, const Cells& cells) {
    if (cells.size() > names.size()) {
      throw InputError(
          fmt::format("the row has {} cells, and its header {}", cells.size(), names.size()));
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!cells[i].empty()) cells_.emplace(names[i], cells[i]);
    }
  }

  std::string text(const std::string& column) const {
    const auto cell = cells_.find(column);
    if (cell == cells_.end()) throw InputError(fmt::format("the row has no {}", column));
    return cell->second;
  }

  Rank count(const std::string& column, std::optional<std::int64_t> given) const {
    if (given && !cells_.contains(column)) return measured_ranks(*given);
    const auto number = to_real(number_in(column));  // Some programs write 4.0.
    if (!number || *number < 1 || *number > 1e15 || *number != std::floor(*number))
      throw InputError(fmt::format("{} is \"{}\", which is no count", column, text(column)));
    return measured_ranks(std::llround(*number));
  }

  Time time() const {
    std::string number = text("time_s");
    std::ranges::replace(number, ',', '.');
    const auto seconds = to_real(number);
    if (!seconds)
      throw InputError(fmt::format("time_s is \"{}\", which is no number", text("time_s")));
    return measured_time(*seconds);
  }

  std::string mapping(const std::filesystem::path& table) const {
    return cells_.contains("map") ? file_in("map", table, "no") : "";
  }

  std::string binding(const std::filesystem::path& table) const {
    if (!cells_.contains("bind")) return "";
    std::string name = to_lower(text("bind"));
    if (std::ranges::count(binding_names, name) > 0) return name;
    return file_in("bind", table, "neither cores, numa, sockets nor a");
  }

  /// Any column that the pattern has a parameter for sets it.
  Case item() const {
    const std::string lower = to_lower(text("pattern"));
    const std::string pattern = find_builtin_pattern(lower) ? lower : text("pattern");
    PatternParameters parameters;
    for (const DeclaredParameter& parameter : declared_parameters(case_of(pattern, {}).source)) {
      if (cells_.contains(parameter.name)) parameters[parameter.name] = value_in(parameter.name);
    }
    if (find_builtin_pattern(pattern)) set_path(parameters, path());
    if (cells_.contains("algorithm")) parameters["algorithm"] = to_lower(text("algorithm"));
    if (parameters.contains("algorithm") && parameters["algorithm"] == "default")
      parameters.erase("algorithm");
    if (!cells_.contains("size") && lower != "barrier" && find_builtin_pattern(lower))
      throw InputError("the row has no size");
    return case_of(pattern, parameters);
  }

  std::vector<std::string> columns_unused_by(const Case& item) const {
    std::vector<std::string> unused;
    for (const auto& [name, cell] : cells_) {
      const bool is_fixed = std::ranges::count(csv_columns, name) > 0 ||
                            std::ranges::count(optional_columns, name) > 0;
      if (!is_fixed && !name.empty() && !item.parameters.contains(name)) unused.push_back(name);
    }
    return unused;
  }

 private:
  /// The column `library` may also name the MPI.
  DataPath path() const {
    const auto is_one_of = [&](const char* column, std::initializer_list<std::string_view> names) {
      return cells_.contains(column) && std::ranges::count(names, to_lower(text(column))) > 0;
    };
    PathOptions options{.is_nccl = is_one_of("library", {"nccl", "rccl"})};
    if (cells_.contains("buffer")) {
      options.is_on_gpu = is_one_of("buffer", {"gpu", "device", "cuda", "rocm"});
      if (!*options.is_on_gpu && !is_one_of("buffer", {"host", "cpu"}))
        throw InputError(fmt::format("buffer is \"{}\", and not host or gpu", text("buffer")));
    }
    return options.applied_to(DataPath::host);
  }

  /// Relative to the table, so that the two can be moved together.
  std::string file_in(const std::string& column, const std::filesystem::path& table,
                      std::string_view otherwise) const {
    const std::filesystem::path file = absolute(table).parent_path() / text(column);
    if (std::error_code ignored; is_regular_file(file, ignored)) return file;
    throw InputError(fmt::format("{} is \"{}\", which is {} file beside the table", column,
                                 text(column), otherwise));
  }

  /// A time nearly always has a fraction, and so shows how the table writes one.
  std::optional<char> decimal_mark() const {
    const auto time = cells_.find("time_s");
    const std::size_t mark =
        time == cells_.end() ? std::string::npos : time->second.find_last_of(".,");
    if (mark == std::string::npos) return std::nullopt;
    return time->second[mark];
  }

  std::string number_in(const std::string& column) const {
    const std::string cell = text(column);
    return located({column}, [&] { return ungrouped(cell, decimal_mark()); });
  }

  /// Only a size is sure to be a number: "4,128" may be a list, and "1.000" a fraction.
  std::string value_in(const std::string& parameter) const {
    const std::string cell = text(parameter);
    const bool has_grouping = decimal_mark() == ',' && cell.find('.') != std::string::npos;
    return parameter == "size" || has_grouping ? number_in(parameter) : cell;
  }

  std::map<std::string, std::string> cells_;
};

void check_csv_header(const std::vector<std::string>& names, const JobShape& shape) {
  for (const std::string_view column : csv_columns) {
    const auto count = std::ranges::count(names, column);
    const bool is_given =
        (column == "ranks" && shape.ranks) || (column == "ppn" && shape.ranks_per_node);
    if (count > 1) throw InputError(fmt::format("the header has the column {} twice", column));
    if (count == 0 && !is_given)
      throw InputError(fmt::format("the header has no column {}", column));
  }
}

/// As opposed to a note, or to a job script's chatter.
bool is_csv_data(const Cells& cells, std::size_t columns) {
  const auto numbers =
      std::ranges::count_if(cells, [](std::string_view cell) { return to_real(cell).has_value(); });
  return find_builtin_pattern(to_lower(cells[0])) || (numbers >= 2 && cells.size() + 1 >= columns);
}

}  // namespace

bool read_csv_table(const MeasurementFile& file, const JobShape& shape, Measurements& into) {
  std::vector<std::string> header;
  Location where{file.name};
  bool has_rows = false;
  for (const std::string_view line : file.lines) {
    ++where.line;
    const Cells cells = split_cells(line);
    if (cells.empty() || cells[0].starts_with('#')) continue;
    if (is_csv_header(csv_names(cells))) {
      header = csv_names(cells);
      located(where, [&] { check_csv_header(header, shape); });
    } else if (!header.empty() && is_csv_data(cells, header.size())) {
      located(where, [&] {
        const CsvRow row(header, cells);
        const Case item = row.item();
        for (const std::string& column : row.columns_unused_by(item)) {
          into.warn(fmt::format("{}: {} has no parameter {}, so that column is left out.",
                                file.name, item.source.file, column));
        }
        into.add({.item = item,
                  .ranks = row.count("ranks", shape.ranks),
                  .ranks_per_node = row.count("ppn", shape.ranks_per_node),
                  .times = {row.time()},
                  .where = where,
                  .mapping = row.mapping(file.name),
                  .bind = row.binding(file.name)});
      });
      has_rows = true;
      if (!file.ends_with_newline && where.line == std::ssize(file.lines))
        into.warn(to_string(where) + ": the last row has no line end, so it may be cut off.");
    } else if (!header.empty()) {
      into.warn(to_string(where) + ": this is no row of the table, so it is left out.");
    }
  }
  if (!header.empty() && !has_rows) throw InputError(where, "the table has no rows");
  return !header.empty();
}

}  // namespace tryst
