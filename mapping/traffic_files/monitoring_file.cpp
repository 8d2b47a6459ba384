#include "mapping/traffic_files/monitoring_file.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::string_view first_section = "# POINT TO POINT";
constexpr std::string_view last_section = "# COLLECTIVES";
constexpr std::string_view profile_extension = ".prof";

class MonitoringReader {
 public:
  void read(std::string_view text, const std::string& file) {
    Location where{file};
    for (const std::string_view line : split_lines(text)) {
      ++where.line;
      located(where, [&] { read_line(trim(line)); });
    }
    if (begun_ != ended_) throw InputError(where, "the output is cut off before its collectives");
  }

  /// How many ranks have given their output.
  std::int64_t reports() const { return begun_; }
  /// As far as is known.
  std::int32_t ranks() const { return ranks_; }

  TrafficMatrix finish() && { return std::move(counter_).finish(ranks_); }

 private:
  void read_line(std::string_view line) {
    begun_ += line == first_section ? 1 : 0;
    ended_ += line == last_section ? 1 : 0;
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() == 4 && words[0] == "D" && words[1] == "MPI_COMM_WORLD")
      ranks_ = std::max(ranks_, rank_in(words[3].substr(words[3].rfind(',') + 1)) + 1);
    // E is the program's messages and I those within collectives, which C counts once more.
    // S and R are what one-sided calls sent and fetched.
    if (words.empty() || words[0].size() != 1 || words[0].find_first_of("EISR") != 0) return;
    const auto bytes = words.size() >= 8 ? to_integer(words[3]) : std::nullopt;
    if (!bytes || *bytes < 0 || words[4] != "bytes") {
      throw InputError(
          fmt::format("expected a row such as \"{} 0 1 6144 bytes 3 msgs sent\"", words[0]));
    }
    std::int32_t source = rank_in(words[1]);
    std::int32_t destination = rank_in(words[2]);
    if (words[0] == "R") std::swap(source, destination);
    ranks_ = std::max({ranks_, source + 1, destination + 1});
    counter_.add(source, destination, Bytes(*bytes));
  }

  static std::int32_t rank_in(std::string_view word) {
    const auto rank = to_integer(word);
    if (rank && *rank >= 0 && *rank < most_matrix_ranks) return static_cast<std::int32_t>(*rank);
    throw InputError(fmt::format("\"{}\" is not a rank from 0 to {}", word, most_matrix_ranks - 1));
  }

  TrafficCounter counter_;
  std::int32_t ranks_ = 0;
  std::int64_t begun_ = 0;
  std::int64_t ended_ = 0;
};

/// "job" for "job.3.prof".
std::optional<std::string> job_of_profile(std::string_view file) {
  if (!file.ends_with(profile_extension)) return std::nullopt;
  file.remove_suffix(profile_extension.size());
  const std::size_t dot = file.rfind('.');
  if (dot == std::string_view::npos || !to_integer(file.substr(dot + 1))) return std::nullopt;
  return std::string(file.substr(0, dot));
}

}  // namespace

bool is_monitoring_output(std::string_view text) {
  return text.find(first_section) != std::string_view::npos &&
         text.find("# OSC") != std::string_view::npos;
}

TrafficMatrix read_monitoring_output(std::string_view text, const std::string& file) {
  MonitoringReader reader;
  reader.read(text, file);
  if (const auto job = job_of_profile(file); job && reader.reports() == 1) {
    for (std::int32_t rank = 0; rank < reader.ranks(); ++rank) {
      const std::string other = fmt::format("{}.{}{}", *job, rank, profile_extension);
      if (other != file) reader.read(read_text(other), other);
    }
  }
  if (reader.reports() < reader.ranks()) {
    throw InputError({file}, fmt::format("it has the output of {} of {}: join all the .prof files",
                                         reader.reports(), counted(reader.ranks(), "rank")));
  }
  if (reader.ranks() == 0) throw InputError({file}, "no rank sent anything");
  return std::move(reader).finish();
}

}  // namespace tryst
