#include "validate/measurements/benchmark_columns.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "sim/text.hpp"
#include "validate/measurements/readers.hpp"

namespace tryst {
namespace {

/// In lower case and without spaces. A name may have several words, and ends with its unit.
std::vector<std::string> column_names(Words header) {
  constexpr std::array plain{"size", "iterations", "validation", "defects"};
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

std::optional<std::size_t> column_of(const std::vector<std::string>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

}  // namespace

bool BenchmarkColumns::is_header(Words line) {
  const std::vector<std::string> names = column_names(line);
  constexpr std::array first_names{"size", "#size", "#bytes", "#repetitions", "avglatency(us)"};
  return line.front().starts_with('#') && !names.empty() &&
         std::ranges::count(first_names, names.front()) > 0;
}

BenchmarkColumns::BenchmarkColumns(Words header, const Benchmark& benchmark) {
  const std::vector<std::string> names = column_names(header);
  count_ = names.size();
  for (const char* name : {"size", "#size", "#bytes"}) {
    if (!size_) size_ = column_of(names, name);
  }
  if (!size_ && benchmark.has_size()) throw InputError("the header has no column for the size");

  // The most telling first.
  constexpr auto figures = std::to_array<std::pair<std::string_view, Figure>>({
      {"maxlatency(us)", Figure::microseconds},
      {"t_max[usec]", Figure::microseconds},
      {"latency(us)", Figure::microseconds},
      {"t[usec]", Figure::microseconds},
      {"avglatency(us)", Figure::mean_microseconds},
      {"t_avg[usec]", Figure::mean_microseconds},
      {"messages/s", Figure::messages_per_second},
      {"mb/s", Figure::megabytes_per_second},
      {"bandwidth(mb/s)", Figure::megabytes_per_second},
      {"bi-bandwidth(mb/s)", Figure::megabytes_per_second},
  });
  for (const auto& [name, quantity] : figures) {
    const auto column = column_of(names, name);
    if (!column || benchmark.is_stream() != (quantity >= Figure::messages_per_second)) continue;
    figure_ = *column;
    // Newer versions of osu_latency call it an average too, but over the iterations.
    quantity_ = benchmark.kind == Benchmark::Kind::pingpong ? Figure::microseconds : quantity;
    return;
  }
  throw InputError(benchmark.is_stream() ? "the header has no column in MB/s or Messages/s"
                                         : "the header has no column of times in microseconds");
}

void BenchmarkColumns::check(Words row) const {
  if (row.size() == count_) return;
  throw InputError(fmt::format("the row has {}, and its header {}: is the output cut off?",
                               counted(std::ssize(row), "column"), count_));
}

std::int64_t BenchmarkColumns::size_in(Words row) const {
  if (!size_) return 0;
  const auto size = to_integer(row[*size_]);
  if (!size || *size < 0 || Bytes(*size) > 1024_GiB)
    throw InputError(fmt::format("\"{}\" is no size in bytes", row[*size_]));
  return *size;
}

Time BenchmarkColumns::time_in(Words row, std::int64_t pairs) const {
  const auto value = to_real(row[figure_]);
  if (!value || *value <= 0)
    throw InputError(fmt::format("\"{}\" is no positive number", row[figure_]));
  if (quantity_ == Figure::messages_per_second)
    return measured_time(static_cast<double>(pairs) / *value);
  if (quantity_ == Figure::megabytes_per_second)
    return measured_time(static_cast<double>(pairs) * static_cast<double>(size_in(row)) /
                         (*value * 1e6));
  return measured_time(*value * 1e-6);
}

}  // namespace tryst
