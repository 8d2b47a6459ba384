#include "validate/measurements/benchmarks/columns.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// Which of the ranks a time is of.
enum class Statistic : std::uint8_t { slowest, mean, unsaid };

struct FigureColumn {
  std::string_view name;
  Statistic statistic = Statistic::slowest;
  BenchmarkColumns::Unit unit = BenchmarkColumns::Unit::microseconds;
};

/// The most telling first.
constexpr auto figure_columns = std::to_array<FigureColumn>({
    {"maxlatency(us)"},
    {"maxcomm.(us)"},
    {"t_max[usec]"},
    {"t_pure[usec]"},
    {"latency(us)", Statistic::unsaid},
    {"t[usec]", Statistic::unsaid},
    {"avglatency(us)", Statistic::mean},
    {"purecomm.(us)", Statistic::mean},
    {"t_avg[usec]", Statistic::mean},
    {"messages/s", Statistic::slowest, BenchmarkColumns::Unit::messages_per_second},
    {"msg/sec", Statistic::slowest, BenchmarkColumns::Unit::messages_per_second},
    {"mb/s", Statistic::slowest, BenchmarkColumns::Unit::megabytes_per_second},
    {"bandwidth(mb/s)", Statistic::slowest, BenchmarkColumns::Unit::megabytes_per_second},
    {"bi-bandwidth(mb/s)", Statistic::slowest, BenchmarkColumns::Unit::megabytes_per_second},
});

/// In lower case and without spaces. A name may have several words, and ends with its unit.
std::vector<std::string> column_names(Words header) {
  constexpr std::array plain{"size", "group", "iterations", "validation", "defects"};
  std::vector<std::string> names;
  std::string name;
  for (const std::string_view word : header) {
    if (word == "#") continue;
    name += to_lower(word);
    if (name.find_first_of("#)]/") != std::string::npos || std::ranges::count(plain, name) > 0)
      names.push_back(std::exchange(name, ""));
  }
  if (!name.empty()) names.push_back(name);
  return names;
}

}  // namespace

bool BenchmarkColumns::is_header(Words line) {
  constexpr std::array first_names{"size",         "#size",          "#bytes",
                                   "#repetitions", "avglatency(us)", "overall(us)"};
  if (line.size() > 1 && line[0] == "Group") line = line.subspan(1);
  if (!line.front().starts_with('#')) return false;
  const std::vector<std::string> names = column_names(line);
  return !names.empty() && std::ranges::count(first_names, names.front()) > 0;
}

bool BenchmarkColumns::has_derived_type(Words header) {
  return word_after(header, "Transmit") == "Size";
}

BenchmarkColumns::BenchmarkColumns(Words header, const Benchmark& benchmark)
    : names_(column_names(header)) {
  for (const char* name : {"size", "#size", "#bytes"}) {
    if (!size_) size_ = column_of(name);
  }
  if (!size_ && benchmark.size != Benchmark::Size::none)
    throw InputError("the header has no column for the size");

  const bool wants_rate = benchmark.kind == Benchmark::Kind::stream || benchmark.window > 1;
  const bool is_pingpong = benchmark.kind == Benchmark::Kind::pingpong;
  for (const auto& [name, statistic, unit] : figure_columns) {
    const auto column = column_of(name);
    if (!column || wants_rate == (unit == Unit::microseconds)) continue;
    figure_ = *column;
    unit_ = unit;
    // Newer versions of osu_latency call it an average too, but over the iterations.
    is_mean_of_ranks_ = is_pingpong ? benchmark.has_many_pairs && !column_of("group") &&
                                          statistic != Statistic::slowest
                                    : statistic == Statistic::mean;
    return;
  }
  throw InputError(wants_rate ? "the header has no column in MB/s or Messages/s"
                              : "the header has no column of times in microseconds");
}

std::optional<std::size_t> BenchmarkColumns::column_of(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  if (found == names_.end()) return std::nullopt;
  return found - names_.begin();
}

void BenchmarkColumns::check(Words row) const {
  if (row.size() == names_.size()) return;
  throw InputError(fmt::format("the row has {}, and its header {}: is the output cut off?",
                               counted(std::ssize(row), "column"), names_.size()));
}

std::int64_t BenchmarkColumns::size_in(Words row) const {
  if (!size_) return 0;
  const auto size = to_integer(row[*size_]);
  if (!size || *size < 0 || Bytes(*size) > 1024_GiB)
    throw InputError(fmt::format("\"{}\" is no size in bytes", row[*size_]));
  return *size;
}

std::int64_t BenchmarkColumns::repetitions_in(Words row) const {
  const auto column = column_of("#repetitions");
  if (!column) throw InputError("the header has no column #repetitions");
  const auto count = to_integer(row[*column]);
  if (!count || *count < 1 || *count > 1 << 20)
    throw InputError(fmt::format("\"{}\" is no number of repetitions", row[*column]));
  return *count;
}

std::optional<std::int64_t> BenchmarkColumns::group_in(Words row) const {
  const auto column = column_of("group");
  if (!column) return std::nullopt;
  if (const auto group = to_integer(row[*column])) return group;
  throw InputError(fmt::format("\"{}\" is no group's number", row[*column]));
}

bool BenchmarkColumns::has_failed_validation(Words row) const {
  const auto column = column_of("validation");
  return column && equal_ignoring_case(row[*column], "Fail");
}

bool BenchmarkColumns::has_overlap() const {
  return column_of("overlap(%)") || column_of("overlap[%]");
}

double BenchmarkColumns::seconds_in(Words row, std::int64_t pairs) const {
  const auto value = to_real(row[figure_]);
  if (!value || *value <= 0)
    throw InputError(fmt::format("\"{}\" is no positive number", row[figure_]));
  if (unit_ == Unit::microseconds) return *value * 1e-6;
  const double messages_per_second = unit_ == Unit::messages_per_second
                                         ? *value
                                         : *value * 1e6 / static_cast<double>(size_in(row));
  return static_cast<double>(pairs) / messages_per_second;
}

}  // namespace tryst
