#include "sim/files/output_target.hpp"

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <unistd.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

namespace fs = std::filesystem;

/// /dev/stdout and /dev/fd/N lead to such a link, whose text need not be a path.
bool is_descriptor_link(const fs::path& path) {
  return fnmatch("/proc/*/fd", path.parent_path().c_str(), 0) == 0;
}

fs::path behind_links(const fs::path& name, std::error_code& error) {
  constexpr int most_links = 40;
  fs::path path = fs::absolute(name, error);
  for (int links = 0; links < most_links && !error; ++links) {
    path = fs::weakly_canonical(path.parent_path(), error) / path.filename();
    std::error_code missing;
    if (error || is_descriptor_link(path) || !fs::is_symlink(path, missing)) return path;
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  if (!error) error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
  return path;
}

std::optional<int> own_descriptor_of(const fs::path& path) {
  std::error_code ignored;
  if (is_descriptor_link(path) && fs::equivalent(path.parent_path(), "/proc/self/fd", ignored)) {
    return static_cast<int>(to_integer(path.filename().string()).value_or(-1));
  }
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (fs::equivalent(path, fmt::format("/proc/self/fd/{}", descriptor), ignored)) {
      return descriptor;
    }
  }
  return std::nullopt;
}

}  // namespace

OutputTarget::OutputTarget(fs::path name) : name_(std::move(name)) {
  std::error_code error;
  path_ = behind_links(name_, error);
  if (error) fail(error.value());
  descriptor_ = own_descriptor_of(path_);
  is_stream_ = descriptor_ || is_descriptor_link(path_) || fs::is_other(path_, error);
}

File OutputTarget::open_stream() const {
  // A duplicate shares the position in the file with all else that writes there.
  File file(descriptor_ ? fdopen(dup(*descriptor_), "wb") : std::fopen(path_.c_str(), "ab"),
            std::fclose);
  if (!file) fail(errno);
  return file;
}

fs::path OutputTarget::draft_path() const {
  constexpr std::size_t longest_stem = 200;
  // Processes on several hosts may share a folder and a process id.
  return path_.parent_path() / fmt::format("{}.{:08x}.partial",
                                           path_.filename().string().substr(0, longest_stem),
                                           std::random_device()());
}

void OutputTarget::check_writable() const {
  if (descriptor_) {
    const int flags = fcntl(*descriptor_, F_GETFL);
    if (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY) return;
    throw InputError({name_}, "cannot write it: it is not open for writing");
  }
  // A rename would also replace a file that its owner has made read-only.
  if (access(path_.c_str(), W_OK) != 0 && (errno != ENOENT || is_stream_)) fail(errno);
  if (is_stream_) return;

  std::error_code ignored;
  if (!fs::is_directory(path_.parent_path(), ignored)) {
    throw InputError({name_}, "cannot write it: there is no such folder");
  }
  const fs::path draft = draft_path();
  if (!File(std::fopen(draft.c_str(), "wbx"), std::fclose)) fail(errno);
  fs::remove(draft, ignored);
}

void OutputTarget::fail(int error) const {
  throw InputError({name_}, fmt::format("cannot write it: {}", std::strerror(error)));
}

}  // namespace tryst
