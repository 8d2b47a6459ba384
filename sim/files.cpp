#include "sim/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include "sim/error.hpp"

namespace tryst {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_text = std::size_t{2} << 30;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail(const fs::path& path, std::string_view action, int error) {
  throw InputError({path}, fmt::format("cannot {} it: {}", action, std::strerror(error)));
}

bool write_all(std::FILE* file, std::string_view text) {
  return file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
         std::fflush(file) == 0;
}

}  // namespace

std::string read_text(const fs::path& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail(path, "read", errno);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (const std::size_t size = gzfread(block.data(), 1, block.size(), file.get())) {
    if (text.size() + size > longest_text) throw InputError({path}, "it holds more than 2 GiB");
    text.append(block.data(), size);
  }
  int error = Z_OK;
  gzerror(file.get(), &error);
  if (error == Z_ERRNO) fail(path, "read", errno);
  if (error != Z_OK) throw InputError({path}, "its gzip data is damaged or cut short");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

void write_atomically(const fs::path& path, std::string_view text) {
  std::error_code ignored;
  // Renaming would replace a device or a pipe, such as /dev/stdout, with a plain file.
  if (fs::is_other(path, ignored)) {
    if (!write_all(File(std::fopen(path.c_str(), "wb")).get(), text)) fail(path, "write", errno);
    return;
  }
  const fs::path target = fs::exists(path, ignored) ? fs::canonical(path) : path;
  const std::string partial = fmt::format("{}.{}.partial", target.string(), getpid());
  const File file(std::fopen(partial.c_str(), "wb"));
  if (!write_all(file.get(), text) || fsync(fileno(file.get())) != 0 ||
      std::rename(partial.c_str(), target.c_str()) != 0) {
    const int error = errno;
    fs::remove(partial, ignored);
    fail(path, "write", error);
  }
}

}  // namespace tryst
