#include "sim/files/installation.hpp"

#include "sim/error.hpp"

namespace tryst {

std::filesystem::path installed_file(const std::filesystem::path& below_prefix) {
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  auto file = prefix / below_prefix;
  if (std::filesystem::exists(file)) return file;
  throw InputError({file}, "it is missing: it is built and installed along with tryst");
}

}  // namespace tryst
