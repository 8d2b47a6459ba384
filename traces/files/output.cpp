#include "traces/files/output.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include "sim/error.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/files/output_target.hpp"

namespace tryst::trace {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), file_(nullptr, std::fclose) {
  const OutputTarget target(path_);
  file_ = target.is_stream() ? target.open_stream()
                             : File(std::fopen(path_.c_str(), "wb"), std::fclose);
  if (!file_) fail();
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void OutputFile::close() {
  if (std::fclose(file_.release()) != 0) fail();
}

void OutputFile::fail() const {
  throw InputError({path_}, fmt::format("cannot write it: {}", std::strerror(errno)));
}

Draft::Draft(const fs::path& target, IsOwnFile is_own)
    : target_(fs::weakly_canonical(fs::absolute(target / "").parent_path())),
      path_(fmt::format("{}.{}.partial", target_.string(), getpid())),
      is_own_(is_own) {
  if (!fs::is_directory(target_.parent_path())) {
    throw InputError({target}, "cannot write it: its folder does not exist");
  }
  if (const std::string cause = obstacle(); !cause.empty()) throw InputError({target}, cause);
}

std::string Draft::obstacle() const {
  if (!fs::exists(target_)) return "";
  if (!is_own_) return fs::is_regular_file(target_) ? "" : "it exists, and is not a plain file";
  if (!fs::is_directory(target_)) return "it exists, and is not a folder";
  for (const auto& entry : fs::recursive_directory_iterator(target_)) {
    const std::string name = entry.path().lexically_relative(target_);
    if (is_own_(target_, name)) continue;
    return fmt::format(
        "it would be replaced, but holds {}, which is not of such a trace: name a new folder",
        name);
  }
  return "";
}

Draft::~Draft() {
  std::error_code ignored;
  if (!is_kept_) fs::remove_all(path_, ignored);
}

void Draft::commit() {
  check_claims();
  // A recorded program may have put its own files there meanwhile.
  if (const std::string cause = obstacle(); !cause.empty()) {
    keep();
    throw InputError({target_}, fmt::format("{}; the output is in {}", cause, path_.string()));
  }
  const fs::path earlier = path_.string() + ".replaced";
  if (fs::is_directory(target_)) fs::rename(target_, earlier);
  fs::rename(path_, target_);
  fs::remove_all(earlier);
}

}  // namespace tryst::trace
