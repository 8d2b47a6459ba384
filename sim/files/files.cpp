#include "sim/files/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include "sim/error.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/files/output_target.hpp"

namespace tryst {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_text = std::size_t{2} << 30;

[[noreturn]] void fail_to_read(const fs::path& path, int error) {
  throw InputError({path}, fmt::format("cannot read it: {}", std::strerror(error)));
}

bool write_all(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

}  // namespace

int open_input(const fs::path& path) {
  note_input(path);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_read(path, errno);
  return descriptor;
}

std::string read_text(const fs::path& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzdopen(open_input(path), "rb"), gzclose);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (const std::size_t size = gzfread(block.data(), 1, block.size(), file.get())) {
    if (text.size() + size > longest_text) throw InputError({path}, "it holds more than 2 GiB");
    text.append(block.data(), size);
  }
  int error = Z_OK;
  gzerror(file.get(), &error);
  if (error == Z_ERRNO) fail_to_read(path, errno);
  if (error != Z_OK) throw InputError({path}, "its gzip data is damaged or cut short");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

void write_atomically(const fs::path& path, std::string_view text) {
  check_replaceable(path);
  const OutputTarget target(path);
  if (target.is_stream()) {
    const File stream = target.open_stream();
    if (!write_all(stream.get(), text)) target.fail(errno);
    return;
  }
  std::error_code ignored;
  const fs::path draft = target.draft_path();
  const File file(std::fopen(draft.c_str(), "wbx"), std::fclose);
  if (!file) target.fail(errno);
  if (const fs::file_status earlier = fs::status(target.path(), ignored); fs::exists(earlier)) {
    fs::permissions(draft, earlier.permissions(), ignored);
  }
  if (!write_all(file.get(), text) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.path().c_str()) != 0) {
    const int error = errno;
    fs::remove(draft, ignored);
    target.fail(error);
  }
}

}  // namespace tryst
