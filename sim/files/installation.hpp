#pragma once

#include <filesystem>

namespace tryst {

/// One of Tryst's own files, by its path below the prefix that it is installed or built in. Throws
/// an InputError if it is missing.
std::filesystem::path installed_file(const std::filesystem::path& below_prefix);

}  // namespace tryst
