#include "sim/files/file_guard.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <optional>
#include <unordered_set>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <unistd.h>

#include "sim/error.hpp"
#include "sim/files/output_target.hpp"

namespace tryst {
namespace {

namespace fs = std::filesystem;

bool is_one_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
}

bool lies_within(const fs::path& path, const fs::path& folder) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return !error && std::ranges::mismatch(folder, real).in1 == folder.end();
}

struct Claim {
  fs::path name;
  std::string option;
  OutputTarget target;
  bool replaces_folder = false;
  bool is_update = false;

  /// The folder may hold the input, or the link that leads to it.
  bool harms(const fs::path& input) const {
    if (is_update) return false;
    if (!replaces_folder) return is_one_file(target.path(), input);
    return lies_within(input, target.path()) ||
           lies_within(fs::absolute(input).parent_path(), target.path());
  }

  bool collides_with(const Claim& other) const {
    if (target.is_stream() && other.target.is_stream()) return false;
    return target.path() == other.target.path() || is_one_file(target.path(), other.target.path());
  }

  void check(const fs::path& input) const {
    if (!harms(input)) return;
    throw InputError({name}, fmt::format("{} would replace an input{}", option,
                                         input == name ? "" : ", " + input.string()));
  }
};

struct GuardedFiles {
  std::vector<Claim> claims;
  std::unordered_set<std::string> inputs;
  /// The first that a claim would harm.
  std::optional<fs::path> endangered;
};

std::mutex guard_mutex;
/// Empty without a FileGuard, as in a program that uses Tryst as a library.
std::optional<GuardedFiles> guarded;

thread_local const InputListener* innermost_listener = nullptr;
thread_local int peeks = 0;

/// "trace/" and "trace/." name the folder "trace".
fs::path folder_named(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (error) return path;
  return real.has_filename() ? real : real.parent_path();
}

void check_folder_can_be_filled(const fs::path& folder) {
  std::error_code ignored;
  fs::path nearest = fs::absolute(folder);
  while (!fs::exists(fs::symlink_status(nearest, ignored))) nearest = nearest.parent_path();
  if (!fs::is_directory(nearest, ignored)) {
    throw InputError({folder}, fmt::format("cannot write there: {} is not a folder",
                                           nearest.filename().string()));
  }
  if (access(nearest.c_str(), W_OK | X_OK) != 0) {
    throw InputError({folder}, fmt::format("cannot write there: {}", std::strerror(errno)));
  }
}

Claim checked_claim(const fs::path& path, const std::string& option, OutputKind kind) {
  std::error_code ignored;
  const bool names_folder = fs::is_directory(path, ignored) || !path.has_filename();
  if (kind == OutputKind::file && names_folder) {
    throw InputError({path}, option + " must name a file, not a folder");
  }
  Claim claim{path, option, OutputTarget(names_folder ? folder_named(path) : path),
              kind == OutputKind::file_or_folder && names_folder};
  if (kind == OutputKind::folder) {
    check_folder_can_be_filled(path);
  } else {
    claim.target.check_writable();
  }
  return claim;
}

}  // namespace

FileGuard::FileGuard() {
  const std::scoped_lock lock(guard_mutex);
  guarded.emplace();
}

FileGuard::~FileGuard() {
  const std::scoped_lock lock(guard_mutex);
  guarded.reset();
}

void claim_output(const fs::path& path, const std::string& option, OutputKind kind) {
  if (path.empty()) throw InputError({option}, "it is empty");
  Claim claim = checked_claim(path, option, kind);
  const std::scoped_lock lock(guard_mutex);
  if (!guarded) return;
  for (const Claim& other : guarded->claims) {
    if (!claim.collides_with(other)) continue;
    throw InputError({path}, fmt::format("{} and {} cannot share one file", other.option, option));
  }
  for (const std::string& input : guarded->inputs) claim.check(input);
  guarded->claims.push_back(std::move(claim));
}

void allow_update(const fs::path& output) {
  const std::scoped_lock lock(guard_mutex);
  if (!guarded) return;
  for (Claim& claim : guarded->claims) {
    if (claim.name == output && !claim.target.is_stream()) claim.is_update = true;
  }
}

void note_input(const fs::path& path) {
  if (peeks > 0 || path.empty()) return;
  for (const auto* listener = innermost_listener; listener; listener = listener->outer_) {
    listener->callback_(path);
  }
  const std::scoped_lock lock(guard_mutex);
  if (!guarded || !guarded->inputs.insert(path).second) return;
  for (const Claim& claim : guarded->claims) {
    if (!claim.harms(path)) continue;
    if (!guarded->endangered) guarded->endangered = path;
    claim.check(path);
  }
}

void note_if_file(const std::string& value) {
  std::error_code ignored;
  const bool is_word = value.find_first_of("./") == std::string::npos;
  if (!is_word && fs::is_regular_file(value, ignored)) note_input(value);
}

void check_claims() {
  const std::scoped_lock lock(guard_mutex);
  if (!guarded || !guarded->endangered) return;
  for (const Claim& claim : guarded->claims) claim.check(*guarded->endangered);
}

void check_replaceable(const fs::path& path) {
  check_claims();
  const Claim unclaimed{path, "writing it", OutputTarget(path)};
  const std::scoped_lock lock(guard_mutex);
  if (!guarded || std::ranges::count(guarded->claims, path, &Claim::name) > 0) return;
  for (const std::string& input : guarded->inputs) unclaimed.check(input);
}

InputListener::InputListener(Callback callback)
    : callback_(std::move(callback)), outer_(std::exchange(innermost_listener, this)) {}

InputListener::~InputListener() { innermost_listener = outer_; }

Peek::Peek() { ++peeks; }

Peek::~Peek() { --peeks; }

}  // namespace tryst
