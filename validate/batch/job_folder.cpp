#include "validate/batch/job_folder.hpp"

#include <cstdint>

#include <fmt/format.h>

#include "sim/files/file_guard.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// What POSIX's cksum prints, the one checksum that every cluster has. zlib's CRC is another.
std::string cksum_of(std::string_view text) {
  std::uint32_t crc = 0;
  const auto add = [&](std::uint8_t byte) {
    crc ^= std::uint32_t{byte} << 24;
    for (int bit = 0; bit < 8; ++bit) crc = (crc << 1) ^ (crc >> 31 != 0 ? 0x04C11DB7U : 0U);
  };
  for (const char letter : text) add(static_cast<std::uint8_t>(letter));
  for (std::size_t size = text.size(); size > 0; size >>= 8) add(static_cast<std::uint8_t>(size));
  return fmt::format("{} {}", ~crc, text.size());
}

}  // namespace

std::string lines_to_enter(const std::filesystem::path& folder, std::string_view submit_variable,
                           std::string_view plan_text) {
  return fmt::format(
      R"sh(has_plan() {{ [ -f "$1/plan.json" ] && [ "$(cksum <"$1/plan.json")" = '{}' ]; }}
for folder in "$(dirname -- "$0")" . "${{{}:-.}}" {}; do
  if has_plan "$folder"; then break; fi
done
has_plan "$folder" || {{
  echo 'The plan.json that was written with this script is not here: submit it from its folder.' >&2
  exit 1
}}
CDPATH='' cd -- "$folder"
)sh",
      cksum_of(plan_text), submit_variable, shell_word(canonical(folder).string()));
}

void write_job_file(const std::filesystem::path& file, std::string_view text,
                    std::vector<std::string>& warnings) {
  if (const Peek peek; exists(file) && read_text(file) != text) {
    int number = 1;
    const auto copy = [&] { return fmt::format("{}.{}", file.string(), number); };
    while (std::filesystem::exists(copy())) ++number;
    copy_file(file, copy());
    warnings.push_back(fmt::format("The earlier {} is now {}.", file.filename().string(), copy()));
  }
  write_atomically(file, text);
}

}  // namespace tryst
