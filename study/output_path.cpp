#include "study/output_path.hpp"

#include "sim/error.hpp"

namespace tryst {

void check_output_path(const std::filesystem::path& path, const std::vector<std::string>& inputs,
                       const std::string& option) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::is_other(path, ignored)) return;
  for (const std::string& input : inputs) {
    if (fs::equivalent(path, input, ignored))
      throw InputError({path}, option + " would replace an input");
  }
  if (fs::is_directory(path, ignored))
    throw InputError({path}, option + " must name a file, not a folder");
  if (!fs::is_directory(fs::absolute(path).parent_path(), ignored)) {
    throw InputError({path}, "cannot write it: there is no such folder");
  }
}

bool is_same_path(const std::filesystem::path& a, const std::filesystem::path& b) {
  return weakly_canonical(absolute(a)) == weakly_canonical(absolute(b));
}

}  // namespace tryst
