#include "sim/files/installation.hpp"

#include "sim/error.hpp"

namespace tryst {
namespace {

std::filesystem::path& program_path() {
  static std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe");
  return path;
}

}  // namespace

std::filesystem::path own_program() { return program_path(); }

void stand_in_for(const std::filesystem::path& program) { program_path() = program; }

std::filesystem::path installed_path(const std::filesystem::path& below_prefix) {
  return own_program().parent_path().parent_path() / below_prefix;
}

std::filesystem::path installed_file(const std::filesystem::path& below_prefix) {
  auto file = installed_path(below_prefix);
  if (std::filesystem::exists(file)) return file;
  throw InputError({file}, "it is missing: it is built and installed along with tryst");
}

}  // namespace tryst
