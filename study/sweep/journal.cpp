#include "study/sweep/journal.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iomanip>
#include <random>
#include <sstream>

#include <fmt/format.h>
#include <zlib.h>

#include "sim/text.hpp"

// After its heading, a file has a line for each run: a checksum of the rest, the fingerprint, the
// status, the time in picoseconds, the number of files, the quoted path and the digest of each, the
// text, and the chart.
namespace tryst {
namespace {

constexpr std::string_view journal_heading = "tryst sweep journal, format ";
constexpr std::int64_t journal_format = 2;
constexpr std::string_view journal_extension = ".runs";
/// Stands for a line break within the text.
constexpr char record_separator = '\x1e';
/// The last one in a line is before the chart.
constexpr char unit_separator = '\x1f';

std::string with_checksum(std::string_view text) {
  const auto* bytes = reinterpret_cast<const Bytef*>(text.data());
  return fmt::format("{:08x} {}", crc32_z(0, bytes, text.size()), text);
}

/// A damaged line is passed over, so that its run is made again.
void read_journal_line(const std::string& line, const SweepJournal::Reader& reader) {
  const std::string rest = line.substr(line.find(' ') + 1);
  if (line != with_checksum(rest)) return;
  std::istringstream fields(rest);
  Fingerprint fingerprint = 0;
  std::string status;
  std::int64_t picoseconds = 0;
  fields >> std::hex >> fingerprint >> status >> std::dec >> picoseconds;
  const auto* const name = std::ranges::find(run_status_names, status);
  if (!fields || name == run_status_names.end()) return;
  SweepRun run{static_cast<RunStatus>(name - run_status_names.data()), Time(picoseconds)};
  std::size_t files = 0;
  fields >> files >> std::hex;
  for (std::string path; files > 0 && fields >> std::quoted(path); --files) {
    std::ranges::replace(path, record_separator, '\n');
    fields >> run.files[path];
  }
  if (!fields) return;
  std::getline(fields.ignore(), run.text);
  std::ranges::replace(run.text, record_separator, '\n');
  const std::size_t end_of_text = run.text.rfind(unit_separator);
  if (end_of_text == std::string::npos) return;
  run.chart = run.text.substr(end_of_text + 1);
  run.text.resize(end_of_text);
  reader(fingerprint, run);
}

/// An older file is of another program, so none of its fingerprints is asked for.
void check_journal_heading(std::string_view line, const std::filesystem::path& path) {
  if (!line.starts_with(journal_heading)) return;
  const auto format = to_integer(line.substr(journal_heading.size()));
  if (format <= journal_format) return;
  throw InputError({path, 1},
                   fmt::format("format {} is newer than this Tryst, which reads format {}", *format,
                               journal_format));
}

std::vector<std::filesystem::path> journal_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator(folder, gone)) {
    if (entry.path().extension() == journal_extension) files.push_back(entry);
  }
  return files;
}

}  // namespace

SweepJournal::SweepJournal(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) throw InputError({folder_}, "cannot keep a journal there: " + error.message());
  std::random_device random;
  own_path_ = folder_ / fmt::format("{:08x}{:08x}{}", random(), random(), journal_extension);
  own_.open(own_path_, std::ios::binary);
  write_line(fmt::format("{}{}", journal_heading, journal_format));
}

void SweepJournal::append(Fingerprint fingerprint, const SweepRun& run) {
  std::ostringstream files;
  for (const auto& [path, digest] : run.files) {
    files << std::quoted(path) << ' ' << std::hex << digest << ' ';
  }
  std::string line =
      fmt::format("{:016x} {} {} {} {}{}{}{}", fingerprint, name_of(run.status), run.time.count(),
                  run.files.size(), files.str(), run.text, unit_separator, run.chart);
  std::ranges::replace(line, '\n', record_separator);
  write_line(with_checksum(line));
}

void SweepJournal::write_line(std::string_view line) {
  if (own_ << line << '\n' << std::flush) return;
  throw InputError({folder_}, fmt::format("cannot keep a journal there: {}", std::strerror(errno)));
}

void SweepJournal::read_news(const Reader& reader) {
  for (const std::filesystem::path& path : journal_files(folder_)) {
    if (path != own_path_) read_file(path, reader);
  }
}

void SweepJournal::read_file(const std::filesystem::path& path, const Reader& reader) {
  std::streamoff& offset = bytes_read_[path];
  std::ifstream file(path, std::ios::binary);
  file.seekg(offset);
  // A line without its end may still be on its way.
  for (std::string line; std::getline(file, line) && !file.eof(); offset += std::ssize(line) + 1) {
    if (offset == 0) check_journal_heading(line, path);
    read_journal_line(line, reader);
  }
}

void SweepJournal::remove() {
  own_.close();
  std::error_code ignored;
  for (const auto& path : journal_files(folder_)) std::filesystem::remove(path, ignored);
  std::filesystem::remove(folder_, ignored);
}

}  // namespace tryst
