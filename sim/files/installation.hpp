#pragma once

#include <filesystem>

namespace tryst {

/// The running program, which is in a folder of the prefix that Tryst is built or installed in.
std::filesystem::path own_program();

/// For a library that runs in the place of `program`. It must come before any other use of Tryst.
void stand_in_for(const std::filesystem::path& program);

/// Where one of Tryst's own files is, by its path below the prefix.
std::filesystem::path installed_path(const std::filesystem::path& below_prefix);

/// The same, but it throws an InputError if the file is missing.
std::filesystem::path installed_file(const std::filesystem::path& below_prefix);

}  // namespace tryst
