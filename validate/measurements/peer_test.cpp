// The output of p2pBandwidthLatencyTest, from CUDA's samples.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text.hpp"
#include "validate/measurements/readers.hpp"

namespace tryst {
namespace {

using PeerMatrix = std::vector<std::vector<double>>;

/// `header` is the index of the line that numbers its columns.
PeerMatrix peer_matrix_at(const MeasurementFile& file, std::size_t header) {
  constexpr std::size_t most_gpus = 128;
  const std::size_t gpus = unlabelled_words(file.lines[header]).size() - 1;
  if (gpus == 0 || gpus > most_gpus) {
    throw InputError({file.name, static_cast<std::int64_t>(header) + 1},
                     fmt::format("a matrix must have 1 to {} columns", most_gpus));
  }
  PeerMatrix matrix;
  for (std::size_t line = header + 1; matrix.size() < gpus; ++line) {
    const auto words = unlabelled_words(line < file.lines.size() ? file.lines[line] : "");
    std::vector<double>& row = matrix.emplace_back();
    for (std::size_t column = 1; column < words.size(); ++column) {
      const double value = to_real(words[column]).value_or(0);
      if (value > 0 && value < 1e6) row.push_back(value);
    }
    if (row.size() == gpus && words.size() == gpus + 1) continue;
    throw InputError(
        {file.name, static_cast<std::int64_t>(line) + 1},
        fmt::format("this row of the matrix needs {} above zero: is the output cut off?",
                    counted(static_cast<std::int64_t>(gpus), "number")));
  }
  return matrix;
}

}  // namespace

bool read_peer_test(const MeasurementFile& file, Measurements& into) {
  std::vector<PeerTest> tests;
  std::string title;
  Location start{file.name};
  for (std::size_t line = 0; line < file.lines.size(); ++line) {
    const std::vector<std::string_view> words = unlabelled_words(file.lines[line]);
    if (words.empty()) continue;
    if (words[0] == "[P2P") {
      tests.emplace_back();
      start.line = static_cast<std::int64_t>(line) + 1;
    }
    if (tests.empty()) continue;
    if (std::ranges::count(words, "Matrix") > 0) title = fmt::format("{}", fmt::join(words, " "));
    PeerTest& test = tests.back();
    if (words[0] == "D\\D" && title.starts_with("Unidirectional P2P=Enabled")) {
      test.direct_gigabytes_per_second = peer_matrix_at(file, line);
    } else if (words[0] == "D\\D" && title.starts_with("Unidirectional P2P=Disabled")) {
      test.staged_gigabytes_per_second = peer_matrix_at(file, line);
    } else if (words[0] == "CPU" && title.starts_with("P2P=Enabled Latency")) {
      test.launch_microseconds = peer_matrix_at(file, line);
    }
  }
  for (const PeerTest& test : tests) {
    const std::size_t gpus = test.direct_gigabytes_per_second.size();
    if (gpus == 0 || test.staged_gigabytes_per_second.size() != gpus)
      throw InputError(start, "this test lacks a matrix of bandwidths: is the output cut off?");
    if (!into.peer_tests.empty() && into.peer_tests[0].direct_gigabytes_per_second.size() != gpus)
      throw InputError(start, "this test has another number of GPUs than the first");
    into.peer_tests.push_back(test);
  }
  return !tests.empty();
}

}  // namespace tryst
