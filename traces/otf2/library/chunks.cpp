#include "traces/otf2/library/chunks.hpp"

#include <string>
#include <string_view>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "traces/format/rank_reader.hpp"

namespace tryst::trace::otf2 {

void check_whole(const std::filesystem::path& file) {
  constexpr std::string_view end_mark = "\x02\x01";
  std::error_code absent;
  const std::uint64_t size = std::filesystem::file_size(file, absent);
  if (absent) return;
  if (size >= end_mark.size() &&
      read_bytes({file}, size - end_mark.size(), end_mark.size()) == end_mark)
    return;
  throw InputError(fmt::format("it is cut short: {} lacks its end", file.filename().string()));
}

void check_event_chunks(const std::filesystem::path& file, std::uint64_t chunk_size) {
  constexpr std::size_t header_size = 18;
  constexpr std::size_t timestamp_size = 9;
  constexpr char timestamp = 5;
  std::error_code absent;
  const std::uint64_t size = std::filesystem::file_size(file, absent);
  if (absent || chunk_size == 0) return;
  for (std::uint64_t start = 0; start < size; start += chunk_size) {
    const std::string first = read_bytes({file}, start + header_size, timestamp_size + 1);
    if (first.size() <= timestamp_size || first.front() != timestamp || first.back() != timestamp)
      continue;
    throw InputError(fmt::format(
        "the OTF2 library cannot read {}, in which more than a chunk of events is at time 0: if "
        "Tryst wrote it, convert the workload again",
        file.filename().string()));
  }
}

}  // namespace tryst::trace::otf2
