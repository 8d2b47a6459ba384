#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tryst {

/// Throws InputError unless `option` could write the file, and would replace none of `inputs` by
/// it.
void check_output_path(const std::filesystem::path& path, const std::vector<std::string>& inputs,
                       const std::string& option = "-o");

/// Whether both name one file, which need not exist yet.
bool is_same_path(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace tryst
