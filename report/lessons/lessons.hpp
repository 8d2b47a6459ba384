#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace tryst {

struct LessonsRequest {
  /// A Markdown file, or a folder of them. A folder's README.md or index.md gives the index, and
  /// without one the index is a list of the titles.
  std::string source;
  /// What the lessons' commands find in their folder. Unless given, what lies beside the lessons.
  std::string files;
  std::string output;
};

/// Writes a page for each lesson, and tells of each. Throws InputError.
void write_lessons(const LessonsRequest& request,
                   const std::function<void(const std::filesystem::path&)>& on_written);

}  // namespace tryst
